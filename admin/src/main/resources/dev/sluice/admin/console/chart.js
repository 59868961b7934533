import { h } from "./dom.js";
import { count, duration } from "./format.js";

const COMPACT = new Intl.NumberFormat(undefined, { notation: "compact" });
const SHORTEST_MILLIS = 20_000;

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.append(...children);
  return element;
}

/** A round number at or above the value, whose half is whole. */
function ceiling(value) {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(1, value)));
  return [2, 4, 6, 8, 10].map((step) => step * magnitude).find((top) => top >= value);
}

/** Draws some fields of the samples over time. Each field's name is also its colour's class. */
export function chart(title, samples, fields) {
  const now = samples.at(-1);
  const span = Math.max(SHORTEST_MILLIS, now.at - samples[0].at);
  const top = ceiling(Math.max(...samples.flatMap((sample) => fields.map((field) => sample[field] ?? 0))));
  const x = (sample) => 100 - (100 * (now.at - sample.at)) / span;

  const shapes = fields.flatMap((field) => {
    const known = samples.filter((sample) => sample[field] != null);
    if (!known.length) return [];
    const line = known.map((sample) => `${x(sample)},${100 - (100 * sample[field]) / top}`).join(" ");
    return [
      svg("polygon", { class: field, points: `${x(known[0])},100 ${line} ${x(known.at(-1))},100` }),
      svg("polyline", { class: field, points: line }),
    ];
  });
  const grid = [0, 50, 100].map((y) => svg("line", { x1: 0, x2: 100, y1: y, y2: y }));
  const label = fields.map((field) => `${field} ${count(now[field])}`).join(", ");

  return h(
    "section.card",
    h("h2", title, fields.length > 1 ? h("span.legend", fields.map((field) => h(`span.${field}`, field))) : h("b", count(now[fields[0]]))),
    h(
      "div.chart",
      h("div.y", [top, top / 2, 0].map((tick) => h("span", COMPACT.format(tick)))),
      svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label }, ...grid, ...shapes),
      h("div.x", h("span", `${duration(span / 1000)} ago`), h("span", "now")),
    ),
  );
}
