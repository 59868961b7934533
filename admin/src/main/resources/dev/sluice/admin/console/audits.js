// Past audits, rebuilds and alarms, and a way to run an audit.
import { api, session } from "./api.js";
import { badge, button, h, heading, pagedTable, toast } from "./dom.js";
import { count, moment, plural, words } from "./format.js";
import { checkbox, dialog, field, input } from "./forms.js";

function outcome({ kind, findings }) {
  if (kind === "alarm") return "alarm";
  if (!findings.length) return "clean";
  return findings.every((finding) => finding.repaired) ? "repaired" : "drift";
}

function finding({ sale, lane, sku, kind, expected, found, repaired }) {
  const place = [sale, lane != null && `lane ${lane}`, sku].filter(Boolean).join(", ");
  const figures = expected == null && found == null ? "" : `expected ${expected}, found ${found}; `;
  return h("div", `${words(kind)}: ${place}`, h("small", figures, repaired ? "repaired" : "not repaired"));
}

const COLUMNS = [
  ["Started", (audit) => moment(audit.started_at), "time"],
  ["Kind", (audit) => [words(audit.kind), audit.dry_run && " (dry run)", h("small", `by ${audit.actor}`)]],
  ["Outcome", (audit) => badge(outcome(audit))],
  ["Findings", (audit) => (audit.findings.length ? audit.findings.map(finding) : "None")],
  ["Sales", (audit) => count(audit.sales_checked), "number"],
  ["Took", (audit) => `${count(Date.parse(audit.finished_at) - Date.parse(audit.started_at))} ms`, "number"],
];

function auditDialog(done) {
  const submit = async ({ sale, dry_run }) => {
    const json = { sale: sale.value.trim() || undefined, dry_run: dry_run.checked };
    const audit = await api("POST", "reconciliations", { json });
    toast(`Checked ${plural(audit.sales_checked, "sale")}: ${plural(audit.findings.length, "finding")}.`);
    await done();
  };
  dialog(
    { title: "Run an audit", label: "Run", submit },
    field("Sale id", input("sale", { placeholder: "Every sale" })),
    checkbox("dry_run", "Report only, and repair nothing", false),
  );
}

export function auditsPage() {
  const list = pagedTable({
    columns: COLUMNS,
    none: "No audit has run yet.",
    async load(after) {
      const page = await api("GET", "reconciliations", { query: { after, limit: 50 } });
      return { rows: page.reconciliations, next: page.next };
    },
  });
  return [
    heading("Audits", session.canWrite && button("Run an audit", () => auditDialog(list.restart), "primary")),
    h("p.subtitle", "An audit compares Redis with the ledger and repairs what differs, while sales go on."),
    list,
  ];
}
