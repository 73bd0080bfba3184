import { html } from "../core/dom.js";
import { copyButton } from "../widgets/buttons.js";
import { coloured } from "../widgets/code.js";

const MOST_COLOURED_LINES = 5000;

export function sourceView({ graph, query }) {
  const lines = graph.source.trimEnd().split(/\r\n?|\n/);
  const marked = Number(query.get("line")) - 1;
  const listing = html("ol.listing", { tabindex: 0, "aria-label": graph.file });
  lines.forEach((line, index) =>
    listing.append(
      html(index === marked ? "li.marked" : "li", index < MOST_COLOURED_LINES ? coloured(line, "yaml") : line),
    ),
  );
  requestAnimationFrame(() => listing.querySelector(".marked")?.scrollIntoView({ block: "center" }));
  return {
    view: html("section.card.source", html("header", html("h2", graph.file), copyButton(graph.source)), listing),
  };
}
