// The units as they are drawn: frames arrive a tick apart, and figures glide between them.

import { houseColour, TICKS_A_SECOND } from "../format.js";

/** @import { BattleFrame, Setup, ShotRow, UnitRow, UnitType } from "../types.js" */

/**
 * @typedef {object} Figure
 * @property {number} id
 * @property {UnitType} type
 * @property {string} colour
 * @property {number} x
 * @property {number} y
 * @property {{ x: number, y: number }} from
 * @property {{ x: number, y: number }} to
 * @property {number} heading
 * @property {number} aim
 * @property {number} course The heading it turns toward.
 * @property {number} health From 0 to 1.
 * @property {number} rank
 * @property {boolean} airborne
 * @property {number | null} target
 * @property {number} passengers
 * @property {string[]} statuses
 */

/** A move of more cells than this between frames is a leap, and is not smoothed. */
const LEAP = 4;
const TURN_A_MS = 0.008;

export const scene = {
  /** @type {Map<number, Figure>} */
  figures: new Map(),
  /**
   * Those of the frame before, where a death is looked up.
   * @type {Map<number, Figure>}
   */
  earlier: new Map(),
  /** @type {ShotRow[]} */
  shots: [],
  /** How far the glide to the latest frame has come, from 0 to 1. */
  progress: 1,
  glideMs: 1,
};

/**
 * @param {BattleFrame} frame
 * @param {Setup} setup
 * @param {number} glideMs 0 to put everything in its place at once.
 */
export function stage(frame, setup, glideMs) {
  const colours = setup.houses.map((_, house) => houseColour(house));
  const middle = frame.map.size[0] / 2;
  scene.earlier = scene.figures;
  scene.figures = new Map();
  for (const row of frame.units) {
    scene.figures.set(row[0], figureOf(row, setup, colours, middle, glideMs > 0));
  }
  scene.shots = frame.shots;
  scene.progress = glideMs > 0 ? 0 : 1;
  scene.glideMs = Math.max(glideMs, 1);
  glide(glideMs > 0 ? 0 : 1000);
}

/**
 * @param {UnitRow} row
 * @param {Setup} setup
 * @param {string[]} colours
 * @param {number} middle The x that a new unit faces.
 * @param {boolean} smooth
 * @returns {Figure}
 */
function figureOf(row, setup, colours, middle, smooth) {
  const [id, type, house, x, y, health, rank, airborne, target, passengers, statuses] = row;
  const old = scene.earlier.get(id);
  const moved = old ? Math.hypot(x - old.to.x, y - old.to.y) : 0;
  const inward = x < middle ? 0 : Math.PI;
  const underWay = old && smooth && moved > 0.2 / TICKS_A_SECOND;
  return {
    ...{ id, x, y, health, rank, airborne, target, passengers, statuses },
    type: setup.types[type],
    colour: colours[house],
    from: old && smooth && moved < LEAP ? { x: old.x, y: old.y } : { x, y },
    to: { x, y },
    heading: old?.heading ?? inward,
    aim: old?.aim ?? inward,
    course: underWay ? Math.atan2(y - old.to.y, x - old.to.x) : (old?.course ?? inward),
  };
}

/** @param {number} ms Since the last call. */
export function glide(ms) {
  scene.progress = Math.min(1, scene.progress + ms / scene.glideMs);
  for (const unit of scene.figures.values()) {
    unit.x = unit.from.x + (unit.to.x - unit.from.x) * scene.progress;
    unit.y = unit.from.y + (unit.to.y - unit.from.y) * scene.progress;
    const target = unit.target === null ? undefined : scene.figures.get(unit.target);
    const aim = target ? Math.atan2(target.y - unit.y, target.x - unit.x) : unit.course;
    unit.heading = turn(unit.heading, unit.course, TURN_A_MS * ms);
    unit.aim = turn(unit.aim, aim, 2 * TURN_A_MS * ms);
  }
}

/** @type {(from: number, to: number, most: number) => number} */
function turn(from, to, most) {
  const gap = to - from - Math.round((to - from) / (2 * Math.PI)) * 2 * Math.PI;
  return from + Math.max(-most, Math.min(most, gap));
}

/**
 * The unit nearest to a point, if the point is on it or within `slack` cells of it.
 * @param {{ x: number, y: number }} point
 * @param {number} slack
 */
export function figureAt({ x, y }, slack) {
  let nearest;
  let least = Infinity;
  for (const unit of scene.figures.values()) {
    const distance = Math.hypot(unit.x - x, unit.y - y);
    if (distance < least && distance < unit.type.radius + slack)
      [nearest, least] = [unit, distance];
  }
  return nearest;
}

/** The box around the units, less the structures that have no part in a fight. */
export function occupied() {
  const all = [...scene.figures.values()];
  const targets = new Set(all.map(({ target }) => target));
  const active = all.filter(
    (it) => it.type.kind !== "structure" || it.target || targets.has(it.id),
  );
  if (all.length === 0) return null;
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, y } of active.some((it) => it.target) ? active : all) {
    box.left = Math.min(box.left, x);
    box.right = Math.max(box.right, x);
    box.top = Math.min(box.top, y);
    box.bottom = Math.max(box.bottom, y);
  }
  return box;
}
