// Builds elements. Text only ever becomes a text node, so no SKU or buyer is parsed as HTML.
import { count, words } from "./format.js";

const shown = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** h("button.primary", { onclick }, "Save"). The properties may be left out, and so may children. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  element.append(...shown(children));
  return element;
}

const drawn = new WeakMap();

export function fill(element, ...children) {
  drawn.delete(element);
  element.replaceChildren(...shown(children));
}

/** Redraws only when the data has changed, which keeps the focus and the selection otherwise. */
export function redraw(element, data, draw) {
  const json = JSON.stringify(data);
  if (drawn.get(element) === json) return;
  fill(element, draw(data));
  drawn.set(element, json);
}

export const button = (label, onclick, kind = "plain") => h(`button.${kind}`, { type: "button", onclick }, label);
export const badge = (state) => h(`span.badge.${state}`, words(state));
export const link = (href, label, current) => h("a", { href, ariaCurrent: current ? "page" : null }, label);
export const heading = (title, ...actions) => h("div.heading", h("h1", title), h("div.actions", actions));
export const card = (title, ...children) => h("section.card", title && h("h2", title), children);
export const empty = (text) => h("p.empty", text);

/** A place for an error. `report(null)` clears it. */
export function alertBox() {
  const box = h("p.alert", { role: "alert" });
  box.report = (error) => (box.textContent = error?.message ?? "");
  return box;
}

let toastTimer;

export function toast(text) {
  const element = document.getElementById("toast");
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.textContent = ""), 5000);
}

/** Columns are [title, cell of a row, class]. A narrow screen shows each row as a list. */
export function table(columns, rows) {
  const head = columns.map(([title, , kind = "text"]) => h(`th.${kind}`, title));
  const body = rows.map((row) =>
    h(
      "tr",
      columns.map(([title, cell, kind = "text"]) => {
        const element = h(`td.${kind}`, h("div", cell(row)));
        element.dataset.title = title;
        return element;
      }),
    ),
  );
  return h("div.scroll", h("table", h("thead", h("tr", head)), h("tbody", body)));
}

export const STOCK_COLUMNS = ["stock", "available", "held", "confirmed"].map((name) => [
  words(name),
  (row) => count((row.totals ?? row)[name]),
  "number",
]);

/** How much of some stock is confirmed and held. */
export function meter({ stock, held, confirmed }) {
  const part = (kind, units) => {
    const element = h(`i.${kind}`);
    element.style.width = `${stock ? (100 * units) / stock : 0}%`;
    return element;
  };
  const ariaLabel = `${confirmed} confirmed and ${held} held of ${stock}`;
  return h("span.meter", { role: "img", ariaLabel }, part("confirmed", confirmed), part("held", held));
}

/** A table that goes by cursors. `load(after)` gives { rows, next }. */
export function pagedTable({ columns, load, none }) {
  const problem = alertBox();
  const body = h("div", empty("Loading…"));
  let cursors = [null];
  let turns = 0;

  const go = (trail) => {
    cursors = trail;
    return reload();
  };
  const draw = ({ rows, next, depth }) => [
    rows.length ? table(columns, rows) : empty(none),
    (depth > 1 || next) &&
      h(
        "div.actions.pager",
        depth > 1 && button("Previous", () => go(cursors.slice(0, depth - 1))),
        next && button("Next", () => go([...cursors.slice(0, depth), next])),
      ),
  ];
  async function reload() {
    const turn = ++turns;
    try {
      const page = await load(cursors.at(-1));
      if (turn !== turns) return;
      problem.report(null);
      redraw(body, { ...page, depth: cursors.length }, draw);
    } catch (error) {
      problem.report(error);
    }
  }

  reload();
  return Object.assign(h("section.card.flush", problem, body), { reload, restart: () => go([null]) });
}
