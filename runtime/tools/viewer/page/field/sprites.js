// Shapes, drawn once for each size and heading and then copied: a thousand copies cost far less
// than a thousand drawings.

/** @import { Pen, Shape } from "./shapes.js" */
/** @import { UnitType } from "../types.js" */

const HEADINGS = 32;
/** Shapes reach this far beyond their radius. */
const REACH = 1.6;
/** Past this radius in pixels, few units fit on screen and they are drawn afresh. */
const LARGEST = 40;
const MOST_KEPT = 6000;

/** @type {Map<string, ImageBitmap>} */
const kept = new Map();
const scratch = new OffscreenCanvas(1, 1);

export function forgetSprites() {
  for (const sprite of kept.values()) sprite.close();
  kept.clear();
}

/**
 * @param {Pen} pen Untransformed: places and sizes are in the canvas's own pixels.
 * @param {Shape} shape
 * @param {{ type: UnitType, colour: string }} unit
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {number} angle
 */
export function stamp(pen, shape, { type, colour }, x, y, radius, angle) {
  /** @type {(pen: Pen, x: number, y: number, radius: number, angle: number) => void} */
  const draw = (pen, x, y, radius, angle) => {
    pen.save();
    pen.translate(x, y);
    pen.rotate(angle);
    pen.scale(radius, radius);
    shape(pen, colour, type);
    pen.restore();
  };
  if (radius > LARGEST) return draw(pen, x, y, radius, angle);
  const size = Math.round(radius);
  const half = Math.ceil(size * REACH);
  const heading = Math.round((angle / (2 * Math.PI)) * HEADINGS) & (HEADINGS - 1);
  const key = `${shape.name} ${colour} ${size} ${heading} ${type.id}`;
  let sprite = kept.get(key);
  if (!sprite) {
    if (kept.size >= MOST_KEPT) forgetSprites();
    scratch.width = scratch.height = 2 * half;
    const sheet = /** @type {Pen} */ (scratch.getContext("2d"));
    draw(sheet, half, half, size, (heading / HEADINGS) * 2 * Math.PI);
    sprite = scratch.transferToImageBitmap();
    kept.set(key, sprite);
  }
  pen.drawImage(sprite, Math.round(x) - half, Math.round(y) - half);
}
