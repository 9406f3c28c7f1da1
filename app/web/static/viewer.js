// The 3D viewer. The server's renderer draws every frame, so it shows any format that can be indexed.

import { el, viewOf } from "./parts.js";

const QUICK = 288, SHARP = 640, DEGREES_PER_PIXEL = 0.35;
const KEYS = { ArrowLeft: [15, 0, 1], ArrowRight: [-15, 0, 1], ArrowUp: [0, -10, 1], ArrowDown: [0, 10, 1], "+": [0, 0, 1.25], "=": [0, 0, 1.25], "-": [0, 0, 0.8] };
const within = (value, low, high) => Math.min(Math.max(value, low), high);

export function viewer(id, view, objects) {
  const where = { view, turn: 0, tilt: 0, zoom: 1, objects };
  const frame = el("img", { alt: "The scene in 3D", draggable: "false" });
  const hint = el("small", {}, "Drag or use the arrow keys to turn. Scroll, + or − to zoom.");
  const element = el("div.viewer", { tabindex: 0, role: "application", "aria-label": hint.textContent }, frame, hint);
  let grip = null, busy = false;

  // One frame at a time: when it arrives, the newest viewpoint is asked for.
  function draw() {
    const source = viewOf(id, { ...where, size: grip ? QUICK : SHARP });
    if (busy || frame.getAttribute("src") === source) return;
    busy = true;
    frame.src = source;
  }
  frame.onload = () => {
    busy = false;
    draw();
  };
  frame.onerror = () => {
    busy = false;
    hint.textContent = "This file cannot be opened now.";
  };

  function move(turn, tilt, zoom) {
    where.turn = Math.round(where.turn + turn) % 360;
    where.tilt = within(Math.round(where.tilt + tilt), -90, 80);
    where.zoom = within(where.zoom * zoom, 0.6, 8);
    draw();
  }

  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    grip = event;
  };
  element.onpointermove = (event) => {
    if (!grip) return;
    const [across, down] = [event.clientX - grip.clientX, event.clientY - grip.clientY];
    if (Math.hypot(across, down) < 4) return;
    grip = event;
    move(-across * DEGREES_PER_PIXEL, down * DEGREES_PER_PIXEL, 1);
  };
  element.onpointerup = element.onpointercancel = () => {
    grip = null;
    draw();
  };
  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    move(0, 0, event.deltaY < 0 ? 1.1 : 1 / 1.1);
  }, { passive: false });
  element.onkeydown = (event) => {
    if (!(event.key in KEYS) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    move(...KEYS[event.key]);
  };
  draw();
  return { element, show: (changes) => (Object.assign(where, changes), draw()) };
}
