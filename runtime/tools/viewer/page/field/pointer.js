// The mouse on the battlefield: click to select or use a tool, drag to pan, wheel to zoom, and
// right-click to give the selected unit an order.

import { sendAt } from "../orders.js";
import { pickTool, select, store } from "../store.js";
import { showTab } from "../tabs.js";
import { camera, cellAt, pan, zoom } from "./camera.js";
import { figureAt } from "./scene.js";

/** A press that moves fewer pixels than this is a click. */
const DRAG_PIXELS = 5;
const SLACK_PIXELS = 8;

/** @type {{ offsetX: number, offsetY: number } | null} */
let hovering = null;

/** @param {{ offsetX: number, offsetY: number }} event */
function under({ offsetX, offsetY }) {
  const cell = cellAt(offsetX, offsetY);
  return { ...cell, unit: figureAt(cell, SLACK_PIXELS / camera.scale) };
}

export function hovered() {
  return hovering ? under(hovering).unit : undefined;
}

/** @param {PointerEvent} event */
function click(event) {
  const { x, y, unit } = under(event);
  const { tool, selected } = store;
  if (event.button === 2) {
    if (tool) pickTool(null);
    else if (selected !== null) sendAt(selected, x, y, unit?.id);
  } else if (tool) {
    if (!tool.repeats) pickTool(null);
    tool.use(x, y, unit?.id);
  } else {
    select(unit?.id ?? null);
    if (unit) showTab("unit");
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {() => void} redraw
 */
export function startPointer(canvas, redraw) {
  /** @type {{ x: number, y: number, dragging: boolean } | null} */
  let press = null;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    press = { x: event.clientX, y: event.clientY, dragging: false };
  };
  canvas.onpointermove = (event) => {
    hovering = { offsetX: event.offsetX, offsetY: event.offsetY };
    redraw();
    if (!press) return;
    const [right, down] = [press.x - event.clientX, press.y - event.clientY];
    if (!press.dragging && Math.hypot(right, down) < DRAG_PIXELS) return;
    press = { x: event.clientX, y: event.clientY, dragging: true };
    pan(right, down);
  };
  canvas.onpointerup = (event) => {
    if (press && !press.dragging) click(event);
    press = null;
  };
  canvas.onpointerleave = canvas.onpointercancel = () => {
    hovering = press = null;
    redraw();
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels =
      event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
    zoom(Math.exp(-pixels / 500), event.offsetX, event.offsetY);
    redraw();
  };
}
