// Shots in flight.

import { camera, FAR_SCALE, inView, screenX, screenY } from "/extend.js";

/** @import { BattleFrame } from "/extend.js" */

/**
 * Its x and y, the x and y it flies to, cells a tick, and its look.
 * @typedef {[number, number, number, number, number, string]} ShotRow
 */

/**
 * For each look: its colour, its size, its trail's colour and its trail's length, in cells.
 * @type {Record<string, [string, number, string, number]>}
 */
const SHOTS = {
  bullet: ["#ffe9a8", 0.04, "#ffe9a880", 0.4],
  shell: ["#fff1b8", 0.08, "#ffb84d80", 0.6],
  missile: ["#ffffff", 0.09, "#d5dde460", 1.1],
  flame: ["#ffb347", 0.17, "#ff6a2a90", 0.6],
};

/** @type {(pen: CanvasRenderingContext2D, battle: BattleFrame, progress: number) => void} */
export function drawShots(pen, { shots }, progress) {
  for (const shot of /** @type {ShotRow[]} */ (shots ?? [])) {
    if (inView(shot[0], shot[1], 2)) drawShot(pen, shot, progress);
  }
}

/** @type {(pen: CanvasRenderingContext2D, shot: ShotRow, progress: number) => void} */
function drawShot(pen, [x, y, toX, toY, speed, look], progress) {
  const [colour, size, smoke, trail] = SHOTS[look] ?? SHOTS.shell;
  const left = Math.hypot(toX - x, toY - y) || 1;
  /** @type {(cells: number) => [number, number]} */
  const ahead = (cells) => [
    screenX(x + ((toX - x) * cells) / left),
    screenY(y + ((toY - y) * cells) / left),
  ];
  const flown = Math.min(left, speed * progress);
  const tip = ahead(flown);
  pen.fillStyle = colour;
  if (camera.scale < FAR_SCALE) return pen.fillRect(Math.round(tip[0]), Math.round(tip[1]), 2, 2);
  pen.strokeStyle = smoke;
  pen.lineWidth = Math.max(1, size * 1.6 * camera.scale);
  pen.beginPath();
  pen.moveTo(...ahead(flown - trail));
  pen.lineTo(...tip);
  pen.stroke();
  pen.beginPath();
  pen.arc(...tip, Math.max(1, size * camera.scale), 0, 2 * Math.PI);
  pen.fill();
}
