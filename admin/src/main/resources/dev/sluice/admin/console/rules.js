// The fields of a sale's rules, which the forms to create and to edit it share.
import { h } from "./dom.js";
import { ZONE } from "./format.js";
import { checkbox, field, input, number } from "./forms.js";

const MONTH_SECONDS = 30 * 86400;

export const DEFAULTS = {
  ends_at: null,
  limit_per_buyer: 1,
  hold_seconds: 600,
  max_hold_seconds: 3600,
  show_stock: false,
  allow_list: false,
};

function localTime(iso) {
  if (!iso) return "";
  const date = new Date(iso);
  return new Date(date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

/** Gives the fields, and `changes()`: only those that were edited, as the API names them. */
export function ruleFields(rules) {
  const when = (name) => input(name, { type: "datetime-local", step: 1, value: localTime(rules[name]) });
  const amount = (name, min, max) => number(name, min, max, { value: rules[name] });
  const element = h(
    "div.fields",
    field("Starts", when("starts_at"), `${ZONE} time. Empty starts it now.`),
    field("Ends", when("ends_at"), "Empty for no end."),
    field("Hold, in seconds", amount("hold_seconds", 0, MONTH_SECONDS), "Time to pay. 0 confirms at once."),
    field("Longest hold, in seconds", amount("max_hold_seconds", 0, MONTH_SECONDS), "How far a hold can be extended."),
    field("Limit per buyer", amount("limit_per_buyer", 1, 1000), "Units, over all items."),
    h(
      "div.checks",
      checkbox("show_stock", "Show buyers what is left", rules.show_stock),
      checkbox("allow_list", "Only buyers on the allow list", rules.allow_list),
    ),
  );

  const value = (control) => {
    if (control.type === "checkbox") return control.checked;
    if (control.type === "number") return control.valueAsNumber;
    if (control.value) return new Date(control.value).toISOString();
    return control.name === "starts_at" ? "now" : null;
  };
  const entries = () => [...element.querySelectorAll("input")].map((control) => [control.name, value(control)]);
  const initial = Object.fromEntries(entries());
  const changes = () => Object.fromEntries(entries().filter(([name, now]) => now !== initial[name]));
  return { element, changes };
}
