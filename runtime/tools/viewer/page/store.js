// What the page knows, and who wants to hear when it changes. The battle itself lives in the
// game: everything here can be fetched again, which is how a reopened tab catches up.

/** @import { Frame, Setup } from "./types.js" */

/** @typedef {{ hint: string, repeats?: boolean, range?: number | null, use: (x: number, y: number, unit?: number) => void }} Tool */
/** @typedef {"frame" | "held" | "setup" | "selected" | "tool" | "stale"} Topic */

export const store = {
  /** @type {Setup | null} */
  setup: null,
  /** @type {Frame | null} */
  frame: null,
  /** @type {number | null} */
  selected: null,
  /**
   * What the next click on the field does, if it does not select.
   * @type {Tool | null}
   */
  tool: null,
};

/** Whether the page controls time. It does not when a running game has only attached it. */
export function isDriven() {
  return store.setup?.driven ?? true;
}

/** @param {string} input */
export function takes(input) {
  return store.setup?.inputs.includes(input) ?? false;
}

export function ticksPerSecond() {
  return store.setup?.ticks_per_second ?? 1;
}

const topics = new EventTarget();

/**
 * @param {Topic} topic
 * @param {() => void} listener
 */
export function on(topic, listener) {
  topics.addEventListener(topic, listener);
}

/** @param {Topic} topic */
export function announce(topic) {
  topics.dispatchEvent(new Event(topic));
}

/** Has each panel that shows fetch and draw itself again. */
export function refreshPanels() {
  announce("stale");
}

/** @param {number | null} unit */
export function select(unit) {
  store.selected = unit;
  announce("selected");
  announce("stale");
}

/** @param {Tool | null} tool */
export function pickTool(tool) {
  store.tool = tool;
  announce("tool");
}
