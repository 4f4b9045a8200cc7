// The selected unit: its XP, its bonuses with their live state, and each stat from base to final.
// With none selected, the veterans on the field, the houses and the rules.

import { call } from "../api.js";
import { byId, h, render } from "../dom.js";
import { camera, inView } from "../field/camera.js";
import { scene } from "../field/scene.js";
import { body, hasTurret, isUpright, turret } from "../field/shapes.js";
import { showRange } from "../field.js";
import {
  chevrons,
  empty,
  exact,
  figure,
  houseColour,
  meter,
  place,
  prose,
  showMore,
  signed,
  tint,
  unitLink,
} from "../format.js";
import { give, order, unitOrders } from "../orders.js";
import { announce, select, store, takes } from "../store.js";
import { keepFresh, showTab } from "../tabs.js";
import { castButtons, inSeconds, meterBars } from "./casts.js";
import { tuneBonus } from "./tune.js";

/** @import { Mention } from "../types.js" */

/** @import { Cast, Meter } from "./casts.js" */

/**
 * @typedef {object} Bonus
 * @property {string} name
 * @property {string | null} summary
 * @property {string | null} granted_at
 * @property {[number, number] | null} stacks How many it has, and can have.
 * @property {Mention | string | null} source The unit or house that lent it.
 * @property {number | null} ends_in
 * @property {string[]} tags
 * @property {string[][]} params
 * @property {string[][]} state
 * @property {[string, number][]} timers
 */

/** @typedef {{ house: number, meters: Meter[], casts: Cast[], bonuses: Bonus[] }} House */
/** @typedef {{ bonus: string, location: string | null, base: number | null, add: number, percent: number, scale: number }} Modifier */
/** @typedef {{ stat: string, weapon: string | null, through: string | null, base: number, value: number, modifiers: Modifier[] }} Stat */

/**
 * @typedef {object} Unit
 * @property {Mention} who
 * @property {string} type
 * @property {number} hp
 * @property {number} max_hp
 * @property {number} xp
 * @property {number} rank
 * @property {number} ranks How many its type can earn.
 * @property {{ xp: number, from: number, to: number, next: string } | null} progress
 * @property {string[]} facts
 * @property {[string, Mention][]} related
 * @property {Meter[]} meters
 * @property {Cast[]} casts
 * @property {Bonus[]} bonuses
 * @property {Stat[]} stats
 */

/** @typedef {{ who: Mention, rank: number }} Veteran */

/** What each stat is counted in. These are the standard ones. */
const measures = new Map([
  ["speed", "cells/s"],
  ["sight", "cells"],
  ["range", "cells"],
  ["firepower", "%"],
  ["fire_rate", "%"],
  ["reload_rate", "%"],
  ["vulnerability", "%"],
]);
const INVITATION = "Click a unit to see its bonuses, and where each of its figures comes from.";

let veteransListed = 14;

/**
 * Says what stats are counted in, as in `{ fuel: "litres" }`.
 * @param {Record<string, string>} added
 */
export function addMeasures(added) {
  for (const [stat, measure] of Object.entries(added)) measures.set(stat, measure);
}

/** @param {number} id */
function visit(id) {
  const { x, y } = scene.figures.get(id) ?? camera;
  if (!inView(x, y, -1)) Object.assign(camera, { x, y, following: false });
  select(id);
  showTab("unit");
}

export async function selectNextVeteran() {
  /** @type {Veteran[]} */
  const veterans = await call("veterans").catch(() => []);
  const ids = veterans.map(({ who }) => who.id);
  if (ids.length > 0) visit(ids[(ids.indexOf(store.selected ?? -1) + 1) % ids.length]);
}

/** @param {House} house */
function houseCard({ house, meters, casts, bonuses }) {
  const name = h("span.house", { style: tint(house) }, store.setup?.houses[house]?.name);
  const parts = [...meterBars(meters), ...castButtons({ house }, casts), ...bonuses.map(bonusCard)];
  return h("div.of-house", { "data-key": house }, h("h4", {}, name), parts);
}

