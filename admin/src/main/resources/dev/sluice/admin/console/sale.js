// One sale: its heading, what can be done to it, and its tabs.
import { allowListDialog } from "./allow-list.js";
import { api, poll, salePath, session } from "./api.js";
import { alertBox, badge, button, h, heading, link, redraw, toast } from "./dom.js";
import { duration } from "./format.js";
import { dialog } from "./forms.js";
import { journalTab } from "./journal.js";
import { overviewTab, record } from "./overview.js";
import { reservationsTab } from "./reservations.js";
import { ruleFields } from "./rules.js";
import { stockDialog } from "./stock.js";

const TABS = new Map([
  ["", ["Overview", overviewTab]],
  ["reservations", ["Reservations", reservationsTab]],
  ["journal", ["Journal", journalTab]],
]);

function timing(sale) {
  const since = (iso) => (Date.parse(sale.server_time) - Date.parse(iso)) / 1000;
  if (since(sale.starts_at) < 0) return `Opens in ${duration(-since(sale.starts_at))}`;
  if (sale.ends_at && since(sale.ends_at) >= 0) return `Ended ${duration(since(sale.ends_at))} ago`;
  const started = `Opened ${duration(since(sale.starts_at))} ago`;
  return sale.ends_at ? `${started} · ends in ${duration(-since(sale.ends_at))}` : started;
}

function editDialog(sale, change) {
  const rules = ruleFields(sale);
  const submit = async () => {
    const json = rules.changes();
    if (Object.keys(json).length) await change("PATCH", "", { json });
  };
  dialog({ title: "Edit the rules", label: "Save", submit }, rules.element);
}

function deleteDialog(sale) {
  const submit = async () => {
    await api("DELETE", salePath(sale.id));
    location.hash = "#/";
  };
  const title = `Delete ${sale.id}?`;
  dialog({ title, label: "Delete sale", kind: "danger", submit }, h("p", "Its items, rules and allow list go with it."));
}

function endDialog(sale, change) {
  const submit = () => change("PATCH", "", { json: { ends_at: "now", paused: false } });
  dialog(
    { title: `End ${sale.id} now?`, label: "End sale", kind: "danger", submit },
    h("p", "Nobody else can buy. Buyers who hold units can still pay for them."),
  );
}

function archiveDialog(sale, change) {
  dialog(
    { title: `Archive ${sale.id}?`, label: "Archive sale", kind: "danger", submit: () => change("POST", "/archive") },
    h("p", "This frees its memory in Redis and cannot be undone. Its reservations and journal stay in the ledger."),
  );
}

function actions({ state, paused }, latest, change) {
  if (!session.canWrite || state === "archived") return [];
  const open = (show) => () => show(latest(), change);
  const togglePause = () => change("PATCH", "", { json: { paused: !paused } }).catch((error) => toast(error.message));
  return [
    button("Edit", open(editDialog)),
    button("Allow list", open(allowListDialog)),
    button("Change stock", open(stockDialog)),
    state === "scheduled" ? button("Delete", open(deleteDialog)) : state !== "ended" && button("End", open(endDialog)),
    state === "ended" ? button("Archive", open(archiveDialog)) : button(paused ? "Resume" : "Pause", togglePause, "primary"),
  ];
}

export async function salePage(id, tabName, signal) {
  const path = salePath(id);
  const current = TABS.has(tabName) ? tabName : "";
  let sale = await api("GET", path, { signal });
  const tab = TABS.get(current)[1](sale);
  const head = h("div");
  const subtitle = h("p.subtitle");
  const problem = alertBox();
  let turns = 0;

  function draw() {
    record(sale);
    redraw(head, { state: sale.state, paused: sale.paused }, (state) =>
      heading([id, badge(sale.state), sale.rehearsal && badge("rehearsal")], actions(state, () => sale, change)),
    );
    subtitle.textContent = timing(sale);
    tab.update?.(sale);
  }
  async function refresh() {
    const turn = ++turns;
    const answer = await api("GET", path, { signal });
    if (turn !== turns) return;
    sale = answer;
    draw();
  }
  async function change(method, below, options) {
    const answer = await api(method, path + below, options);
    await refresh().catch(problem.report);
    return answer;
  }

  draw();
  poll(signal, 1000, refresh, (error) => problem.report(error && { message: `These figures are stale. ${error.message}` }));
  const tabs = [...TABS].map(([name, [label]]) => link(`#/${path}/${name}`, label, name === current));
  return [head, subtitle, h("nav.tabs", { ariaLabel: "Sale" }, tabs), problem, tab.element];
}
