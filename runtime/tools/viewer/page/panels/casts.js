// The meters and the cast buttons of a unit or a house.

import { call } from "../api.js";
import { h } from "../dom.js";
import { figure, meter, meterColour } from "../format.js";
import { onMap, order } from "../orders.js";
import { pickTool, store, takes, ticksPerSecond } from "../store.js";
import { toast } from "../toasts.js";

/** @typedef {{ name: string, value: number, max: number, regen: number }} Meter */
/** @typedef {{ unit: number } | { house: number }} Caster */

/**
 * @typedef {object} Cast
 * @property {string} name
 * @property {string} summary
 * @property {"none" | "unit" | "ally" | "enemy" | "point"} target
 * @property {number | null} range
 * @property {number} cooldown
 * @property {number} ready_in
 * @property {number} time
 * @property {number | null} done_in
 * @property {[string, number][]} cost
 * @property {boolean | null} autocast
 * @property {string | null} refusal
 */

const AIMS = { unit: "a unit", ally: "an ally", enemy: "an enemy", point: "a place" };

/** @param {number} ticks */
export function inSeconds(ticks) {
  return `${(ticks / ticksPerSecond()).toFixed(1)} s`;
}

/** @param {string} name Such as `pack.storm_bolt`. */
function title(name) {
  const words = name.slice(name.indexOf(".") + 1).replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/**
 * At once, or if it is aimed with the next click on the field.
 * @type {(caster: Caster, cast: Cast) => void}
 */
function use(caster, cast) {
  const { name, target: aim, range } = cast;
  if (cast.refusal) return toast({ kind: "declined", title: cast.refusal });
  if (aim === "none") return void order("cast", { ...caster, name });
  pickTool({
    hint: `Click ${AIMS[aim]} for ${title(name)}`,
    range,
    use(x, y, target) {
      if (aim === "point") order("cast", { ...caster, name, to: onMap(x, y) });
      else if (target === undefined) use(caster, cast);
      else order("cast", { ...caster, name, target });
    },
  });
}

/** @param {number} place Among the selected unit's casts, from 0. */
export async function useCastOfSelected(place) {
  const unit = store.selected;
  if (unit === null) return;
  const cast = (await call("unit", { id: unit }).catch(() => null))?.casts[place];
  if (cast) use({ unit }, cast);
}

/** @param {Meter[]} meters */
export function meterBars(meters) {
  return meters.map(({ name, value, max, regen }) => {
    const rate = regen !== 0 && ` · ${regen > 0 ? "+" : ""}${figure(regen)} a second`;
    const text = h("span", {}, `${figure(Math.floor(value))} / ${figure(max)}`, rate);
    return h(
      "div.gauge",
      { "data-key": name, style: `--house: ${meterColour(name)}` },
      h("div.spread", {}, h("span.dim", {}, title(name)), text),
      meter(value / max, "own"),
    );
  });
}

/** @type {(caster: Caster, cast: Cast, place: number) => Element} */
function castRow(caster, cast, place) {
  const { name, summary, range, cooldown, ready_in, time, done_in, cost, autocast } = cast;
  const button = h(
    "button",
    { title: cast.refusal ?? summary, disabled: !takes("cast"), onclick: () => use(caster, cast) },
    "unit" in caster && place < 9 && h("kbd", { "aria-hidden": "true" }, place + 1),
    title(name),
  );
  const terms = [
    ...cost.map(([what, amount]) => `${figure(amount)} ${what.replaceAll("_", " ")}`),
    range !== null && `range ${figure(range)}`,
    time > 0 && `takes ${inSeconds(time)}`,
    cooldown > 0 && `cooldown ${inSeconds(cooldown)}`,
  ];
  let [wait, share] = ["", 0];
  if (done_in !== null) [wait, share] = [`casting, ${inSeconds(done_in)}`, done_in / time];
  else if (ready_in > 0) [wait, share] = [`ready in ${inSeconds(ready_in)}`, ready_in / cooldown];
  const toggle = () => order("autocast", { ...caster, name, on: !autocast });
  const auto = { "aria-pressed": String(autocast), "aria-label": `Autocast ${title(name)}` };
  return h(
    cast.refusal ? "div.cast.unready" : "div.cast",
    { "data-key": name },
    h(
      "div.row",
      {},
      button,
      h("span.dim", {}, wait || terms.filter(Boolean).join(" · ")),
      autocast !== null && takes("autocast") && h("button", { ...auto, onclick: toggle }, "Auto"),
    ),
    meter(share, "wait"),
  );
}

/** @type {(caster: Caster, casts: Cast[]) => Element[]} */
export function castButtons(caster, casts) {
  return casts.map((cast, place) => castRow(caster, cast, place));
}
