// A sale as it runs. The charts show what this page has seen, for up to five minutes.
import { chart } from "./chart.js";
import { STOCK_COLUMNS, card, fill, h, meter, redraw, table } from "./dom.js";
import { ZONE, count, duration, plural, time } from "./format.js";

const HISTORY_MILLIS = 300_000;
const SHORTEST_STEP_MILLIS = 500;

const ITEM_COLUMNS = [
  ["SKU", (item) => item.sku, "name"],
  ["Limit", (item) => count(item.limit_per_buyer), "number"],
  ...STOCK_COLUMNS,
  ["Taken", meter],
];

let watched = null;
let samples = [];

/** Adds a sample. The rate is net of units that came back in the same moment, and never below 0. */
export function record(sale) {
  const at = Date.parse(sale.server_time);
  const identity = `${sale.id} ${sale.created_at}`;
  samples = watched === identity ? samples.filter((sample) => at - sample.at <= HISTORY_MILLIS) : [];
  watched = identity;
  const last = samples.at(-1);
  if (last && at - last.at < SHORTEST_STEP_MILLIS) return;
  const taken = sale.totals.held + sale.totals.confirmed;
  const rate = last && Math.max(0, Math.round(((taken - last.taken) * 1000) / (at - last.at)));
  samples.push({ at, taken, rate, queued: sale.queued, ...sale.totals });
}

function tiles({ totals, queued }) {
  const tile = (kind, label, value, note) =>
    h("div.card.tile", h(`span.dot.${kind}`, label), h("strong", count(value)), h("small", note));
  const share = totals.stock ? Math.floor((100 * totals.confirmed) / totals.stock) : 0;
  return [
    tile("available", "Available", totals.available, `of ${plural(totals.stock, "unit")}`),
    tile("queued", "Queued", queued, queued == null ? "unknown: no answer from Redis" : "waiting for a verdict"),
    tile("held", "Held", totals.held, "waiting for payment"),
    tile("confirmed", "Confirmed", totals.confirmed, `${share}% of the stock`),
  ];
}

function rules(sale) {
  const hold = `${duration(sale.hold_seconds)}, at most ${duration(sale.max_hold_seconds)}`;
  return [
    ["Starts", time(sale.starts_at)],
    ["Ends", sale.ends_at ? time(sale.ends_at) : "No end"],
    ["Time zone", ZONE],
    ["Limit per buyer", plural(sale.limit_per_buyer, "unit")],
    ["Hold", sale.hold_seconds ? hold : "None"],
    ["Open to", sale.allow_list ? plural(sale.allow_list_size, "listed buyer") : "Everyone"],
    ["Stock figures", sale.show_stock ? "Shown to buyers" : "Hidden from buyers"],
    ["Lanes", count(sale.lanes)],
  ];
}

export function overviewTab() {
  const parts = { tiles: h("div.tiles"), charts: h("div.charts"), items: h("section.card.flush"), rules: h("dl") };
  return {
    element: h("div.stack", parts.tiles, parts.charts, h("div.split", parts.items, card(null, parts.rules))),
    update(sale) {
      redraw(parts.tiles, { totals: sale.totals, queued: sale.queued }, tiles);
      redraw(parts.items, sale.items, (items) => table(ITEM_COLUMNS, items));
      redraw(parts.rules, rules(sale), (rows) => rows.map(([name, value]) => [h("dt", name), h("dd", value)]));
      fill(
        parts.charts,
        chart("Stock", samples, ["available", "held", "confirmed"]),
        chart("Units taken a second", samples, ["rate"]),
        chart("Backlog", samples, ["queued"]),
      );
    },
  };
}
