// Finds, exports and refunds a sale's reservations.
import { api, request, salePath, session } from "./api.js";
import { badge, button, h, pagedTable, toast } from "./dom.js";
import { lines, moment, words } from "./format.js";
import { checkbox, dialog, input, select } from "./forms.js";

const STATUSES = ["queued", "held", "confirmed", "rejected", "cancelled", "expired", "refunded"];

function note(reservation) {
  if (reservation.reason) return words(reservation.reason);
  return reservation.status === "held" ? `until ${moment(reservation.expires_at)}` : reservation.payment_reference;
}

function refundDialog(path, reservation, done) {
  const submit = async ({ restock }) => {
    await api("POST", `${path}/${reservation.id}/refund`, { json: { restock: restock.checked } });
    await done();
  };
  dialog(
    { title: "Refund this reservation?", label: "Refund", kind: "danger", submit },
    h("p", `${reservation.buyer} loses ${lines(reservation)}. Sluice moves no money: the shop gets an event.`),
    checkbox("restock", "Put the units back on sale", true),
  );
}

async function download(path, query, name) {
  const response = await request("GET", path, { query, headers: { Accept: "text/csv" } });
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function reservationsTab(sale) {
  const path = `${salePath(sale.id)}/reservations`;
  const buyer = input("buyer", { type: "search", placeholder: "A buyer's exact id", ariaLabel: "Buyer" });
  const statuses = [["", "All with a verdict"], ...STATUSES.map((status) => [status, words(status)])];
  const status = select("status", statuses, { ariaLabel: "Status", onchange: () => list.restart() });
  const filter = () => ({ buyer: buyer.value.trim(), status: status.value });
  const refund = (row) =>
    session.canWrite &&
    ["held", "confirmed"].includes(row.status) &&
    button("Refund", () => refundDialog(path, row, list.reload));

  const list = pagedTable({
    none: "No reservations match.",
    columns: [
      ["Buyer", (row) => [row.buyer, h("small", h("code", row.id))], "name"],
      ["Items", (row) => [lines(row), row.reference && h("small", row.reference)]],
      ["Status", (row) => [badge(row.status), h("small", note(row))]],
      ["Asked", (row) => row.queued_at && moment(row.queued_at), "time"],
      ["", refund, "number"],
    ],
    async load(after) {
      const page = await api("GET", path, { query: { ...filter(), after, limit: 50 } });
      return { rows: page.reservations, next: page.next };
    },
  });
  const onsubmit = (event) => {
    event.preventDefault();
    list.restart();
  };
  const save = button("Export CSV", async () => {
    save.disabled = true;
    await download(path, filter(), `${sale.id}-reservations.csv`).catch((error) => toast(error.message));
    save.disabled = false;
  });
  return { element: [h("form.filters", { onsubmit }, buyer, status, h("button.plain", "Find"), save), list] };
}
