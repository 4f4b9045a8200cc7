// The rings, beams and labels that scripts draw.

import { camera, screenX, screenY } from "./camera.js";
import { lend } from "./painters.js";
import { scene } from "./scene.js";
import { write } from "./units.js";

/** @import { BattleFrame, Drawing } from "../types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

const USUAL_COLOUR = "#9fd8ff";
/** A drawing fades over its last so many ticks. */
const FADE_TICKS = 4;

/**
 * In pixels. A unit is followed as it glides.
 * @type {(point: [number, number], unit: number | null) => [number, number]}
 */
function placeOf([x, y], unit) {
  const at = scene.figures.get(unit ?? -1) ?? { x, y };
  return [screenX(at.x), screenY(at.y)];
}

/** @type {(pen: Pen, drawing: Drawing) => void} */
function paint(pen, { at, unit, to, to_unit, radius, text, color }) {
  const [x, y] = placeOf(at, unit);
  const colour = color && CSS.supports("color", color) ? color : USUAL_COLOUR;
  if (text !== null) return write(pen, text, x, y - camera.scale * 0.6 - 14, colour, 12, 60);
  pen.strokeStyle = pen.fillStyle = colour;
  pen.lineWidth = 2;
  pen.beginPath();
  if (to) {
    pen.moveTo(x, y);
    pen.lineTo(...placeOf(to, to_unit));
  } else {
    pen.arc(x, y, Math.min((radius ?? 0) * camera.scale, 1e6), 0, 2 * Math.PI);
  }
  pen.stroke();
  pen.globalAlpha *= 0.1;
  pen.fill();
}

/** @type {(pen: Pen, battle: BattleFrame) => void} */
export function drawDrawings(pen, { drawings, tick }) {
  for (const drawing of drawings) {
    lend(pen, () => {
      pen.globalAlpha = Math.min(0.9, (drawing.until - tick + 1) / FADE_TICKS);
      paint(pen, drawing);
    });
  }
}
