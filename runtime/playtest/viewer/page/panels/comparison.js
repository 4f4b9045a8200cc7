// "Replay with my edit": one battle under the old and the new code, side by side.

import { call, problemsOf } from "../api.js";
import { comparisonChart } from "../chart.js";
import { byId, h, render } from "../dom.js";
import { clock, diagnostic, figure, meter, prose, signed, tint } from "../format.js";
import { select, store } from "../store.js";
import { seek } from "../timeline.js";

/** @import { Child } from "../dom.js" */
/** @import { Sample } from "../types.js" */

/** @typedef {{ house: number, name: string, type: string, figures: number[] }} Tally */
/** @typedef {{ outcome: string, ticks: number, tallies: Tally[], samples: Sample[], remarks: string[] }} Side */
/** @typedef {{ tick: number, unit: number | null, differences: [string, string, string][] }} Parting */
/** @typedef {{ changes: string[], inputs: number, parting: Parting | null, sides: [Side, Side] }} Report */

const POLL_MS = 150;
const COLUMNS = ["Survivors", "Kills", "Damage", "Promotions"];
const BASELINES = { previous: "before my last edit", first: "as first loaded" };

const dialog = byId("comparison", HTMLDialogElement);

/** Counts comparisons, so that an older one stops asking. */
let round = 0;

/** @param {string} [against] A key of BASELINES. */
export async function compare(against = "previous") {
  const mine = ++round;
  const waiting = h("p.dim", {}, "Fighting both battles…");
  show(against, waiting, meter(0, "xp"));
  if (!dialog.open) dialog.showModal();
  try {
    await call("compare", { against });
    while (mine === round && dialog.open) {
      /** @type {{ progress: number, report: Report | null }} */
      const { progress, report } = await call("comparison");
      if (mine !== round) return;
      if (report) return show(against, ...describe(report));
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

/** @param {Report} report */
function describe({ changes, inputs, parting, sides: [old, fresh] }) {
  const same = `Same scenario and seed, and ${inputs} recorded ${inputs === 1 ? "input" : "inputs"}.`;
  const houses = (store.setup?.houses ?? []).map(({ name }, house) =>
    h("b.house", { style: tint(house) }, name),
  );
  const key = h("span.dim", {}, "dashed: old, solid: new");
  return [
    h("p.dim", {}, prose(`${same} What differs: ${changes.join(", ")}.`)),
    parting ? partingCard(parting) : h("div.card", {}, h("h3", {}, "The battles never differ.")),
    h("div.sides", {}, side("Old", old), side("New", fresh, old)),
    h("div.spread", {}, h("h4", {}, "Army value over time"), h("div.row", {}, houses, key)),
    comparisonChart(old.samples, fresh.samples, parting?.tick),
  ];
}

/** @param {Parting} parting */
function partingCard({ tick, unit, differences }) {
  const onclick = () => {
    dialog.close();
    seek(tick);
    select(unit);
  };
  const title = h("h3", {}, `They first differ at ${clock(tick)}, tick ${tick}`);
  return h(
    "div.card.parting",
    {},
    h("div.spread", {}, title, h("button.link", { onclick }, "Go to that moment")),
    differences.map(([what, old, fresh]) => h("p", {}, `${what}: ${old} → `, h("b", {}, fresh))),
  );
}

/**
 * @param {string} title
 * @param {Side} side
 * @param {Side} [baseline] With the same rows, to show each change from.
 */
function side(title, { outcome, ticks, tallies, remarks }, baseline) {
  const rows = tallies.map(({ house, name, figures }, row) => {
    const cells = figures.map((value, column) => {
      const change = value - (baseline?.tallies[row].figures[column] ?? value);
      const note = change !== 0 && h(change > 0 ? "small.good" : "small.bad", {}, signed(change));
      return h(value || change ? "td" : "td.dim", {}, figure(value), note);
    });
    return h("tr", {}, h("td.house", { style: tint(house) }, name), cells);
  });
  const heads = ["Type", ...COLUMNS].map((text) => h("th", {}, text));
  return h(
    "div.card",
    {},
    h("h4", {}, title),
    h("h2", {}, outcome, h("span.dim", {}, ` after ${clock(ticks)}`)),
    remarks.map((remark) => h("p.bad", {}, prose(remark))),
    h("table", {}, h("tr", {}, heads), rows),
  );
}

export function startComparison() {
  byId("replay").onclick = () => compare();
}
