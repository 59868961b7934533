// Signs in, and shows the page that the address names. A page stops its work when its signal aborts.
import { session } from "./api.js";
import { auditsPage } from "./audits.js";
import { createPage } from "./create.js";
import { button, card, empty, fill, h, heading, link } from "./dom.js";
import { field, form, input } from "./forms.js";
import { salePage } from "./sale.js";
import { salesPage } from "./sales.js";

const $ = (id) => document.getElementById(id);
let leaving = new AbortController();

function signInPage() {
  const submit = async ({ key }) => {
    await session.signIn(key.value.trim()).catch((error) => {
      session.signOut();
      throw error.code === "unauthorized" ? new Error("This is not an admin key or a viewer key.") : error;
    });
    await show();
  };
  const key = input("key", { type: "password", required: true, autofocus: true, autocomplete: "current-password" });
  const hint = "An admin key runs sales, and a viewer key watches them. It is kept until this tab closes.";
  return h("div.sign-in", card(null, h("h1", "Sign in"), form({ label: "Sign in", submit }, field("Key", key, hint))));
}

async function page([section, id, tab], signal) {
  if (!session.user && session.key) {
    await session.signIn(session.key).catch((error) => {
      if (error.code !== "unauthorized") throw error;
      session.signOut();
    });
  }
  if (!session.user) return signInPage();
  if (section === "audits") return auditsPage();
  if (section === "new" && session.canWrite) return createPage();
  if (section === "sales" && id) return salePage(decodeURIComponent(id), tab, signal);
  return salesPage(signal);
}

function signOut() {
  session.signOut();
  show();
}

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const path = location.hash.split("/").slice(1);
  const content = await page(path, signal).catch((error) => [
    heading("This page cannot be shown", button("Try again", show)),
    card(null, empty(error.message)),
  ]);
  if (signal.aborted) return;
  const { user } = session;
  const audits = path[0] === "audits";
  fill($("nav"), user && [link("#/", "Sales", !audits), link("#/audits", "Audits", audits)]);
  fill($("who"), user && [h("span", user.name, !session.canWrite && " (read only)"), button("Sign out", signOut)]);
  fill($("page"), content);
  document.title = `${$("page").querySelector("h1").firstChild.textContent} · Sluice`;
}

session.onRefused = signOut;
addEventListener("hashchange", show);
show();
