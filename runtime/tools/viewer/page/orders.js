// What the user can tell units and houses to do. Each is recorded, and so replays.

import { act } from "./api.js";
import { pickTool, store } from "./store.js";

/**
 * @param {string} input
 * @param {object} fields
 */
export function order(input, fields) {
  return act("input", { input, ...fields });
}

/** @type {(unit: number, x: number, y: number) => void} */
export function moveTo(unit, x, y) {
  order("move", { unit, to: onMap(x, y) });
}

/** @type {(unit: number, target: number) => void} */
export function attack(unit, target) {
  order("attack", { unit, target });
}

/**
 * The nearest point of the map.
 * @param {number} x
 * @param {number} y
 */
export function onMap(x, y) {
  const size = store.frame?.battle?.map.size ?? [0, 0];
  return [x, y].map((at, axis) => Math.max(0, Math.min(size[axis], at)));
}

/**
 * Has the next click on the field finish an order to the selected unit.
 * @param {"Move" | "Attack" | "Chronoshift"} verb
 */
export function aim(verb) {
  const unit = store.selected;
  if (unit === null) return;
  pickTool({
    hint: verb === "Attack" ? "Click the unit to attack" : `Click where to ${verb.toLowerCase()}`,
    use(x, y, target) {
      if (verb === "Move") moveTo(unit, x, y);
      else if (verb === "Chronoshift") order("chronoshift", { unit, to: onMap(x, y) });
      else if (target === undefined) aim(verb);
      else attack(unit, target);
    },
  });
}
