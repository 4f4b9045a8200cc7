// The drawing that a game adds to the field. A pen works in CSS pixels, and is put back as it was.

import { camera, screenX, screenY } from "./camera.js";

/** @import { BattleFrame } from "../types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {(pen: Pen, battle: BattleFrame, progress: number) => void} Painter */
/** @typedef {(pen: Pen, x: number, y: number, range: number) => void} ReachPainter */
/** @typedef {(pen: Pen, left: number, top: number, radius: number) => void} StatusPainter */

export const painters = {
  /** @type {Painter[]} */
  under: [],
  /** @type {Painter[]} */
  over: [],
  /** @type {ReachPainter} */
  reach: (pen, x, y, range) =>
    pen.arc(screenX(x), screenY(y), range * camera.scale, 0, 2 * Math.PI),
  /** @type {Map<string, StatusPainter>} */
  statuses: new Map(),
};

/**
 * Draws under or over the units, whenever the field is drawn. `progress` says how far the units
 * have come in their glide to this frame, from 0 to 1.
 * @param {"under" | "over"} layer
 * @param {Painter} paint
 */
export function addPainter(layer, paint) {
  if (layer !== "under" && layer !== "over") {
    throw new Error(`a painter goes \`under\` or \`over\` the units, not \`${layer}\``);
  }
  painters[layer].push(paint);
}

/**
 * Replaces the circle of the selected unit's reach. It is given cells, and only traces a path.
 * @param {ReachPainter} trace
 */
export function drawReachWith(trace) {
  painters.reach = trace;
}

/**
 * Draws a status in place of its name. It is given the unit's middle and a radius that clears it,
 * in pixels.
 * @param {string} status
 * @param {StatusPainter} paint
 */
export function drawStatusWith(status, paint) {
  painters.statuses.set(status, paint);
}

/**
 * @param {Pen} pen
 * @param {() => void} paint
 */
export function lend(pen, paint) {
  pen.save();
  try {
    paint();
  } finally {
    pen.restore();
  }
}
