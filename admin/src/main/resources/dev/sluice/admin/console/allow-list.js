// Uploads an allow list, after a dry run that shows how the file is read.
import { api, salePath } from "./api.js";
import { alertBox, fill, h, toast } from "./dom.js";
import { plural } from "./format.js";
import { dialog, field, input, select } from "./forms.js";

const describe = (result) => [
  h("strong", plural(result.buyers, "buyer")),
  result.column && ` in the column “${result.column}”`,
  `, ${plural(result.duplicates, "duplicate")}. The list will have ${plural(result.total, "buyer")}.`,
  h("div.samples", result.samples.map((buyer) => h("code", buyer))),
];

export function allowListDialog(sale, change) {
  const file = input("list", { type: "file", required: true, onchange: check });
  const column = input("column", { placeholder: "Automatic", onchange: check });
  const modes = [["PUT", "Replace the list"], ["POST", "Add to the list"]];
  const mode = select("mode", modes, { onchange: check });
  const preview = h("div.preview", { role: "status" });
  const problem = alertBox();
  const upload = (dry_run) => ({ file: file.files[0], query: { column: column.value.trim(), dry_run } });
  let checking = new AbortController();

  function restart() {
    checking.abort();
    checking = new AbortController();
    problem.report(null);
    fill(preview);
    return checking.signal;
  }
  async function check() {
    const signal = restart();
    if (!file.files.length) return;
    fill(preview, "Reading the file…");
    try {
      fill(preview, describe(await api(mode.value, `${salePath(sale.id)}/allow-list`, { ...upload(true), signal })));
    } catch (error) {
      if (signal.aborted) return;
      fill(preview);
      problem.report(error);
    }
  }
  async function submit() {
    restart();
    const { total } = await change(mode.value, "/allow-list", upload(false));
    toast(`The allow list is on, with ${plural(total, "buyer")}.`);
  }

  dialog(
    { title: "Allow list", label: "Upload", submit },
    h("p", `The list has ${plural(sale.allow_list_size, "buyer")}. After an upload, only listed buyers can buy.`),
    field("File", file, "CSV, or one buyer a line."),
    h("div.fields", field("Column", column, "Its name, or its number from 1."), field("Mode", mode)),
    preview,
    problem,
  );
}
