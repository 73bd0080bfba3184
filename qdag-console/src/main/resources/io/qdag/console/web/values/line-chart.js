import { html, svg } from "../core/dom.js";
import { extremes, pointLabel, scaleOf, tickLabel } from "./scale.js";

const [WIDTH, HEIGHT] = [720, 280];
const PLOT = { left: 52, right: WIDTH - 44, top: 12, bottom: HEIGHT - 28 };
const MOST_DOTS = 400;

export function lineChart({ lines, x, xLabel }, measure) {
  const rows = [...lines.values()].flat().sort((one, other) => x(one) - x(other));
  const scale = scaleOf(rows.map(measure.read).flatMap(extremes));
  const [start, end] = [x(rows[0]), x(rows.at(-1))];
  const across = (row) => PLOT.left + 24 + ((x(row) - start) / (end - start)) * (PLOT.right - PLOT.left - 24);
  const up = (value) => PLOT.bottom - scale.at(value) * (PLOT.bottom - PLOT.top);

  let free = -Infinity;
  const labelled = rows.filter((row) => across(row) >= free && (free = across(row) + xLabel(row).length * 7 + 24));

  function line([name, members], index) {
    const points = members.map(measure.read);
    // A null is a gap in the line, not a zero.
    const steps = members.map(
      (row, at) => points[at] && `${points[at - 1] ? "L" : "M"}${across(row)} ${up(points[at].value)}h0`,
    );
    const whiskers = members.map(
      (row, at) =>
        points[at]?.lower !== undefined &&
        `M${across(row) - 4} ${up(points[at].lower)}h8h-4V${up(points[at].upper)}h-4h8`,
    );
    const dot = (row, at) =>
      points[at] &&
      svg(
        "circle",
        { cx: across(row), cy: up(points[at].value), r: 4 },
        svg("title", `${name} ${xLabel(row)}: ${pointLabel(points[at])}`),
      );
    return svg(
      `g.series-${index}`,
      svg("path.line", { d: steps.filter(Boolean).join("") }),
      svg("path.whiskers", { d: whiskers.filter(Boolean).join("") }),
      rows.length <= MOST_DOTS && members.map(dot),
    );
  }

  return [
    lines.size > 1 &&
      html(
        "ul.legend",
        [...lines.keys()].map((name, index) => html(`li.series-${index}`, html("i"), name)),
      ),
    svg(
      "svg.lines",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${measure.name} as a line chart` },
      scale.ticks.map((tick) => [
        svg("path.rule", { d: `M${PLOT.left} ${up(tick)}H${WIDTH - 8}` }),
        svg("text", { x: PLOT.left - 10, y: up(tick) + 4, "text-anchor": "end" }, tickLabel(tick)),
      ]),
      labelled.map((row) => svg("text", { x: across(row), y: HEIGHT - 6, "text-anchor": "middle" }, xLabel(row))),
      [...lines].map(line),
    ),
  ];
}
