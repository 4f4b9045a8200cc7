// The panel under the field that shows a handler's source, to be stepped through both ways.

import { call, problemsOf } from "./api.js";
import { listing, side, title } from "./code/listing.js";
import { ask, followDebugger } from "./code/stop.js";
import { byId, h, render } from "./dom.js";
import { diagnostic, empty, prose } from "./format.js";
import { on, store } from "./store.js";
import { toast } from "./toasts.js";

/** @import { Place, Stop, Trace } from "./code/types.js" */

const panel = byId("code");

/**
 * @typedef {object} View
 * @property {Trace[]} traces Those to choose among.
 * @property {Trace | null} trace `null` for a file that is only shown.
 * @property {number} step
 * @property {[Place, string]} [source] That file and its text.
 * @property {Stop} [stop] If the debugger has stopped in this call.
 * @property {string} [remark]
 */

let view = /** @type {View | null} */ (null);
/** The lines with a breakpoint, for the file and the text on show. */
let marked = { file: "", text: "", lines: /** @type {number[]} */ ([]) };
/** Counts what has been asked for, so that a slow answer does not replace a later one. */
let turn = 0;

/**
 * @param {string} location As `pack/file.lua:4`.
 * @returns {Place | null}
 */
export function parsePlace(location) {
  const [, pack, file, line] = location.match(/^([^/]+)\/(.+\.lua)(?::(\d+))?$/) ?? [];
  return pack ? { pack, file, line: line ? Number(line) : null } : null;
}

/**
 * @param {View} view
 * @returns {[Place, string]} With the line that is current.
 */
function shown({ trace, step, source }) {
  if (!trace) return /** @type {[Place, string]} */ (source);
  const { run, line } = trace.steps[step];
  const [file, text] = trace.files[trace.runs[run].file];
  return [{ ...file, line }, text];
}

/** @param {unknown} error */
function decline(error) {
  toast({ kind: "declined", title: "Not done", problems: problemsOf(error) });
}

/** @param {number} line */
async function toggleBreakpoint(line) {
  if (!view) return;
  const [place, text] = shown(view);
  const others = marked.lines.filter((it) => it !== line);
  const lines = others.length < marked.lines.length ? others : [...others, line];
  const file = { ...place, line: null };
  /** @type {{ Ok?: [number, number], Err?: string }[]} */
  const verdicts = await ask("breakpoints", {
    file,
    text,
    wishes: lines.map((line) => ({ line })),
  });
  const refusal = verdicts.find((it) => it.Err)?.Err;
  if (refusal) toast({ kind: "declined", title: "No breakpoint there", lines: [refusal] });
  marked.lines = verdicts.flatMap((it) => (it.Ok ? [it.Ok[1]] : []));
  draw();
}

/** @param {string} motion */
function move(motion) {
  ask("move", { motion, from: view?.step }).catch(decline);
}

/** @param {number} step */
function goTo(step) {
  if (view?.trace) show({ ...view, step });
}

/**
 * At either end of a stopped call, it goes on to the next or back to the last.
 * @param {1 | -1} by
 */
export function stepLine(by) {
  if (!view?.trace) return;
  if (view.trace.steps[view.step + by]) goTo(view.step + by);
  else if (view.stop) move(by > 0 ? "into" : "back");
}

/** @param {View} view */
function bar(view) {
  const { traces, trace, step, stop } = view;
  const [{ pack, file }] = shown(view);
  const close = h(
    "button.close",
    { "aria-label": "Close the code", onclick: () => show(null) },
    "×",
  );
  const name = h("span.place", {}, `${pack}/${file}`, trace && ` · tick ${trace.tick}`);
  if (!trace) return h("div.bar", {}, h("div.what", {}, name), close);
  /** @type {(event: { target: HTMLSelectElement }) => void} */
  const choose = ({ target }) => show({ traces, trace: traces[target.selectedIndex], step: 0 });
  const options = traces.map((it) => h("option", { selected: it === trace }, title(it)));
  const what =
    traces.length > 1
      ? h("select", { "aria-label": "Handler", onchange: choose }, options)
      : h("b", {}, title(trace));
  const last = trace.steps.length - 1;
  /** @type {(label: string, hint: string, onclick: () => void, isOff?: boolean) => Element} */
  const button = (label, hint, onclick, isOff) =>
    h("button", { title: hint, onclick, disabled: isOff && !stop }, label);
  /** @type {(event: { target: HTMLInputElement }) => void} */
  const oninput = ({ target }) => goTo(target.valueAsNumber);
  return h(
    "div.bar",
    {},
    h("div.what", {}, what, name),
    h(
      "div.row",
      {},
      button("Previous stop", "Run backwards to a breakpoint", () => move("reverse"), true),
      button("Line back", "The line that ran before (B)", () => stepLine(-1), step === 0),
      h("input", {
        type: "range",
        "aria-label": "Line of the call",
        max: last,
        value: step,
        oninput,
      }),
      button("Line on", "The line that runs next (N)", () => stepLine(1), step === last),
      h("button.primary", { onclick: () => move("continue"), disabled: !stop }, "Continue"),
    ),
    close,
  );
}