/** @type {(veterans: Veteran[], houses: House[], rules: Bonus[]) => (Element | false)[]} */
function overview(veterans, houses, rules) {
  const rows = veterans.slice(0, veteransListed).map(({ who: { id, label, house }, rank }) => {
    const name = h("button.link", { style: tint(house), onclick: () => visit(id) }, label);
    return h("tr", { "data-key": id }, h("td", {}, name), h("td", {}, rank > 0 && chevrons(rank)));
  });
  const more =
    veterans.length > rows.length &&
    showMore(`The first ${rows.length} of ${figure(veterans.length)}.`, () => {
      veteransListed *= 4;
      announce("stale");
    });
  return [
    empty(
      store.selected === null ? INVITATION : `Unit #${store.selected} is not on the field now.`,
    ),
    rows.length > 0 && h("div.veterans", {}, h("h4", {}, "Veterans"), h("table", {}, rows), more),
    ...houses.map(houseCard),
    rules.length > 0 && h("div", {}, h("h4", {}, "Rules"), rules.map(bonusCard)),
  ];
}

/** @param {Unit} unit */
function heading({ who, type, rank }) {
  const { name, faction } = store.setup?.houses[who.house] ?? {};
  const house = h("span.house", { style: tint(who.house) }, name);
  const about = h(
    "p.dim",
    {},
    house,
    faction && faction !== name && ` · ${faction}`,
    " · ",
    h("code", {}, type),
  );
  const outfit = store.setup?.types.find(({ id }) => id === type)?.outfit;
  const picture = h("canvas", { id: "portrait", width: 104, height: 104 });
  return h(
    "div.portrait",
    {},
    picture,
    h("div", {}, h("h2", {}, who.label), about, outfit && h("p.dim", {}, outfit)),
    chevrons(rank),
  );
}

/** @param {Unit} unit */
function paintPortrait(unit) {
  const pen = byId("portrait", HTMLCanvasElement).getContext("2d");
  const type = store.setup?.types.find(({ id }) => id === unit.type);
  if (!pen || !type) return;
  pen.reset();
  pen.translate(52, 52);
  pen.scale(34, 34);
  if (!isUpright(type)) pen.rotate(-Math.PI / 4);
  body(pen, houseColour(unit.who.house), type);
  if (hasTurret(type)) turret(pen, houseColour(unit.who.house), type);
}

/** @param {Unit} unit */
function gauges({ hp, max_hp, xp, rank, ranks, progress }) {
  /** @type {(kind: string, label: string, text: string, share: number) => Element} */
  const gauge = (kind, label, text, share) =>
    h("div.gauge", {}, h("div.spread", {}, h("span.dim", {}, label), text), meter(share, kind));
  let [toGo, share] = [
    ranks > 0 && rank >= ranks ? "top rank" : "no promotion ahead",
    Math.sign(rank),
  ];
  if (progress) {
    toGo = `${figure(Math.max(0, progress.to - progress.xp))} to ${progress.next}`;
    share = (progress.xp - progress.from) / Math.max(1, progress.to - progress.from);
  }
  return [
    max_hp > 0 && gauge("health", "Health", `${figure(hp)} / ${figure(max_hp)}`, hp / max_hp),
    gauge("xp", "Experience", `${figure(progress?.xp ?? xp)} XP · ${toGo}`, share),
  ];
}

/** @param {Unit} unit */
function controls({ who: { id: unit }, hp, max_hp, rank, ranks }) {
  /** @type {(label: string, key: string, value: number, min: number, max?: number) => Element | false} */
  const setter = (label, key, value, min, max) => {
    if (!takes(`set_${key}`)) return false;
    /** @param {{ target: HTMLInputElement }} event */
    const onchange = ({ target }) => {
      if (target.value !== "") order(`set_${key}`, { unit, [key]: target.valueAsNumber });
      target.blur();
    };
    const input = h("input", { type: "number", "data-moving": true, value, min, max, onchange });
    return h("label", {}, label, input);
  };
  const buttons = unitOrders().map((it) => h("button", { onclick: () => give(it) }, it.label));
  const setters = [
    setter("Set rank", "rank", rank, 0, ranks || undefined),
    setter("Set health", "hp", hp, 1, max_hp),
  ];
  return [
    buttons.length > 0 && h("div.row.orders", {}, buttons),
    setters.some(Boolean) && h("div.row.orders", { "data-key": unit }, setters),
  ];
}

/** @param {Bonus} bonus */
function terms({ stacks, source, ends_in, tags }) {
  const chips = [
    stacks && h("span", {}, `${stacks[0]} of ${stacks[1]} stacks`),
    source && h("span", {}, "from ", typeof source === "string" ? source : unitLink(source)),
    ends_in !== null && h("span", {}, `${inSeconds(ends_in)} left`),
    ...tags.map((tag) => h("span", {}, tag)),
  ];
  return chips.some(Boolean) && h("div.chips", {}, chips);
}

