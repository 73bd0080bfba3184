import { html } from "../core/dom.js";
import { iconButton } from "../widgets/buttons.js";

const [SMALLEST, LARGEST, LARGEST_FIT] = [0.02, 2.5, 1.15];
const READABLE = 0.35;
const DRAG_PIXELS = 4;

/** Lets a scene of some size be dragged and zoomed inside an SVG. It stays fitted until the user moves it. */
export function viewport(canvas, scene, { width, height }) {
  let view = { x: 0, y: 0, scale: 1 };
  let fitted = true;

  function move(changed) {
    view = { ...view, ...changed };
    fitted = false;
    canvas.classList.toggle("distant", view.scale < READABLE);
    scene.setAttribute("transform", `translate(${view.x} ${view.y}) scale(${view.scale})`);
  }

  function fit() {
    const room = canvas.getBoundingClientRect();
    const scale = Math.max(SMALLEST, Math.min(room.width / (width + 24), room.height / (height + 8), LARGEST_FIT));
    move({ scale, x: (room.width - width * scale) / 2, y: (room.height - height * scale) / 2 });
    fitted = true;
  }

  function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
    const scale = Math.max(SMALLEST, Math.min(LARGEST, view.scale * factor));
    move({ scale, x: x - ((x - view.x) * scale) / view.scale, y: y - ((y - view.y) * scale) / view.scale });
  }

  let grip = null;
  canvas.addEventListener("pointerdown", (event) => (grip = { x: event.clientX, y: event.clientY, from: view }));
  canvas.addEventListener("pointermove", (event) => {
    if (!grip || event.buttons !== 1) return void (grip = null);
    const [across, down] = [event.clientX - grip.x, event.clientY - grip.y];
    if (!canvas.hasPointerCapture(event.pointerId) && Math.hypot(across, down) < DRAG_PIXELS) return;
    // The capture also keeps the end of a drag from counting as a click on a node.
    canvas.setPointerCapture(event.pointerId);
    move({ x: grip.from.x + across, y: grip.from.y + down });
  });
  canvas.addEventListener(
    "wheel",
    (event) => {
      const zooms = event.ctrlKey || event.metaKey;
      if (fitted && !zooms) return;
      event.preventDefault();
      const room = canvas.getBoundingClientRect();
      if (zooms) zoom(Math.exp(-event.deltaY / 300), event.clientX - room.left, event.clientY - room.top);
      else move({ x: view.x - event.deltaX, y: view.y - event.deltaY });
    },
    { passive: false },
  );
  canvas.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey) ({ "+": () => zoom(1.3), "-": () => zoom(1 / 1.3), 0: fit })[event.key]?.();
  });
  new ResizeObserver(() => fitted && fit()).observe(canvas);

  return {
    controls: html(
      "div.zoom",
      iconButton("minus", "Zoom out", () => zoom(1 / 1.3)),
      iconButton("fit", "Fit the graph", fit),
      iconButton("plus", "Zoom in", () => zoom(1.3)),
    ),
    /** Brings a box into view, at a size that can be read. */
    reveal(box) {
      const room = canvas.getBoundingClientRect();
      const [left, top] = [view.x + box.x * view.scale, view.y + box.y * view.scale];
      const inside =
        left >= 0 &&
        top >= 0 &&
        left + box.width * view.scale <= room.width &&
        top + box.height * view.scale <= room.height;
      if (room.width === 0 || (inside && view.scale >= READABLE)) return;
      const scale = Math.max(view.scale, 0.8);
      move({
        scale,
        x: room.width / 2 - (box.x + box.width / 2) * scale,
        y: room.height / 2 - (box.y + box.height / 2) * scale,
      });
    },
  };
}
