import { address, currentAddress } from "../core/address.js";
import { get, path as url } from "../core/api.js";
import { html } from "../core/dom.js";
import { graphFacts } from "./graph-facts.js";
import { latencyView } from "./graph-latency.js";
import { runView } from "./graph-run.js";
import { sourceView } from "./graph-source.js";

const VIEWS = [
  { id: "", label: "Run", show: runView },
  { id: "latency", label: "Latency", show: latencyView, forAdmins: true },
  { id: "source", label: "Source", show: sourceView, forAdmins: true },
];

export async function graphPage(context) {
  const { path, caller, signal } = context;
  const [graph, layout] = await Promise.all([
    get(url`v1/graphs/${path[1]}`, signal),
    get(url`v1/graphs/${path[1]}/picture`, signal),
  ]);
  const offered = VIEWS.filter((view) => caller.admin || !view.forAdmins);
  const current = offered.find((view) => view.id === path[2]) ?? offered[0];
  const content = await current.show({ ...context, graph, layout });

  // The input goes along, so it is still there after a look at another view.
  const target = ({ id }) =>
    address(["graphs", graph.name, id].filter(Boolean), { input: currentAddress().query.get("input") });
  const link = (view) =>
    html(
      "a",
      {
        href: target(view),
        "aria-current": view === current ? "page" : null,
        onclick: (event) => (event.currentTarget.href = target(view)),
      },
      view.label,
    );
  const header = html(
    "header.page-header",
    html("div", html("div.title", html("h1", graph.name), graphFacts(graph)), html("p.muted", graph.description)),
    offered.length > 1 && html("nav.segments", { "aria-label": "Views" }, offered.map(link)),
  );
  return { title: graph.name, view: html("div.page.full", header, content.view), isBusy: content.isBusy };
}
