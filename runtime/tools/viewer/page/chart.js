// Army value over time, as lines for the timeline and for a comparison.

import { h } from "./dom.js";
import { clock, figure, houseColours } from "./format.js";
import { ticksPerSecond } from "./store.js";

/** @import { Sample } from "./types.js" */

/**
 * A line for each house.
 * @param {Sample[]} samples
 * @param {(tick: number) => number} x
 * @param {(value: number) => number} y
 * @param {string[]} [colours] By house.
 * @param {string} [classes]
 */
export function series(samples, x, y, colours = houseColours(), classes = "") {
  return (samples.at(-1)?.values ?? []).map((_, house) => {
    const points = samples.map(
      ({ tick, values }) => `${x(tick).toFixed(1)} ${y(values[house] ?? 0).toFixed(1)}`,
    );
    const style = `--house: ${colours[house]}`;
    return h(`path.series${classes}`, { d: `M${points.join("L")}`, style });
  });
}

/** @param {Sample[]} samples */
export function peak(samples) {
  return Math.max(1, ...samples.flatMap(({ values }) => values));
}

/**
 * About `count` round figures from 0 to `most`.
 * @param {number} most
 * @param {number} count
 */
function roundSteps(most, count) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(most / count)));
  const step = power * ([1, 2, 5].find((factor) => factor * power * count >= most) ?? 10);
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, index) => index * step);
}

/**
 * Two battles on one pair of axes, the old one dashed.
 * @param {{ samples: Sample[], colours: string[] }[]} sides The old and the new.
 * @param {number | undefined} parting The tick at which they first differ.
 */
export function comparisonChart(sides, parting) {
  const [old, fresh] = sides.map(({ samples }) => samples);
  const [left, top, right, bottom] = [52, 8, 916, 170];
  const last = Math.max(ticksPerSecond(), old.at(-1)?.tick ?? 0, fresh.at(-1)?.tick ?? 0);
  const most = peak([...old, ...fresh]);
  /** @param {number} tick */
  const x = (tick) => left + (tick / last) * (right - left);
  /** @param {number} value */
  const y = (value) => bottom - (value / most) * (bottom - top);
  return h(
    "svg.chart",
    { viewBox: "0 0 930 190", role: "img", "aria-label": "Army value over time" },
    roundSteps(most, 5).flatMap((value) => [
      h("line", { x1: left, x2: right, y1: y(value), y2: y(value) }),
      h("text", { x: left - 8, y: y(value) + 4, "text-anchor": "end" }, figure(value)),
    ]),
    roundSteps(last / ticksPerSecond(), 10).map((seconds) => {
      const tick = seconds * ticksPerSecond();
      return h("text", { x: x(tick), y: bottom + 16, "text-anchor": "middle" }, clock(tick));
    }),
    parting !== undefined &&
      h("line.parting", { x1: x(parting), x2: x(parting), y1: top, y2: bottom }),
    series(old, x, y, sides[0].colours, ".old"),
    series(fresh, x, y, sides[1].colours),
  );
}
