// Keyboard shortcuts, and the dialog that lists them.

import { stepLine } from "./code.js";
import { byId, h, render } from "./dom.js";
import { pan } from "./field/camera.js";
import { redraw, toggleFollowing, toggleLabels, zoomBy } from "./field.js";
import { restart } from "./header.js";
import { ATTACK, give, MOVE } from "./orders.js";
import { useCastOfSelected } from "./panels/casts.js";
import { compare } from "./panels/comparison.js";
import { selectNextVeteran } from "./panels/unit.js";
import { isDriven, on, pickTool, select, store, takes, ticksPerSecond } from "./store.js";
import { showTab } from "./tabs.js";
import { seek, shiftSpeed, step, togglePause } from "./timeline.js";

const PAN_PIXELS = 60;
const dialog = byId("keys", HTMLDialogElement);

/** @type {(tab: string, input: string) => void} */
function focusIn(tab, input) {
  showTab(tab);
  byId(input).focus();
}

/** @type {(right: number, down: number) => () => void} */
const panning = (right, down) => () => {
  pan(right * PAN_PIXELS, down * PAN_PIXELS);
  redraw();
};

/** @typedef {[what: string, keys: Record<string, () => void>, applies?: () => boolean]} Shortcut */

/** @type {Shortcut[]} */
const OF_TIME = [
  ["Play or pause", { " ": togglePause }],
  ["One tick back, or on", { ",": () => step(-1), ".": () => step(1) }],
  [
    "Five seconds back, or on",
    { "<": () => step(-5 * ticksPerSecond()), ">": () => step(5 * ticksPerSecond()) },
  ],
  ["Back to the start", { Home: () => seek(0) }],
  ["Slower, faster", { "[": () => shiftSpeed(-1), "]": () => shiftSpeed(1) }],
  ["Restart", { r: restart }],
  ["Replay with my edit", { c: () => compare() }],
];

/** @type {Shortcut[]} */
const OTHERS = [
  [
    "Pan (or drag)",
    {
      ArrowLeft: panning(-1, 0),
      ArrowUp: panning(0, -1),
      ArrowDown: panning(0, 1),
      ArrowRight: panning(1, 0),
    },
  ],
  ["Zoom (or the wheel)", { "-": () => zoomBy(1 / 1.3), "+": () => zoomBy(1.3) }],
  ["Follow the fighting", { f: toggleFollowing }],
  ["Name bonuses as they act", { l: toggleLabels }],
  ["Select the next veteran", { v: selectNextVeteran }],
  ["Move (or right-click)", { m: () => give(MOVE) }, () => takes(MOVE.input)],
  ["Attack (or right-click)", { a: () => give(ATTACK) }, () => takes(ATTACK.input)],
  [
    "Use a cast of the selected unit",
    Object.fromEntries([..."123456789"].map((key, at) => [key, () => useCastOfSelected(at)])),
    () => takes("cast"),
  ],
  [
    "Drop the tool, or the selection",
    { Escape: () => (store.tool ? pickTool(null) : select(null)) },
  ],
  ["A line back, or on, in a handler", { b: () => stepLine(-1), n: () => stepLine(1) }],
  ["Filter events", { "/": () => focusIn("events", "event-text") }],
  ["Tune", { t: () => focusIn("tune", "tune-text") }],
  ["Console", { "`": () => focusIn("console", "console-input") }],
  ["This list", { "?": () => dialog.showModal() }],
];

/** Those that work in this game. */
function shortcuts() {
  return [...(isDriven() ? OF_TIME : []), ...OTHERS].filter(([, , applies]) => applies?.() ?? true);
}

/** @type {Record<string, string>} */
const CAPS = { " ": "Space", ArrowLeft: "←", ArrowUp: "↑", ArrowDown: "↓", ArrowRight: "→" };

/** Whether the Tab key, and not the mouse, gave a control the focus. Only then are its keys its own. */
let tabbed = false;

/**
 * Whether a key is meant for the control that has the focus.
 * @param {HTMLElement} target
 * @param {string} key
 */
function isFor(target, key) {
  if (key === "Escape") return false;
  const edits = key.length > 1;
  if (target.matches("[inputmode=numeric]")) return edits || /\d/.test(key);
  if (target.matches("[type=number]")) return edits || /[\d.,+\-e]/i.test(key);
  if (target.matches("[type=range]")) return tabbed && key.startsWith("Arrow");
  if (target.matches("button, [type=checkbox]")) return tabbed && key === " ";
  if (target.matches("select")) return tabbed || key === "Enter" || target.matches(":is(:open)");
  return target.matches("input, textarea");
}

/** @param {KeyboardEvent} event */
function press(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.key === "Tab") tabbed = true;
  // AltGr, which types brackets on many keyboards, arrives as Ctrl and Alt together.
  if (event.metaKey || event.ctrlKey !== event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  if (isFor(target, event.key)) return;
  if (event.key === "Escape" && target.matches("input, textarea, select")) return target.blur();
  const key = event.key.length === 1 ? event.key.toLowerCase().replace("=", "+") : event.key;
  const action = shortcuts().find(([, keys]) => Object.hasOwn(keys, key))?.[1][key];
  // A closed list would take these for a choice, and that of the scenario ends the battle.
  if (target.matches("select") && /^(.|End|Page.*)$/.test(key)) event.preventDefault();
  if (!action) return;
  event.preventDefault();
  if (target.matches("input, select") || !tabbed) target.blur();
  action();
}

function showList() {
  const rows = shortcuts().map(([what, keys]) => {
    const caps = Object.keys(keys).flatMap((key) => [" ", h("kbd", {}, CAPS[key] ?? key)]);
    return h("tr", {}, h("td", {}, what), h("td", {}, caps));
  });
  const close = h("button.close", { "aria-label": "Close", onclick: () => dialog.close() }, "×");
  render(dialog, h("div.spread", {}, h("h2", {}, "Shortcuts"), close), h("table", {}, rows));
}

export function startKeys() {
  showList();
  on("setup", showList);
  byId("show-keys").onclick = () => dialog.showModal();
  addEventListener("keydown", press);
  addEventListener("pointerdown", () => {
    tabbed = false;
  });
  // Enter has by now done its work in a box, which gives the keys back.
  addEventListener("keyup", ({ key, target }) => {
    if (key === "Enter" && target instanceof HTMLInputElement) target.blur();
  });
  addEventListener("change", ({ target }) => {
    if (target instanceof HTMLSelectElement && !target.closest("dialog")) target.blur();
  });
  // A line of Events that kept the focus would hold the list still.
  addEventListener("click", ({ detail }) => {
    const focused = document.activeElement;
    if (detail > 0 && focused instanceof HTMLButtonElement) focused.blur();
  });
}
