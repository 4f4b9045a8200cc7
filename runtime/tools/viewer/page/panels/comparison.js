// "Replay with my edit": one battle under the old and the new code, side by side.

import { act, call, problemsOf, settled } from "../api.js";
import { comparisonChart } from "../chart.js";
import { byId, h, render } from "../dom.js";
import { clock, colours, diagnostic, figure, meter, prose, signed } from "../format.js";
import { on, select, store } from "../store.js";
import { showTab } from "../tabs.js";

/** @import { Child } from "../dom.js" */
/** @import { Sample } from "../types.js" */

/** @typedef {{ house: string, name: string, type: string, figures: number[] }} Tally */
/** @typedef {{ outcome: string, ticks: number, houses: string[], tallies: Tally[], samples: Sample[], remarks: string[] }} Side */
/** @typedef {{ tick: number, unit: number | null, differences: [string, string, string][], more: number }} Parting */
/** @typedef {{ changes: string[], terms: string[], parting: Parting | null, sides: [Side, Side] }} Report */

const POLL_MS = 150;
const COLUMNS = ["Survivors", "Kills", "Damage", "Promotions"];
const BASELINES = { previous: "before my last edit", first: "as first loaded" };

const dialog = byId("comparison", HTMLDialogElement);

/** Counts comparisons, so that an older one stops asking. */
let round = 0;
/** What the comparison on show was asked with, and of which version of the code. */
let shown = { against: "previous", version: -1 };
/** Of the houses of both sides, which a changed scenario may make differ. */
let palette = /** @type {Map<string, string>} */ (new Map());

/** @param {string} house */
function tint(house) {
  return `--house: ${palette.get(house)}`;
}

/** @param {string} [against] A key of BASELINES. */
export async function compare(against = "previous") {
  const mine = ++round;
  shown = { against, version: store.setup?.version ?? -1 };
  const waiting = h("p.dim", {}, "Fighting both battles…");
  show(against, waiting, meter(0, "xp"));
  if (!dialog.open) dialog.showModal();
  try {
    // After whatever was asked for before: a changed value, or the end of the last comparison.
    await settled();
    await call("compare", { against });
    while (mine === round && dialog.open) {
      /** @type {{ progress: number, report: Report | null }} */
      const { progress, report } = await call("comparison");
      if (mine !== round) return;
      if (report) return show(against, ...describe(report, against));
      show(against, waiting.cloneNode(true), meter(progress, "xp"));
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  } catch (error) {
    if (mine === round) show(against, problemsOf(error).map(diagnostic));
  }
}

/** @type {(against: string, ...content: (Child | Child[])[]) => void} */
function show(against, ...content) {
  const options = Object.entries(BASELINES).map(([value, text]) =>
    h("option", { value, selected: value === against }, text),
  );
  /** @param {{ target: HTMLSelectElement }} event */
  const onchange = ({ target }) => compare(target.value);
  const choice = h("label.dim", {}, "Against the code ", h("select", { onchange }, options));
  const close = h("button.close", { "aria-label": "Close", onclick: () => dialog.close() }, "×");
  const title = h("h2", {}, "Replay with my edit");
  render(dialog, h("div.spread", {}, title, h("div.row", {}, choice, close)), ...content);
}

/**
 * @param {Report} report
 * @param {string} against
 */
function describe({ changes, terms, parting, sides: [old, fresh] }, against) {
  const names = [...new Set([...fresh.houses, ...old.houses])];
  palette = new Map(colours(names).map((colour, house) => [names[house], colour]));
  const houses = names.map((name) => h("b.house", { style: tint(name) }, name));
  const lines = [old, fresh].map(({ samples, houses }) => ({
    samples,
    colours: houses.map((name) => palette.get(name) ?? ""),
  }));
  const key = h("span.dim", {}, "dashed: old, solid: new");
  return [
    h("p.edit", {}, prose(`The edit: ${changes.join("; ") || "none that counts here"}.`)),
    h("p.dim", {}, prose(terms.join(" "))),
    parting
      ? partingCard(parting, against)
      : h("div.card", {}, h("h3", {}, "The battles never differ.")),
    h("div.sides", {}, verdict("Old", old), verdict("New", fresh)),
    h("div.spread", {}, h("h4", {}, "Army value over time"), h("div.row", {}, houses, key)),
    comparisonChart(lines, parting?.tick),
    h(
      "div.sides",
      {},
      tallyTable("Old", old.tallies),
      tallyTable("New", fresh.tallies, old.tallies),
    ),
  ];
}

/**
 * @param {Parting} parting
 * @param {string} against
 */
function partingCard({ tick, unit, differences, more }, against) {
  const onclick = () => {
    dialog.close();
    act("watch", { against, tick });
    select(unit);
    showTab("unit");
  };
  const title = h("h3", {}, `They first differ at ${clock(tick)}, tick ${tick}`);
  return h(
    "div.card.parting",
    {},
    h("div.spread", {}, title, h("button.link", { onclick }, "Watch the new battle from there")),
    differences.map(([what, old, fresh]) => h("p", {}, `${what}: ${old} → `, h("b", {}, fresh))),
    more > 0 && h("p.dim", {}, `And ${figure(more)} more at that tick.`),
  );
}

/**
 * @param {string} title
 * @param {Side} side
 */
function verdict(title, { outcome, ticks, houses, tallies, remarks }) {
  const survivors = houses.map((house) => {
    const own = tallies.filter((tally) => tally.house === house);
    const left = own.reduce((sum, { figures }) => sum + figures[0], 0);
    return h("span.house", { style: tint(house) }, `${house} ${figure(left)}`);
  });
  return h(
    "div.card",
    {},
    h("h4", {}, title),
    h("h2", {}, outcome, h("span.dim", {}, ` after ${clock(ticks)}`)),
    h("p.row.dim", {}, "Survivors:", survivors),
    remarks.map((remark) => h("p.bad", {}, prose(remark))),
  );
}

/**
 * @param {string} title
 * @param {Tally[]} tallies
 * @param {Tally[]} [baseline] With the same rows, to show each change from.
 */
function tallyTable(title, tallies, baseline = tallies) {
  const rows = tallies.map(({ house, name, figures }, row) => {
    const cells = figures.map((value, column) => {
      const change = value - baseline[row].figures[column];
      const note = change !== 0 && h(change > 0 ? "small.good" : "small.bad", {}, signed(change));
      return h(value || change ? "td" : "td.dim", {}, note, figure(value));
    });
    return h("tr", {}, h("td.house", { style: tint(house) }, name), cells);
  });
  const heads = [`${title}, by type`, ...COLUMNS].map((text) => h("th", {}, text));
  return h("div.card", {}, h("table", {}, h("tr", {}, heads), rows));
}

export function startComparison() {
  dialog.onclose = () => dialog.open || act("compare");
  on(
    "setup",
    () => dialog.open && store.setup?.version !== shown.version && compare(shown.against),
  );
  byId("replay").onclick = () => compare();
}
