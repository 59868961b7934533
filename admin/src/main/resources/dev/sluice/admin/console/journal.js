// Who changed what, newest first.
import { api, salePath } from "./api.js";
import { badge, button, h, pagedTable } from "./dom.js";
import { count, lines, moment, plural } from "./format.js";

const LINES = 3;

/** The first few lines, and the rest on request. */
function some(rows, noun, draw) {
  if (rows.length <= LINES) return rows.map(draw);
  const rest = h("details", h("summary", plural(rows.length - LINES, `more ${noun}`)));
  rest.addEventListener("toggle", () => rest.append(...rows.slice(LINES).map(draw)), { once: true });
  return [rows.slice(0, LINES).map(draw), rest];
}

function stockChange({ sku, before, after }) {
  const moved = Object.keys(after).filter((name) => before[name] !== after[name]);
  const text = moved.map((name) => `${name} ${count(before[name])} → ${count(after[name])}`).join(", ");
  return h("div", sku, h("small", text));
}

const reservationChange = ({ actor, reservation }) =>
  h("div.change", badge(reservation.status), ` ${reservation.buyer}`, h("small", lines(reservation), actor && ` · by ${actor}`));

const rules = ({ items, ...values }) =>
  h(
    "details",
    h("summary", values.paused ? "Rules (paused)" : "Rules"),
    Object.entries(values).map(([name, value]) => h("small", `${name}: ${value ?? "none"}`)),
    items.map((item) => item.limit_per_buyer && h("small", `limit of ${item.sku}: ${item.limit_per_buyer}`)),
  );

const COLUMNS = [
  ["Time", (entry) => [moment(entry.at), h("small", `lane ${entry.lane}, version ${entry.version}`)], "time"],
  ["Cause", (entry) => [badge(entry.cause), entry.actor && h("small", `by ${entry.actor}`)]],
  ["Stock", (entry) => some(entry.stock, "item", stockChange)],
  ["Changes", (entry) => [entry.rules && rules(entry.rules), some(entry.changes, "change", reservationChange)]],
];

export function journalTab(sale) {
  const list = pagedTable({
    columns: COLUMNS,
    none: "The journal is empty.",
    async load(after) {
      const page = await api("GET", `${salePath(sale.id)}/journal`, { query: { order: "newest", after, limit: 20 } });
      return { rows: page.entries, next: page.more ? page.next : null };
    },
  });
  return { element: [h("div.filters", button("Show the latest", list.restart)), list] };
}
