// A new sale, from typed items or a CSV file.
import { api, salePath } from "./api.js";
import { alertBox, button, card, fill, h, heading, toast } from "./dom.js";
import { plural } from "./format.js";
import { field, form, input, number } from "./forms.js";
import { DEFAULTS, ruleFields } from "./rules.js";

function itemRow({ sku = "", stock = "", limit_per_buyer = "" } = {}) {
  const row = h(
    "div.item",
    input("sku", { value: sku, required: true, ariaLabel: "SKU" }),
    number("stock", 0, 1e9, { value: stock, ariaLabel: "Stock" }),
    number("item_limit", 1, 1000, { value: limit_per_buyer, required: false, placeholder: "None", ariaLabel: "Limit" }),
    h("button.plain", { type: "button", ariaLabel: "Remove this item", onclick: () => row.remove() }, "×"),
  );
  return row;
}

function readItem(row) {
  const [sku, stock, limit] = row.children;
  return { sku: sku.value.trim(), stock: stock.valueAsNumber, limit_per_buyer: limit.valueAsNumber || undefined };
}

function itemsCard(rows) {
  const problem = alertBox();
  const sheet = input("sheet", { type: "file", accept: ".csv,.tsv,.txt", hidden: true });
  sheet.onchange = async () => {
    try {
      const { items } = await api("POST", "stock-sheets", { file: sheet.files[0] });
      fill(rows, items.map(itemRow));
      problem.report(null);
      toast(`Read ${plural(items.length, "item")}.`);
    } catch (error) {
      problem.report(error);
    }
    sheet.value = "";
  };
  return card(
    "Items",
    h("div.item.titles", h("span", "SKU"), h("span", "Stock"), h("span", "Limit")),
    rows,
    problem,
    h(
      "div.actions",
      button("Add an item", () => rows.appendChild(itemRow()).firstChild.focus()),
      button("Import a CSV", () => sheet.click()),
      h("small", "Columns: sku, stock and, if you like, limit_per_buyer."),
      sheet,
    ),
  );
}

/** A PUT would replace a sale that has not started, which nobody expects of "New sale". */
async function checkUnused(path) {
  try {
    await api("GET", path);
  } catch (error) {
    if (error.code === "unknown_sale") return;
    throw error;
  }
  throw new Error("There is already a sale with this id.");
}

export function createPage() {
  const rows = h("div.items", itemRow());
  const rules = ruleFields(DEFAULTS);
  const submit = async ({ sale, lanes }) => {
    const path = salePath(sale.value);
    await checkUnused(path);
    const items = [...rows.children].map(readItem);
    await api("PUT", path, { json: { starts_at: "now", ...rules.changes(), lanes: lanes.valueAsNumber, items } });
    location.hash = `#/${path}`;
  };
  const id = input("sale", { required: true, pattern: "[a-z0-9._\\-]{1,64}", placeholder: "spring-drop" });
  return h(
    "div.narrow",
    heading("New sale"),
    form(
      { label: "Create sale", submit, beside: h("a.button", { href: "#/" }, "Cancel") },
      card(
        null,
        h(
          "div.fields",
          field("Sale id", id, "Up to 64 of a-z, 0-9, dot, dash and underscore."),
          field("Lanes", number("lanes", 1, 64, { value: 1 }), "More spread a hot sale over Redis nodes and workers."),
        ),
      ),
      itemsCard(rows),
      card("Rules", rules.element),
    ),
  );
}
