// The ground: grass, water, ore, mines, and a grid for judging ranges by.

import { houseColour } from "../format.js";
import { camera, cellAt, inView, screenX, screenY } from "./camera.js";

/** @import { Ground } from "../types.js" */
/** @typedef {{ at: number[], size: number[] }} Area */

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
 * @param {Ground | undefined} ground
 */
export function drawTerrain(pen, ground) {
  pen.fillStyle = "#0e1217";
  pen.fillRect(0, 0, camera.width, camera.height);
  if (!ground) return;
  const field = { at: [0, 0], size: ground.size };
  const water = ground.water.map((box) => ({ at: box.slice(0, 2), size: box.slice(2) }));
  fill(pen, field, GRASS);
  if (camera.scale >= DETAIL_SCALE) drawPatches(pen, field);
  for (const area of water) fill(pen, area, "#5d5c44", 0.18);
  for (const area of water) fill(pen, area, "#1b3a52");
  drawGrid(pen, field);
  for (const ore of ground.fields) drawOre(pen, ore);
  for (const mine of ground.mines) drawMine(pen, mine);
}

/** @type {(pen: CanvasRenderingContext2D, area: Area, colour: string, rim?: number) => void} */
function fill(pen, { at, size }, colour, rim = 0) {
  const [width, height] = size.map((cells) => (cells + 2 * rim) * camera.scale);
  pen.fillStyle = colour;
  pen.fillRect(screenX(at[0] - rim), screenY(at[1] - rim), width, height);
}

/**
 * The whole cells of an area that are on screen.
 * @param {Area} area
 */
function visible({ at, size }) {
  const [first, last] = [cellAt(0, 0), cellAt(camera.width, camera.height)];
  return {
    left: Math.floor(Math.max(at[0], first.x)),
    top: Math.floor(Math.max(at[1], first.y)),
    right: Math.ceil(Math.min(at[0] + size[0], last.x)),
    bottom: Math.ceil(Math.min(at[1] + size[1], last.y)),
  };
}

/** @type {(pen: CanvasRenderingContext2D, field: Area) => void} */
function drawPatches(pen, field) {
  const { left, top, right, bottom } = visible(field);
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

/** @type {(pen: CanvasRenderingContext2D, field: Ground["fields"][0]) => void} */
function drawOre(pen, { at: [x, y], radius, ore }) {
  if (!inView(x, y, radius)) return;
  pen.fillStyle = "#c9a545";
  // A field thins out as it is gathered.
  for (let nugget = 0; nugget < Math.min(150, Math.sqrt(ore)); nugget++) {
    const [angle, out] = [nugget * 2.4, radius * Math.sqrt(noise(nugget, 1))];
    const side = Math.max(1, camera.scale * (0.07 + 0.12 * noise(nugget, 2)));
    const [left, top] = [screenX(x + Math.cos(angle) * out), screenY(y + Math.sin(angle) * out)];
    pen.fillRect(left, top, side, side);
  }
}

/** @type {(pen: CanvasRenderingContext2D, mine: Ground["mines"][0]) => void} */
function drawMine(pen, { at: [x, y], house }) {
  if (!inView(x, y, 1)) return;
  pen.fillStyle = "#14181b";
  pen.strokeStyle = houseColour(house);
  pen.lineWidth = 1;
  pen.beginPath();
  pen.arc(screenX(x), screenY(y), Math.max(1.5, camera.scale * 0.15), 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
}

/** @type {(pen: CanvasRenderingContext2D, field: Area) => void} */
function drawGrid(pen, field) {
  const { left, top, right, bottom } = visible(field);
  if (right < left || bottom < top) return;
  const step = camera.scale > 5 ? 5 : 50;
  pen.fillStyle = "#ffffff0a";
  for (let x = Math.ceil(left / step) * step; x <= right; x += step) {
    pen.fillRect(Math.round(screenX(x)), screenY(top), 1, (bottom - top) * camera.scale);
  }
  for (let y = Math.ceil(top / step) * step; y <= bottom; y += step) {
    pen.fillRect(screenX(left), Math.round(screenY(y)), (right - left) * camera.scale, 1);
  }
}
