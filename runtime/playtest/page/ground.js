// What lies on the arena's ground: water, ore and mines.

import { camera, houseColour, inView, noise, screenX, screenY } from "/extend.js";

/** @import { BattleFrame } from "/extend.js" */

/**
 * @typedef {object} Ground
 * @property {number[][]} water Each an x, y, width and height.
 * @property {{ at: [number, number], radius: number, ore: number }[]} fields
 * @property {{ at: [number, number], house: number }[]} mines
 */

/** @type {(pen: CanvasRenderingContext2D, battle: BattleFrame) => void} */
export function drawGround(pen, { map }) {
  const { water, fields, mines } = /** @type {Ground} */ (map);
  for (const area of water) fill(pen, area, "#5d5c44", 0.18);
  for (const area of water) fill(pen, area, "#1b3a52", 0);
  for (const field of fields) drawOre(pen, field);
  for (const mine of mines) drawMine(pen, mine);
}

/** @type {(pen: CanvasRenderingContext2D, area: number[], colour: string, rim: number) => void} */
function fill(pen, [x, y, ...size], colour, rim) {
  const [width, height] = size.map((cells) => (cells + 2 * rim) * camera.scale);
  pen.fillStyle = colour;
  pen.fillRect(screenX(x - rim), screenY(y - rim), width, height);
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
