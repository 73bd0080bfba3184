import { html, newId, svg } from "../core/dom.js";
import { icon } from "../widgets/icons.js";
import { arrow, box, flag } from "./shapes.js";
import { viewport } from "./viewport.js";

const ROLES = { source: "Source", compute: "Compute", branch: "Branch", call: "Call", fan_out: "Call for each" };
const MOST_WITHOUT_FINDER = 20;
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The nearest node in a direction, preferring one that is straight ahead. */
function neighbour(nodes, from, [across, down]) {
  const distance = (node) => {
    const [x, y] = [node.x + node.width / 2 - from.x - from.width / 2, node.y - from.y];
    const ahead = x * across + y * down;
    return ahead > 0 ? ahead + Math.abs(x * down + y * across) * (down ? 0.3 : 20) : Infinity;
  };
  return nodes.reduce((best, node) => (distance(node) < distance(best) ? node : best), from);
}

function finder(names, onChoice) {
  const options = html(
    "datalist",
    { id: newId() },
    names.map((name) => html("option", name)),
  );
  const onchange = ({ target }) => names.includes(target.value) && onChoice(target.value);
  return [
    html("input.finder", { list: options.id, placeholder: "Find a node", "aria-label": "Find a node", onchange }),
    options,
  ];
}

/** A graph's picture. It is one stop for Tab; the arrow keys move between nodes, and Enter chooses one. */
export function picture(layout, onChoice) {
  const boxes = new Map(layout.nodes.map((node) => [node.name, { node, view: box(node) }]));
  const arrows = layout.edges.map((edge) => ({ edge, view: arrow(edge) }));
  const scene = svg(
    "g",
    arrows.map(({ view }) => view),
    [...boxes.values()].map(({ view }) => view),
  );
  const canvas = svg("svg.canvas", { role: "group", "aria-label": `The nodes of ${layout.graph}` }, scene);
  const port = viewport(canvas, scene, layout);
  const nameAt = (event) => event.target.closest(".node")?.dataset.name;
  let stop = boxes.get(layout.nodes[0].name).view;
  stop.tabIndex = 0;

  function focus(name) {
    const { node, view } = boxes.get(name);
    stop.tabIndex = -1;
    stop = view;
    stop.tabIndex = 0;
    stop.focus({ preventScroll: true });
    port.reveal(node);
  }

  canvas.addEventListener("click", (event) => nameAt(event) && onChoice(nameAt(event)));
  canvas.addEventListener("keydown", (event) => {
    const name = nameAt(event);
    if (name && DIRECTIONS[event.key]) focus(neighbour(layout.nodes, boxes.get(name).node, DIRECTIONS[event.key]).name);
    else if (name && ["Enter", " "].includes(event.key)) onChoice(name);
    else return;
    event.preventDefault();
  });

  const legend = Object.entries(ROLES)
    .filter(([role]) => layout.nodes.some((node) => node.role === role))
    .map(([role, label]) => html("li", { "data-role": role }, icon(role), label));

  return {
    view: html(
      "div.picture",
      boxes.size > MOST_WITHOUT_FINDER && finder([...boxes.keys()], onChoice),
      canvas,
      html("footer", html("ul.legend", legend, html("li", icon("target"), "Target")), port.controls),
    ),
    focus,
    select(name) {
      boxes.forEach(({ view }, each) => view.setAttribute("aria-pressed", each === name));
      arrows.forEach(({ edge, view }) => view.classList.toggle("near", edge.from === name || edge.to === name));
      if (boxes.has(name)) port.reveal(boxes.get(name).node);
    },
    /** @param markOf gives a node's `{state, symbol?, label?}`, or nothing, from its name */
    paint(markOf) {
      for (const drawn of boxes.values()) {
        const { node, view } = drawn;
        const { state = "", symbol, label = "" } = markOf(node.name) ?? {};
        if (drawn.painted === state + label) continue;
        drawn.painted = state + label;
        view.dataset.state = state;
        view.setAttribute(
          "aria-label",
          [node.name, node.type, state, label !== state && label].filter(Boolean).join(", "),
        );
        view.querySelector(".flag")?.remove();
        if (symbol || label) view.append(flag(node, symbol, label));
      }
      for (const { edge, view } of arrows) {
        const [from, to] = [edge.from, edge.to].map((name) => boxes.get(name).view.dataset.state);
        view.dataset.from = from;
        view.dataset.to = to;
      }
    },
  };
}
