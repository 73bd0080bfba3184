import { address } from "../core/address.js";
import { get, poll } from "../core/api.js";
import { html, replace } from "../core/dom.js";
import { write } from "../core/json.js";
import { duration, moment } from "../core/words.js";
import { cancelButton } from "../run/cancel.js";
import { fromStore, isLive } from "../run/model.js";
import { badge, empty, problem } from "../widgets/notices.js";

const STATUSES = ["running", "waiting", "succeeded", "failed", "cancelled"];
const PAGE = 50;

export async function runsPage({ query, signal }) {
  const [graph, status, before] = ["graph", "status", "before"].map((name) => query.get(name));
  const search = new URLSearchParams(
    Object.entries({ graph, status, before, limit: PAGE }).filter(([, value]) => value),
  );
  const load = () => get(`v1/runs?${search}`, signal);
  const [{ graphs }, first] = await Promise.all([get("v1/graphs", signal), load()]);
  const list = html("section.card.runs");
  const trouble = html("div");
  let shown;

  function row(stored) {
    const run = fromStore(stored);
    return html(
      "tr",
      html("td", badge(run.status)),
      html("td", html("a.strong", { href: address(["runs", run.id]) }, run.graph)),
      html("td", html("code.muted", run.id)),
      html("td", moment(run.createdAt)),
      html("td.number", isLive(run) ? "—" : duration(run.durationMs)),
      html("td.number", isLive(run) && cancelButton(run, (failure) => replace(trouble, problem(failure)))),
    );
  }

  function show({ runs }) {
    const latest = write(runs.map((run) => [run.id, run.status]));
    if (shown === latest) return;
    shown = latest;
    const heads = ["Status", "Graph", "Id", "Started"].map((name) => html("th", { scope: "col" }, name));
    const pages = [
      before && html("a.button.quiet", { href: address(["runs"], { graph, status }) }, "Newest"),
      runs.length === PAGE &&
        html("a.button.quiet", { href: address(["runs"], { graph, status, before: runs.at(-1).id }) }, "Older"),
    ].filter(Boolean);
    replace(
      list,
      runs.length
        ? html(
            "table.data",
            html("thead", html("tr", heads, html("th.number", "Took"), html("th", { "aria-label": "Actions" }))),
            html("tbody", runs.map(row)),
          )
        : empty(
            "waiting",
            graph || status ? "No run matches" : "No durable runs yet",
            "A run is listed here if it was started as durable, or has slept while a slow job worked.",
          ),
      pages.length > 0 && html("footer", pages),
    );
  }

  show(first);
  poll(1000, signal, async () => {
    try {
      show(await load());
      if (trouble.dataset.stale) replace(trouble).removeAttribute("data-stale");
    } catch (failure) {
      if (!trouble.dataset.stale) replace(trouble, problem(failure)).dataset.stale = true;
    }
  });

  const names = [...new Set([...graphs.map((each) => each.name), graph].filter(Boolean))].sort();
  const choice = html(
    "select",
    { "aria-label": "Graph", onchange: () => (location.hash = address(["runs"], { graph: choice.value, status })) },
    html("option", { value: "" }, "All graphs"),
    names.map((name) => html("option", { selected: name === graph }, name)),
  );
  const filter = (each) =>
    html(
      "a",
      { href: address(["runs"], { graph, status: each }), "aria-current": each === status ? "page" : null },
      each ?? "all",
    );
  const header = html(
    "header.page-header",
    html("div", html("h1", "Runs"), html("p.muted", "Durable runs sleep while a job works, and survive a restart.")),
    choice,
    html("nav.segments", { "aria-label": "Status" }, [null, ...STATUSES].map(filter)),
  );
  return { title: "Runs", view: html("div.page", header, trouble, list) };
}
