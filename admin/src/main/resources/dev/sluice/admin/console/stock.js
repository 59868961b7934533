import { h, toast } from "./dom.js";
import { count, plural } from "./format.js";
import { dialog, field, number, select } from "./forms.js";

export function stockDialog(sale, change) {
  // One key while the dialog is open, so that sending it again after a timeout changes stock once.
  const key = `console-${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;
  const submit = async ({ sku, direction, units }) => {
    const delta = Number(direction.value) * units.valueAsNumber;
    await change("POST", "/stock", { json: { sku: sku.value, delta }, headers: { "Idempotency-Key": key } });
    toast(`${delta > 0 ? "Added" : "Removed"} ${plural(Math.abs(delta), "unit")} of ${sku.value}.`);
  };
  const items = sale.items.map((item) => [item.sku, `${item.sku} (${count(item.available)} available)`]);
  dialog(
    { title: "Change stock", label: "Apply", submit },
    field("Item", select("sku", items)),
    h(
      "div.fields",
      field("Change", select("direction", [[1, "Add"], [-1, "Remove"]])),
      field("Units", number("units", 1, 1e9, { autofocus: true })),
    ),
  );
}
