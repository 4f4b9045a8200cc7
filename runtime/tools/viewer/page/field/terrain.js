// The ground: grass, and a grid for judging ranges by. Without a map it has no end.

import { camera, cellAt, screenX, screenY } from "./camera.js";

/** @import { BattleFrame } from "../types.js" */
/** @import { Box } from "./camera.js" */

const ENDLESS = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
const GRASS = "#28352b";
const PATCHES = ["#2a382d", "#263228", "#2c382b"];
/** Under this many pixels to a cell, the ground is plain. */
const DETAIL_SCALE = 12;

/**
 * A number from 0 to 1 that is always the same for the same two.
 * @param {number} x
 * @param {number} y
 */
export function noise(x, y) {
  const mixed = Math.imul(Math.imul(x, 374761393) ^ Math.imul(y, 668265263), 1274126177);
  return (Math.imul(mixed ^ (mixed >>> 15), 2246822519) >>> 0) / 2 ** 32;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {BattleFrame | null | undefined} battle
 * @param {() => void} drawOnGround What the game adds, which the grid goes over.
 */
export function drawTerrain(pen, battle, drawOnGround) {
  pen.fillStyle = "#0e1217";
  pen.fillRect(0, 0, camera.width, camera.height);
  if (!battle) return;
  const size = battle.map?.size;
  const field = size ? { left: 0, top: 0, right: size[0], bottom: size[1] } : ENDLESS;
  const shown = visible(field);
  const { left, top, right, bottom } = shown;
  if (right < left || bottom < top) return drawOnGround();
  pen.fillStyle = GRASS;
  pen.fillRect(
    screenX(left),
    screenY(top),
    (right - left) * camera.scale,
    (bottom - top) * camera.scale,
  );
  if (camera.scale >= DETAIL_SCALE) drawPatches(pen, shown);
  drawOnGround();
  drawGrid(pen, shown);
}

/**
 * The part of a field that is on screen, out to whole cells.
 * @param {Box} field
 */
function visible({ left, top, right, bottom }) {
  const [first, last] = [cellAt(0, 0), cellAt(camera.width, camera.height)];
  return {
    left: Math.max(left, Math.floor(first.x)),
    top: Math.max(top, Math.floor(first.y)),
    right: Math.min(right, Math.ceil(last.x)),
    bottom: Math.min(bottom, Math.ceil(last.y)),
  };
}

/** @type {(pen: CanvasRenderingContext2D, shown: Box) => void} */
function drawPatches(pen, { left, top, right, bottom }) {
  const side = Math.ceil(camera.scale);
  PATCHES.forEach((colour, patch) => {
    pen.fillStyle = colour;
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        if (Math.floor(noise(x, y) * 10) !== patch) continue;
        pen.fillRect(Math.round(screenX(x)), Math.round(screenY(y)), side, side);
      }
    }
  });
}

/** @type {(pen: CanvasRenderingContext2D, shown: Box) => void} */
function drawGrid(pen, { left, top, right, bottom }) {
  const step = camera.scale > 5 ? 5 : 50;
  pen.fillStyle = "#ffffff0a";
  for (let x = Math.ceil(left / step) * step; x <= right; x += step) {
    pen.fillRect(Math.round(screenX(x)), screenY(top), 1, (bottom - top) * camera.scale);
  }
  for (let y = Math.ceil(top / step) * step; y <= bottom; y += step) {
    pen.fillRect(screenX(left), Math.round(screenY(y)), (right - left) * camera.scale, 1);
  }
}