function draw() {
  panel.hidden = !view;
  if (!view) return;
  const [place, text] = shown(view);
  const toggle = (/** @type {number} */ line) => toggleBreakpoint(line).catch(decline);
  const remark = view.remark ?? view.stop?.remark;
  render(
    panel,
    bar(view),
    h(
      "div.body",
      {},
      listing(view.trace, view.step, [place, text], marked.lines, toggle),
      h(
        "div.side",
        {},
        view.stop && h("p.stopped", {}, `Stopped at tick ${view.stop.tick}`),
        remark && h("p.dim", {}, prose(remark)),
        view.trace?.failure && diagnostic(view.trace.failure),
        view.trace ? side(view.trace, view.step) : empty("Click a line's number for a breakpoint."),
      ),
    ),
  );
}

/** @param {View | null} next */
async function show(next) {
  const isAnother = next?.trace !== view?.trace || !next?.trace;
  view = next;
  turn++;
  if (!next) return draw();
  const [place, text] = shown(next);
  const file = `${place.pack}/${place.file}`;
  const isKnown = marked.file === file && marked.text === text;
  if (!isKnown) marked = { file, text, lines: [] };
  draw();
  panel.querySelector(".current")?.scrollIntoView({ block: isAnother ? "center" : "nearest" });
  if (isKnown && !isAnother) return;
  const own = marked;
  const lines = await ask("marked", { file: place, text }).catch(() => own.lines);
  own.lines = lines;
  draw();
}

/**
 * @param {Place} place
 * @param {string} [remark]
 */
export async function showSource(place, remark) {
  const asked = ++turn;
  const text = await ask("source", { file: place, of_stop: false }).catch(decline);
  if (text === undefined || asked !== turn) return;
  show({ traces: [], trace: null, step: 0, source: [place, text], remark });
}

/**
 * Shows a bonus's call that ran a line, at that line; or else only the source.
 * @param {Trace[]} traces
 * @param {string | null} bonus
 * @param {Place} place
 */
export function showLine(traces, bonus, place) {
  const line = place.line ?? 0;
  for (const trace of traces.filter((it) => it.bonus === bonus)) {
    const lines = trace.steps.map(({ run, line }) => {
      const [{ pack, file }] = trace.files[trace.runs[run].file];
      return pack === place.pack && file === place.file ? line : Number.NaN;
    });
    let step = lines.lastIndexOf(line);
    // A modifier's line may lie inside the statement that returns it.
    if (step < 0 && trace.key === "stats") step = lines.findLastIndex((it) => it < line);
    if (step >= 0) return show({ traces, trace, step });
  }
  return showSource(place, "This line did not run just then, so it has no values.");
}

/**
 * @param {Trace[]} traces
 * @param {Trace} trace It is shown where it fails, or else where it begins.
 */
export function showTrace(traces, trace) {
  show({ traces, trace, step: trace.failure ? trace.steps.length - 1 : 0 });
}

export function isCodeShown() {
  return view !== null && !view.stop;
}

/** @param {HTMLElement} link A place that was clicked, anywhere in the page. */
async function open(link) {
  const place = parsePlace(link.dataset.at ?? "");
  if (!place) return;
  const isFailure = link.closest(".diagnostic.error") && !link.closest("#code");
  const found = isFailure ? await call("handlers", { failure: place }).catch(() => null) : null;
  if (found?.traces.length) showTrace(found.traces, found.traces[0]);
  else showSource(place);
}

export function startCode() {
  addEventListener("click", ({ target }) => {
    if (target instanceof HTMLElement && target.matches("[data-at]")) open(target);
  });
  new ResizeObserver(() => {
    panel.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }).observe(panel);
  let battle = store.setup?.battle;
  on("setup", () => {
    // Its call is of a battle that is no more.
    if (battle !== store.setup?.battle && view?.trace && !view.stop) show(null);
    battle = store.setup?.battle;
  });
  followDebugger((stop, trace) => {
    if (stop && trace) show({ traces: [trace], trace, step: stop.step, stop });
    else if (view?.stop) show({ ...view, stop: undefined });
  });
}
