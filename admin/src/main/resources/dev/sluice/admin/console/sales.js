// All sales at a glance.
import { api, poll, salePath, session } from "./api.js";
import { STOCK_COLUMNS, badge, h, heading, link, meter, pagedTable } from "./dom.js";
import { time, words } from "./format.js";
import { input, select } from "./forms.js";

const STATES = ["scheduled", "open", "paused", "sold_out", "ended", "archived"];

const COLUMNS = [
  ["Sale", (sale) => [link(`#/${salePath(sale.id)}`, sale.id), sale.rehearsal && badge("rehearsal")], "name"],
  ["State", (sale) => badge(sale.state)],
  ["Window", (sale) => [time(sale.starts_at), h("small", sale.ends_at ? `to ${time(sale.ends_at)}` : "no end")], "time"],
  ...STOCK_COLUMNS,
  ["Taken", (sale) => meter(sale.totals)],
];

export function salesPage(signal) {
  const oninput = () => list.restart();
  const search = input("q", { type: "search", placeholder: "Find a sale", ariaLabel: "Find a sale", oninput });
  const states = [["", "Any state"], ...STATES.map((state) => [state, words(state)])];
  const state = select("state", states, { ariaLabel: "State", oninput });
  const list = pagedTable({
    columns: COLUMNS,
    none: "There are no sales to show.",
    async load(after) {
      const query = { q: search.value.trim().toLowerCase(), state: state.value, after, limit: 50 };
      const page = await api("GET", "sales", { query });
      return { rows: page.sales.map(({ server_time, ...sale }) => sale), next: page.next };
    },
  });
  poll(signal, 3000, list.reload, () => {});
  return [
    heading("Sales", session.canWrite && h("a.button.primary", { href: "#/new" }, "New sale")),
    h("div.filters", search, state),
    list,
  ];
}
