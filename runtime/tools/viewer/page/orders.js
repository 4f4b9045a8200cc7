// What the user can tell units and houses to do. Each is recorded, and so replays.

import { act } from "./api.js";
import { pickTool, store, takes } from "./store.js";

/**
 * A button of the Unit panel. It sends `{ input, unit }`, with `to` if it is aimed at a point and
 * `target` if at a unit.
 * @typedef {{ input: string, label: string, aim?: "point" | "unit" }} Order
 */

/** @type {Order} */
export const MOVE = { input: "move", label: "Move", aim: "point" };
/** @type {Order} */
export const ATTACK = { input: "attack", label: "Attack", aim: "unit" };
/** @type {Order[]} */
const orders = [MOVE, ATTACK, { input: "sell", label: "Sell" }];

/**
 * Adds a button to the Unit panel, which shows if the game lists its input.
 * @param {Order} order
 */
export function addOrder(order) {
  orders.push(order);
}

/** Those that the game takes, the aimed ones first. */
export function unitOrders() {
  const taken = orders.filter(({ input }) => takes(input));
  return taken.sort((a, b) => Number(!a.aim) - Number(!b.aim));
}

/**
 * Gives the game an input, and shows a refusal.
 * @param {string} input
 * @param {object} fields
 */
export function order(input, fields) {
  return act("input", { input, ...fields });
}

/**
 * What a right-click means: to attack what it is on, or else to go there.
 * @type {(unit: number, x: number, y: number, target?: number) => void}
 */
export function sendAt(unit, x, y, target = unit) {
  if (target !== unit && takes(ATTACK.input)) order(ATTACK.input, { unit, target });
  else if (takes(MOVE.input)) order(MOVE.input, { unit, to: onMap(x, y) });
}

/**
 * The nearest point of the map, if there is one.
 * @param {number} x
 * @param {number} y
 */
export function onMap(x, y) {
  const size = store.frame?.battle?.map?.size;
  return size ? [x, y].map((at, axis) => Math.max(0, Math.min(size[axis], at))) : [x, y];
}

/**
 * Gives an order to the selected unit: at once, or if it is aimed with the next click on the field.
 * @param {Order} given
 */
export function give(given) {
  const [unit, { input, label, aim }] = [store.selected, given];
  if (unit === null) return;
  if (!aim) return void order(input, { unit });
  pickTool({
    hint: `Click ${aim === "unit" ? "the unit" : "where"} to ${label.toLowerCase()}`,
    use(x, y, target) {
      if (aim === "point") order(input, { unit, to: onMap(x, y) });
      else if (target === undefined) give(given);
      else order(input, { unit, target });
    },
  });
}
