// The units as they are drawn: frames arrive a tick apart, and figures glide between them.

import { houseColours } from "../format.js";
import { ticksPerSecond } from "../store.js";

/** @import { Box } from "./camera.js" */
/** @import { BattleFrame, Setup, UnitRow, UnitType } from "../types.js" */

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
 * @property {[string, number][]} meters Each name with its share.
 */

/** A move of more cells than this between frames is a leap, and is not smoothed. */
const LEAP = 4;
const TURN_A_MS = 0.008;
/** The least of a long front that is shown, and the units that it takes to be one. */
const FRONT_CELLS = 50;
const FRONT_UNITS = 10;

export const scene = {
  /** @type {Map<number, Figure>} */
  figures: new Map(),
  /**
   * Those of the frame before, where a death is looked up.
   * @type {Map<number, Figure>}
   */
  earlier: new Map(),
  /** @type {Box | null} */
  occupied: null,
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
  const colours = houseColours();
  const width = frame.map?.size?.[0];
  const middle = width
    ? width / 2
    : frame.units.reduce((sum, row) => sum + row[3], 0) / frame.units.length;
  scene.earlier = scene.figures;
  scene.figures = new Map();
  for (const row of frame.units) {
    const unit = scene.earlier.get(row[0]) ?? newcomer(row, setup, middle);
    unit.type = setup.types[row[1]];
    unit.colour = colours[row[2]];
    headFor(unit, row[3], row[4], glideMs > 0);
    unit.health = row[5] ?? 1;
    unit.rank = row[6];
    unit.airborne = row[7];
    unit.target = row[8];
    unit.passengers = row[9];
    unit.statuses = row[10];
    unit.meters = row[11];
    scene.figures.set(unit.id, unit);
  }
  scene.occupied = occupied();
  scene.progress = glideMs > 0 ? 0 : 1;
  scene.glideMs = Math.max(glideMs, 1);
  if (glideMs === 0) glide(1000);
}

/**
 * @param {UnitRow} row
 * @param {Setup} setup
 * @param {number} middle The x that it faces.
 * @returns {Figure}
 */
function newcomer([id, type, , x, y], setup, middle) {
  const inward = x < middle ? 0 : Math.PI;
  // biome-ignore format: a line for each part
  return {
    id, type: setup.types[type], colour: "",
    x, y, from: { x, y }, to: { x, y },
    heading: inward, aim: inward, course: inward,
    health: 1, rank: 0, airborne: false, target: null, passengers: 0, statuses: [], meters: [],
  };
}

/** @type {(unit: Figure, x: number, y: number, smooth: boolean) => void} */
function headFor(unit, x, y, smooth) {
  const moved = Math.abs(x - unit.to.x) + Math.abs(y - unit.to.y);
  if (moved > 0.2 / ticksPerSecond() && moved < LEAP) {
    unit.course = Math.atan2(y - unit.to.y, x - unit.to.x);
  }
  const glides = smooth && moved < LEAP;
  unit.from.x = glides ? unit.x : x;
  unit.from.y = glides ? unit.y : y;
  unit.to.x = x;
  unit.to.y = y;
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
function occupied() {
  const all = [...scene.figures.values()];
  const targets = new Set(all.map(({ target }) => target));
  const active = all.filter(
    (it) => it.type.kind !== "structure" || it.target !== null || targets.has(it.id),
  );
  if (all.length === 0) return null;
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const {
    to: { x, y },
  } of active.some((it) => it.target !== null) ? active : all) {
    box.left = Math.min(box.left, x);
    box.right = Math.max(box.right, x);
    box.top = Math.min(box.top, y);
    box.bottom = Math.max(box.bottom, y);
  }
  return stretchOf(box, all);
}

/**
 * All of a front that is far longer than it is deep would be a stripe, so this is its middle.
 * @param {Box} box
 * @param {Figure[]} units
 */
function stretchOf(box, units) {
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  const reach = Math.max(Math.min(width, height), FRONT_CELLS / 2);
  if (Math.max(width, height) < 6 * reach) return box;
  const [x, y] = [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
  const near = units.filter(({ to }) => Math.abs(to.x - x) < reach && Math.abs(to.y - y) < reach);
  // Two armies far apart have nothing between them.
  if (near.length < FRONT_UNITS) return box;
  return width > height
    ? { ...box, left: x - reach, right: x + reach }
    : { ...box, top: y - reach, bottom: y + reach };
}
