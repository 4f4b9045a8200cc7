// A script's lines, with what each did in one call, and the values at one step of that call.

import { h } from "../dom.js";
import { empty } from "../format.js";

/** @import { Place, Trace } from "./types.js" */

/** A longer file is shown only so far to each side of the current line. */
const MOST_LINES = 600;
const MOST_VALUES_A_LINE = 6;

/** @param {Trace} trace */
export function title({ bonus, key, holder_name }) {
  return `${bonus} ${key}${holder_name && ` of ${holder_name}`}`;
}

/**
 * For each line of a file that ran: the last step on it before `now`, or else its first.
 * @param {Trace} trace
 * @param {number} now
 * @param {Place} place
 */
function stepsByLine({ files, runs, steps }, now, { pack, file }) {
  const own = files.findIndex(([it]) => it.pack === pack && it.file === file);
  /** @type {Map<number, { step: number, next?: number, times: number }>} */
  const lines = new Map();
  /** The entry of each run's last step, until the next step of that run is found. */
  const open = new Map();
  steps.forEach(({ run, line }, step) => {
    if (runs[run].file !== own) return;
    const last = open.get(run);
    // The end of a function, or a failure, may follow on the same line.
    if (last?.step === step - 1 && steps[step - 1].line === line && steps[step + 1]?.run !== run) {
      last.next = step;
      return;
    }
    if (last) last.next ??= step;
    const known = lines.get(line);
    const entry = { step, times: (known?.times ?? 0) + 1 };
    if (!known || step <= now) lines.set(line, entry);
    else known.times++;
    open.set(run, entry);
  });
  return lines;
}

/**
 * What a line changed, the commands that it gave, and then the other values that it names.
 * @param {Trace} trace
 * @param {string} code
 * @param {{ step: number, next?: number }} ran
 */
function effects({ values, steps, commands }, code, { step, next = step }) {
  const before = new Map(values[step]);
  const words = new Set(code.replace(/--.*/, "").match(/[A-Za-z_][\w.]*/g));
  const after = values[next] ?? [];
  const changed = after.filter(([name, value]) => before.get(name) !== value);
  const named = [...before].filter(
    ([name]) => name !== "self" && words.has(name) && !changed.some(([it]) => it === name),
  );
  const end = next === step ? steps[step + 1]?.commands : steps[next].commands;
  return [
    ...changed.map(([name, value]) => {
      const old = before.has(name) ? `${before.get(name)} → ` : "";
      return h("b", {}, `${name} = ${old}${value}`);
    }),
    ...commands.slice(steps[step].commands, end).map((it) => h("b", {}, it)),
    ...named.map(([name, value]) => h("span", {}, `${name} = ${value}`)),
  ].slice(0, MOST_VALUES_A_LINE);
}

/**
 * @param {Trace | null} trace
 * @param {number} now
 * @param {[Place, string]} source With the line that is current.
 * @param {number[]} breakpoints
 * @param {(line: number) => void} toggle
 */
export function listing(trace, now, [place, text], breakpoints, toggle) {
  const lines = trace ? stepsByLine(trace, now, place) : new Map();
  const landings = trace?.landings[trace.runs[trace.steps[now].run].file];
  const first = Math.max(0, (place.line ?? 0) - MOST_LINES);
  const all = text.replace(/\n$/, "").split("\n");
  const rows = all.slice(first, first + 2 * MOST_LINES).map((code, index) => {
    const number = first + index + 1;
    const ran = lines.get(number);
    const kinds = [
      trace && !lines.has(landings?.[number]) && "idle",
      ran && (ran.step < now ? "ran" : "ahead"),
      number === place.line && "current",
      number === place.line && trace?.failure && now === trace.steps.length - 1 && "fails",
    ];
    const gutter = {
      "aria-label": `Breakpoint on line ${number}`,
      "aria-pressed": String(breakpoints.includes(number)),
      onclick: () => toggle(number),
    };
    return h(
      ["div.line", ...kinds.filter(Boolean)].join("."),
      {},
      h("button", gutter, number),
      h("code", {}, code),
      trace &&
        ran &&
        h(
          "span.values",
          {},
          ran.times > 1 && h("i", {}, `${ran.times}×`),
          effects(trace, code, ran),
        ),
    );
  });
  return h("div.listing", {}, rows);
}

/**
 * @param {Trace} trace
 * @param {number} step
 */
export function side({ values, steps, commands, is_cut }, step) {
  const known = values[step]?.filter(([name]) => name !== "self");
  const rows = known?.map(([name, value]) => h("tr", {}, h("td", {}, name), h("td", {}, value)));
  const queued = commands.slice(0, steps[step].commands);
  return h(
    "div",
    {},
    h("h4", {}, "Before this line"),
    rows ? h("table", {}, rows) : empty("Values this far into a long call are shown in an editor."),
    queued.length > 0 && h("h4", {}, "Commands so far"),
    queued.map((it) => h("pre", {}, it)),
    is_cut && empty("This call is long, and only its beginning can be stepped through."),
  );
}
