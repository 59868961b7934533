// A shop's page in small: "sale/..." is the gateway, "sign-in" and "pay/..." are the shop's back end.
const STATES = {
  scheduled: "Coming soon",
  open: "On sale now",
  paused: "Paused",
  sold_out: "Sold out",
  ended: "This sale has ended",
};
const HEADINGS = { queued: "You are in the queue", held: "Reserved for you", confirmed: "Paid. It is yours." };
const REFUSALS = {
  sold_out: "Sorry, somebody else took the last one.",
  limit_reached: "You already have as many as one buyer may.",
  not_eligible: "This sale is for invited buyers only.",
  hold_expired: "Your reservation ran out before the payment, so you were not charged.",
};
const TRIES = 6;

const $ = (id) => document.getElementById(id);
const copy = (template) => $(template).content.firstElementChild.cloneNode(true);
const pause = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

let session = null;
let sale = null;
let orders = [];
let clockOffset = 0;
let busy = false;
let refreshes = 0;

/** Calls once. A lost connection counts as a 503, since the request may have arrived. */
async function call(path, { method = "GET", headers = {}, body } = {}) {
  const authorization = session ? { Authorization: `Bearer ${session.token}` } : {};
  try {
    const response = await fetch(path, {
      method,
      headers: { ...authorization, ...headers },
      body: body && JSON.stringify(body),
    });
    return { ok: response.ok, status: response.status, body: await response.json() };
  } catch {
    return { ok: false, status: 503, body: { detail: "The shop cannot be reached." } };
  }
}

/** Repeats the very same request until it has an answer, and shows a refusal. */
async function post(path, options) {
  busy = true;
  $("message").textContent = "";
  drawSale();
  let answer = await call(path, { method: "POST", ...options });
  for (let tries = 1; [429, 503].includes(answer.status) && tries < TRIES; tries++) {
    await pause(1000 + Math.random() * 1000);
    answer = await call(path, { method: "POST", ...options });
  }
  if (!answer.ok) $("message").textContent = REFUSALS[answer.body.code] ?? answer.body.detail;
  busy = false;
  return answer;
}

async function signIn(buyer) {
  const answer = await post("sign-in", { body: { buyer } });
  if (answer.ok) {
    session = answer.body;
    sessionStorage.setItem("buyer", buyer);
    orders = [];
    drawOrders();
  }
  $("buyer").value = session?.buyer ?? buyer;
  await refresh();
}

async function buy() {
  const sku = new FormData($("purchase")).get("sku");
  await post("sale/reservations", {
    headers: { "Idempotency-Key": crypto.randomUUID(), Prefer: "wait=5" },
    body: { items: [{ sku }] },
  });
  await refresh();
}

async function refresh() {
  const turn = ++refreshes;
  const [page, mine] = await Promise.all([call("sale"), session && call("sale/reservations")]);
  if (turn !== refreshes) return;
  sale = page.ok ? page.body : null;
  if (sale) {
    clockOffset = Date.parse(sale.server_time) - Date.now();
  } else {
    $("state").textContent = page.body.detail;
  }
  if (mine?.ok && JSON.stringify(mine.body.reservations) !== JSON.stringify(orders)) {
    orders = mine.body.reservations;
    drawOrders();
  }
  drawSale();
}

function drawSale() {
  $("buy").disabled = busy || !session || sale?.state !== "open";
  if (!sale) return;
  $("state").textContent = STATES[sale.state];
  $("buy").textContent = sale.state === "sold_out" ? "Sold out" : "Buy now";
  const rows = $("items").children;
  while (rows.length > sale.items.length) rows[0].remove();
  sale.items.forEach((item, i) => {
    const [radio, name, left] = (rows[i] ?? $("items").appendChild(copy("item"))).children;
    radio.value = name.textContent = item.sku;
    radio.disabled = !item.in_stock;
    radio.checked &&= item.in_stock;
    left.textContent = !item.in_stock ? "Sold out" : item.available ? `${item.available} left` : "In stock";
  });
  if (!$("items").querySelector(":checked")) $("items").querySelector("input:enabled")?.click();
  drawClocks();
}

function drawOrders() {
  $("orders").replaceChildren(
    ...orders.map((order) => {
      const card = copy("order");
      card.classList.add(order.status);
      card.querySelector("h2").textContent = HEADINGS[order.status];
      card.querySelector(".lines").textContent = order.items.map((line) => `${line.quantity} × ${line.sku}`).join(", ");
      card.querySelector("time").dateTime = order.expires_at ?? "";
      card.querySelector(".pay").onclick = () => post(`pay/${order.id}`).then(refresh);
      card.querySelector(".cancel").onclick = () => post(`sale/reservations/${order.id}/cancel`).then(refresh);
      return card;
    }),
  );
}

/** Counts down by the gateway's clock, since the buyer's may be wrong. */
function drawClocks() {
  const scheduled = sale?.state === "scheduled";
  const until = scheduled ? sale.starts_at : sale?.state === "open" && sale.ends_at;
  $("countdown").hidden = !until;
  $("countdown-label").textContent = scheduled ? "Opens in" : "Ends in";
  $("clock").dateTime = until || "";
  for (const clock of document.querySelectorAll("time:not([datetime=''])")) {
    const left = Math.max(0, Math.ceil((Date.parse(clock.dateTime) - Date.now() - clockOffset) / 1000));
    const days = Math.floor(left / 86400);
    const time = new Date(left * 1000).toISOString().slice(left < 3600 ? 14 : 11, 19);
    clock.textContent = days ? `${days} d ${time}` : time;
  }
}

function onSubmit(form, action) {
  $(form).onsubmit = (event) => {
    event.preventDefault();
    action();
  };
}

onSubmit("sign-in", () => signIn($("buyer").value.trim()));
onSubmit("purchase", buy);
setInterval(drawClocks, 200);
await signIn(sessionStorage.getItem("buyer") ?? `guest-${crypto.randomUUID().slice(0, 4)}`);
for (;;) {
  await pause(1000);
  await refresh();
}
