// Figures, names and messages, shown the same way everywhere.

import { h } from "./dom.js";
import { select, store, ticksPerSecond } from "./store.js";

/** @import { Diagnostic, Mention, Note } from "./types.js" */

const COLOURS = ["#58a6ff", "#ff6b5e", "#f2c14e", "#5fd39a", "#c792ea", "#ff9f5a", "#4fd6e0"];
const NAMED_COLOURS = new Map([
  ["blue", COLOURS[0]],
  ["red", COLOURS[1]],
  ["yellow", COLOURS[2]],
  ["green", COLOURS[3]],
  ["purple", COLOURS[4]],
  ["orange", COLOURS[5]],
]);

/**
 * A house that is named for a colour gets it, one of the default scenario has the colour that it
 * has there, and the others share what is left.
 * @param {string[]} names
 * @param {string[]} [usual]
 * @returns {string[]}
 */
export function colours(names, usual = store.setup?.usual_houses ?? []) {
  const named = names.map((name) => NAMED_COLOURS.get(name));
  const habits = usual.length > 0 ? colours(usual, []) : [];
  const fixed = names.map((name, house) => {
    const habit = habits[usual.indexOf(name)];
    return named[house] ?? (named.includes(habit) ? undefined : habit);
  });
  const free = COLOURS.filter((colour) => !fixed.includes(colour));
  const spare = free.length > 0 ? free : COLOURS;
  let taken = 0;
  return fixed.map((colour) => colour ?? spare[taken++ % spare.length]);
}

/** @type {{ of: unknown, colours: string[] }} */
let palette = { of: undefined, colours: [] };

/** The colours of the houses on the field. */
export function houseColours() {
  const houses = store.setup?.houses ?? [];
  if (palette.of !== houses) {
    palette = { of: houses, colours: colours(houses.map(({ name }) => name)) };
  }
  return palette.colours;
}

/** @param {number} house */
export function houseColour(house) {
  return houseColours()[house];
}

/** @param {number} house */
export function tint(house) {
  return `--house: ${houseColour(house)}`;
}

const figures = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

/** @param {number} value */
export function figure(value) {
  return figures.format(value).replace("-", "−");
}

const exactFigures = new Intl.NumberFormat("en", { maximumFractionDigits: 8 });

/**
 * With all the decimals that it takes to calculate on.
 * @param {number} value
 */
export function exact(value) {
  return exactFigures.format(value).replace("-", "−");
}

/** @param {number} value */
export function signed(value) {
  return (value > 0 ? "+" : "") + exact(value);
}

/** @param {number} tick */
export function clock(tick) {
  const seconds = Math.floor(tick / ticksPerSecond());
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * `pack.some_name` as "some name".
 * @param {string} name
 */
export function spoken(name) {
  return name.slice(name.lastIndexOf(".") + 1).replaceAll("_", " ");
}

/**
 * One in a script opens its source.
 * @param {string | null | undefined} location
 */
export function place(location) {
  const at = location?.match(/(?:^| · )([^·/]+\/.+\.lua(?::\d+)?)$/)?.[1];
  if (at) return h("button.place", { "data-at": at, title: "Show the code" }, location);
  return location ? h("span.place", {}, location) : null;
}

/** @param {number} rank */
export function chevrons(rank) {
  const one = () => h("svg", { viewBox: "0 0 10 8" }, h("path", { d: "M1 6.5l4-4 4 4" }));
  const shown = rank > 5 ? [one(), rank] : Array.from({ length: rank }, one);
  return h("span.chevrons", { title: `Rank ${rank}` }, shown);
}

/**
 * @param {number} share From 0 to 1.
 * @param {string} kind
 */
export function meter(share, kind) {
  const width = Math.min(100, Math.max(0, share * 100)).toFixed(1);
  return h(`div.meter.${kind}`, {}, h("i", { style: `width: ${width}%` }));
}

const METER_COLOURS = ["#5aa9ff", "#c792ea", "#4fd6d6", "#ffa657", "#ff8fd6", "#d7e36b"];

/**
 * Always the same for one name.
 * @param {string} name
 */
export function meterColour(name) {
  const sum = [...name].reduce((sum, letter) => sum + letter.charCodeAt(0), 3);
  return METER_COLOURS[sum % METER_COLOURS.length];
}

/**
 * A unit's name, which selects it.
 * @param {Mention} unit
 */
export function unitLink({ id, label, house }) {
  return h("button.link", { style: tint(house), onclick: () => select(id) }, label);
}

/**
 * A message, with what stands between backticks set as code.
 * @param {string} text
 */
export function prose(text) {
  return text.split("`").map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));
}

/** @param {Diagnostic} problem */
export function diagnostic({ severity, message, pack, file, line, source_line, help }) {
  const path = [pack, file].filter(Boolean).join("/");
  return h(
    `div.diagnostic.${severity}`,
    {},
    h("p", {}, prose(message)),
    place(line ? `${path}:${line}` : path),
    source_line != null && h("pre", {}, h("span.dim", {}, `${line} │ `), source_line.trim()),
    help != null && h("p.help", {}, prose(help)),
  );
}

/**
 * @param {Note} note
 * @param {Node} [corner] What stands beside the title.
 */
export function noteCard({ kind, title, lines = [], problems = [] }, corner) {
  return h(
    `article.note.${kind}`,
    {},
    h("div.spread", {}, h("h3", {}, prose(title)), corner),
    lines.map((line) => h("p", {}, prose(line))),
    problems.map(diagnostic),
  );
}

/** @param {string} text */
export function empty(text) {
  return h("p.empty", {}, prose(text));
}

/**
 * Ends a list that is cut short.
 * @param {string} text How much of it is shown.
 * @param {() => void} onclick
 */
export function showMore(text, onclick) {
  return h("p.empty.more", {}, `${text} `, h("button.link", { onclick }, "Show more"));
}