/** @param {Bonus} bonus */
function bonusCard(bonus) {
  const { name, summary, granted_at, params, state, timers } = bonus;
  /** @type {(kind: string, entries: string[][]) => Element | false} */
  const pairs = (kind, entries) =>
    entries.length > 0 &&
    h(
      `div.pairs.dim.${kind}`,
      {},
      entries.map(([key, value]) =>
        h("span", {}, `${key} `, h("b", {}, value.replace(/(\.\d{4})\d{6,}/g, "$1…"))),
      ),
    );
  const due = timers.map(([timer, ticks]) => [timer, `in ${inSeconds(ticks)}`]);
  const title = h("button.link", { title: "Tune it", onclick: () => tuneBonus(name) }, name);
  return h(
    "div.card.bonus",
    { "data-key": name },
    h("div.spread", {}, title, place(granted_at)),
    summary && h("p", {}, prose(summary)),
    terms(bonus),
    pairs(
      "params",
      params.map(([key, value]) => [`${key} =`, value]),
    ),
    pairs("live", [...state.map(([key, value]) => [`state.${key} =`, value]), ...due]),
  );
}

/** @type {(modifier: Modifier, stat: string | null) => Element} */
function modifierRow({ bonus, location, base, add, percent, scale }, stat) {
  const parts = [
    base !== null && `base ${exact(base)}`,
    add !== 0 && signed(add),
    percent !== 0 && `${signed(percent)}%`,
    scale !== 1 && `×${exact(scale)}`,
  ];
  const effect = parts.filter(Boolean).join(", ") || "no change";
  const source = h("td.dim", { colspan: 2 }, bonus, " ", place(location));
  return h("tr.steps", {}, source, h("td.dim", {}, stat && `${stat} `, effect));
}

/** @param {Stat[]} stats */
function statTable(stats) {
  /** @type {(text: string | null | undefined, joint: string) => Element | false} */
  const aside = (text, joint) => Boolean(text) && h("span.dim", {}, `${joint}${text}`);
  const changed = stats.filter(({ modifiers }) => modifiers.length > 0);
  const plain = stats.filter(({ modifiers, value }) => modifiers.length === 0 && value !== 0);
  const rows = [...changed, ...plain].flatMap(
    ({ stat, weapon, through, base, value, modifiers }) => [
      h(
        "tr.stat",
        {},
        h("td", {}, stat, aside(measures.get(stat), ", "), aside(weapon, " · ")),
        h("td.dim", {}, figure(base)),
        h(value === base ? "td" : "td.total.house", {}, figure(value)),
      ),
      ...modifiers.map((modifier) => modifierRow(modifier, through)),
    ],
  );
  const heads = [h("th", {}, h("h4", {}, "Stats")), h("th", {}, "Base"), h("th", {}, "Final")];
  return h("table", { style: "--house: var(--gold)" }, h("tr", {}, heads), rows);
}

/** @param {Unit} unit */
function details(unit) {
  const facts = unit.facts.map((fact) => h("span", {}, fact));
  const related = unit.related.map(([how, other]) => h("span", {}, `${how} `, unitLink(other)));
  return [
    heading(unit),
    ...gauges(unit),
    h("div", {}, meterBars(unit.meters), castButtons({ unit: unit.who.id }, unit.casts)),
    ...controls(unit),
    h("div.chips.orders", {}, facts, related),
    h("h4", {}, "Bonuses"),
    h("div", {}, unit.bonuses.length > 0 ? unit.bonuses.map(bonusCard) : h("p.dim", {}, "None.")),
    statTable(unit.stats),
  ];
}

async function refresh() {
  const id = store.selected;
  /** @type {Unit | null} */
  const unit = id === null ? null : await call("unit", { id });
  const content = unit
    ? details(unit)
    : overview(await call("veterans"), await call("houses"), await call("rules"));
  if (id !== store.selected) return;
  render(byId("unit"), content);
  if (unit) paintPortrait(unit);
  const ranges = unit?.stats.filter(({ stat }) => stat === "range") ?? [];
  showRange(Math.max(0, ...ranges.map(({ value }) => value)));
}

export function startUnit() {
  keepFresh("unit", refresh);
}
