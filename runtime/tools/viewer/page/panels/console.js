// A Lua prompt. A line runs as a handler would, with the selected unit as `unit`.

import { call, problemsOf } from "../api.js";
import { byId, h, render } from "../dom.js";
import { diagnostic, prose } from "../format.js";
import { announce, on, store } from "../store.js";

const KEPT = 200;

const input = byId("console-input", HTMLTextAreaElement);
const lines = byId("console-lines");

/** @type {string[]} */
const history = [];
let recalled = 0;
/** What was being typed when the user went up into the history. */
let draft = "";

/** @param {string} source */
async function evaluate(source) {
  const entry = h("div.entry", {}, h("pre.source", {}, source));
  lines.append(entry);
  if (lines.children.length > KEPT) lines.firstChild?.remove();
  try {
    /** @type {{ value: string | null, printed: string[] }} */
    const { value, printed } = await call("eval", { source, unit: store.selected });
    entry.append(...printed.map((text) => h("pre", {}, text)));
    entry.append(value === null ? h("pre.dim", {}, "done") : h("pre.good", {}, value));
  } catch (error) {
    // Of one line there is no need to say which.
    const isPlaced = source.includes("\n");
    const problems = problemsOf(error).map((it) =>
      it.pack || isPlaced ? it : { ...it, file: undefined, line: null },
    );
    entry.append(...problems.map(diagnostic));
  }
  lines.scrollTop = lines.scrollHeight;
  announce("stale");
}

/** @param {KeyboardEvent} event */
function press(event) {
  const steps = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    const source = input.value.trim();
    if (source) evaluate(source);
    if (source && source !== history.at(-1)) history.push(source);
    recalled = history.length;
    input.value = "";
  } else if (steps && (input.value === history[recalled] || !input.value.includes("\n"))) {
    if (recalled === history.length) draft = input.value;
    const next = recalled + steps;
    if (next < 0 || next > history.length) return;
    recalled = next;
    input.value = history[recalled] ?? draft;
  } else {
    return;
  }
  event.preventDefault();
}

function showScope() {
  input.disabled = store.setup?.read_only ?? false;
  const scope =
    store.selected === null ? "Select a unit to have `unit`." : `\`unit\` is #${store.selected}.`;
  const advice = input.disabled
    ? "This game is attached read-only, so the console cannot run or change anything."
    : `${scope} Enter runs; Shift+Enter adds a line.`;
  render(byId("console-scope"), prose(advice));
}

export function startConsole() {
  input.onkeydown = press;
  on("selected", showScope);
  on("setup", showScope);
  showScope();
}
