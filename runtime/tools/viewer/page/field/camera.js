// Which part of the field is on screen. Until the user pans or zooms, it follows the fighting.

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Box */

const CLOSEST = 110;
const FARTHEST = 0.5;
const CLOSEST_FOLLOWING = 38;
const MARGIN_CELLS = 3.5;

export const camera = {
  /** The cell at the middle of the screen. */
  x: 0,
  y: 0,
  /** Pixels to a cell. */
  scale: 16,
  /** The size of the canvas, in CSS pixels. */
  width: 1,
  height: 1,
  following: true,
};

/** @param {number} x */
export function screenX(x) {
  return (x - camera.x) * camera.scale + camera.width / 2;
}

/** @param {number} y */
export function screenY(y) {
  return (y - camera.y) * camera.scale + camera.height / 2;
}

/**
 * @param {number} left
 * @param {number} top
 */
export function cellAt(left, top) {
  return {
    x: (left - camera.width / 2) / camera.scale + camera.x,
    y: (top - camera.height / 2) / camera.scale + camera.y,
  };
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} margin In cells.
 */
export function inView(x, y, margin) {
  return (
    Math.abs(x - camera.x) < camera.width / 2 / camera.scale + margin &&
    Math.abs(y - camera.y) < camera.height / 2 / camera.scale + margin
  );
}

/**
 * @param {number} right In pixels.
 * @param {number} down
 */
export function pan(right, down) {
  camera.following = false;
  camera.x += right / camera.scale;
  camera.y += down / camera.scale;
}

/**
 * Zooms about a point of the screen, which stays over the same cell.
 * @param {number} factor
 */
export function zoom(factor, left = camera.width / 2, top = camera.height / 2) {
  const anchor = cellAt(left, top);
  camera.scale = Math.min(CLOSEST, Math.max(FARTHEST, camera.scale * factor));
  pan(screenX(anchor.x) - left, screenY(anchor.y) - top);
}

/**
 * Moves part of the way to a view of `box`, and says whether it moved.
 * @param {Box} box
 * @param {number} share From 0 to 1.
 */
export function approach({ left, top, right, bottom }, share) {
  const across = camera.width / (right - left + 2 * MARGIN_CELLS);
  const down = camera.height / (bottom - top + 2 * MARGIN_CELLS);
  const scale = Math.max(FARTHEST, Math.min(CLOSEST_FOLLOWING, across, down));
  const [x, y] = [(left + right) / 2 - camera.x, (top + bottom) / 2 - camera.y];
  const near = Math.hypot(x, y) * scale < 12 && Math.abs(scale / camera.scale - 1) < 0.04;
  if (near && share < 1) return false;
  camera.x += x * share;
  camera.y += y * share;
  camera.scale *= (scale / camera.scale) ** share;
  return true;
}
