// Finds out who is calling, and shows the page that the address names.
import { currentAddress } from "./core/address.js";
import { get, onRefusedCredential } from "./core/api.js";
import { html, replace } from "./core/dom.js";
import { keepsNumbersExact } from "./core/json.js";
import { cataloguePage } from "./pages/catalogue.js";
import { graphPage } from "./pages/graph.js";
import { runPage } from "./pages/run.js";
import { runsPage } from "./pages/runs.js";
import { signInPage } from "./pages/sign-in.js";
import { loadErrors } from "./shell/load-errors.js";
import { topBar } from "./shell/top-bar.js";
import { empty, problem } from "./widgets/notices.js";

const bar = topBar();
const main = html("main", { tabindex: -1 });
let visit = new AbortController();
let caller = null;
let isBusy = () => false;

const errors = loadErrors(() => {
  if (isBusy()) return false;
  show();
  return true;
});

function pageAt([section, name]) {
  if (section === undefined) return cataloguePage;
  if (section === "graphs" && name) return graphPage;
  if (section === "runs") return name ? runPage : runsPage;
  return () => ({ title: "Not found", view: empty("search", "There is no such page", "Check the address.") });
}

/** A page is a function that gives `{title, view, isBusy?}`. Its signal is aborted when the user leaves it. */
async function show(chosen) {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const { path, query } = currentAddress();
  let page;
  try {
    if (chosen) {
      page = chosen(() => show());
    } else {
      caller ??= await get("v1/caller", signal);
      page = await pageAt(path)({ path, query, caller, signal });
    }
  } catch (failure) {
    page = { title: "Error", view: html("div.page", problem(failure)) };
  }
  if (signal.aborted) return;
  isBusy = page.isBusy ?? (() => false);
  document.title = `${page.title} · QDAG`;
  bar.update(caller, path[0]);
  errors.enable(caller?.admin === true);
  replace(main, page.view);
  main.querySelector("[autofocus]")?.focus();
}

document.body.append(bar.view, errors.view, main);
if (keepsNumbersExact) {
  onRefusedCredential(() => {
    caller = null;
    show(signInPage);
  });
  addEventListener("hashchange", () => show().then(() => main.contains(document.activeElement) || main.focus()));
  show();
} else {
  main.append(
    empty(
      "alert",
      "This browser would round large numbers",
      "The console needs Chrome 123, Firefox 135 or Safari 18.4, or a later version.",
    ),
  );
}
