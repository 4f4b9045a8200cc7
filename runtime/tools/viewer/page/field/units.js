// Draws the units, and over them their health, rank, statuses and the selection.

import { meterColour } from "../format.js";
import { camera, inView, screenX, screenY } from "./camera.js";
import { lend, painters } from "./painters.js";
import { scene } from "./scene.js";
import { body, hasTurret, isUpright, turret } from "./shapes.js";
import { stamp } from "./sprites.js";

/** @import { Figure } from "./scene.js" */
/** @import { Shape } from "./shapes.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

/** How far above its shadow an aircraft is drawn, in cells. */
const ALTITUDE = 0.5;
/** Under this many pixels to a cell, only the hurt have health bars and nothing has words. */
const CLOSE_SCALE = 18;
/** Under this many, or with more units in view than a crowd, each is a dot. */
export const FAR_SCALE = 10;
const CROWD = 600;
const METERS_SHOWN = 3;
/** The statuses that have a look of their own. Any other is written under its unit. */
const DRAWN = new Set(["hidden", "revealed", "invulnerable"]);

/** @param {Figure} unit */
export function radiusOf(unit) {
  return Math.max(3, unit.type.radius * camera.scale);
}

/** @param {Figure} unit */
function cloaked({ statuses }) {
  return statuses.includes("hidden") && !statuses.includes("revealed");
}

/** @param {Figure} unit */
function layer({ airborne, type }) {
  if (airborne) return 2;
  return type.kind === "structure" || type.kind === "prop" ? 0 : 1;
}

/**
 * @param {Pen} pen
 * @param {number} time In milliseconds of play.
 */
export function drawUnits(pen, time) {
  const shown = [...scene.figures.values()].filter((unit) => inView(unit.x, unit.y, 3));
  if (camera.scale < FAR_SCALE || shown.length > CROWD) return drawDots(pen, shown);
  shown.sort((a, b) => layer(a) - layer(b));
  const density = pen.getTransform().a;
  pen.save();
  pen.resetTransform();
  for (const unit of shown) drawBody(pen, unit, density);
  pen.restore();
  for (const unit of shown) {
    if (unit.airborne && unit.type.hovers) drawRotor(pen, unit, time);
    if (unit.statuses.length > 0) drawStatuses(pen, unit, time);
  }
  drawHealth(pen, shown);
  drawRanks(pen, shown, density);
  if (camera.scale >= CLOSE_SCALE) for (const unit of shown) drawWords(pen, unit);
}

/**
 * Each unit as a block that drains with its health, under a gold bar as wide as its rank.
 * @type {(pen: Pen, shown: Figure[]) => void}
 */
function drawDots(pen, shown) {
  const dots = shown.map((unit) => {
    const side = Math.max(2, Math.round(unit.type.radius * camera.scale * 1.6));
    const x = Math.round(screenX(unit.x) - side / 2);
    return { unit, side, x, y: Math.round(screenY(unit.y) - side / 2), faint: cloaked(unit) };
  });
  // Colour by colour, because changing one costs more than filling a block.
  pen.fillStyle = "#ff8fd6";
  for (const { unit, x, y, side } of dots) {
    if (unit.statuses.includes("invulnerable")) pen.fillRect(x - 2, y - 2, side + 4, side + 4);
  }
  for (const colour of new Set(shown.map((unit) => unit.colour))) {
    const own = dots.filter(({ unit }) => unit.colour === colour);
    pen.fillStyle = `${colour}55`;
    for (const { unit, x, y, side, faint } of own) {
      if (faint || unit.health < 1) pen.fillRect(x, y, side, side);
    }
    pen.fillStyle = colour;
    for (const { unit, x, y, side, faint } of own) {
      if (!faint) pen.fillRect(x, y + side, side, -Math.ceil(side * unit.health));
    }
  }
  pen.fillStyle = "#ffd75e";
  for (const { unit, x, y, side } of dots) {
    if (unit.rank > 0) pen.fillRect(x, y - 2, Math.ceil(side * Math.min(1, unit.rank / 3)), 1);
  }
}

/** @type {(pen: Pen, unit: Figure, density: number) => void} */
function drawBody(pen, unit, density) {
  const [x, y] = [screenX(unit.x) * density, screenY(unit.y) * density];
  const radius = radiusOf(unit) * density;
  const facing = unit.type.kind === "infantry" ? unit.aim : unit.heading;
  const angle = isUpright(unit.type) ? 0 : facing;
  if (unit.airborne) {
    const drop = ALTITUDE * camera.scale * density;
    pen.globalAlpha = 0.25;
    pen.fillStyle = "#000";
    pen.beginPath();
    pen.ellipse(x + drop / 2, y + drop, radius, radius / 2, angle, 0, 2 * Math.PI);
    pen.fill();
  }
  pen.globalAlpha = cloaked(unit) ? 0.3 : 1;
  stamp(pen, body, unit, x, y, radius, angle);
  if (hasTurret(unit.type)) stamp(pen, turret, unit, x, y, radius, unit.aim);
}

/** @type {(pen: Pen, unit: Figure, time: number) => void} */
function drawRotor(pen, unit, time) {
  const [x, y, radius] = [screenX(unit.x), screenY(unit.y), radiusOf(unit)];
  pen.fillStyle = "#e8eef440";
  pen.beginPath();
  for (const blade of [0, 1, 2]) {
    const angle = time / 45 + (blade * 2 * Math.PI) / 3;
    pen.moveTo(x, y);
    pen.arc(x, y, radius * 1.1, angle, angle + 0.6);
  }
  pen.fill();
}

/** @type {(pen: Pen, unit: Figure, reach: number, colour: string, dashes?: number[]) => void} */
function ring(pen, unit, reach, colour, dashes = []) {
  pen.strokeStyle = colour;
  pen.setLineDash(dashes);
  pen.beginPath();
  pen.arc(screenX(unit.x), screenY(unit.y), reach, 0, 2 * Math.PI);
  pen.stroke();
  pen.setLineDash([]);
}

/** @type {(pen: Pen, unit: Figure, time: number) => void} */
function drawStatuses(pen, unit, time) {
  const reach = radiusOf(unit) * 1.35 + 2;
  pen.lineWidth = 1.5;
  if (cloaked(unit)) ring(pen, unit, reach, `${unit.colour}90`, [3, 4]);
  for (const status of unit.statuses) {
    const paint = painters.statuses.get(status);
    if (paint) lend(pen, () => paint(pen, screenX(unit.x), screenY(unit.y), reach));
  }
  if (unit.statuses.includes("invulnerable")) {
    ring(pen, unit, reach + 1 + Math.sin(time / 160), "#ffd9f2");
    pen.fillStyle = "#ff5ec440";
    pen.fill();
  }
}

/** @type {(pen: Pen, shown: Figure[]) => void} */
function drawHealth(pen, shown) {
  const close = camera.scale >= CLOSE_SCALE;
  const height = close ? 3 : 2;
  for (const unit of shown) {
    if (unit.health >= 1 && (!close || unit.type.kind === "prop")) continue;
    const radius = radiusOf(unit);
    const width = Math.round(Math.max(radius * 1.7, 8));
    const left = Math.round(screenX(unit.x) - width / 2);
    const top = Math.round(screenY(unit.y) - radius - height - 3);
    pen.fillStyle = "#0b0f12";
    pen.fillRect(left - 1, top - 1, width + 2, height + 2);
    pen.fillStyle = unit.health > 0.5 ? "#5fd39a" : unit.health > 0.25 ? "#f2c14e" : "#ff6b5e";
    pen.fillRect(left, top, Math.ceil(width * unit.health), height);
    const meters = unit.meters.slice(0, METERS_SHOWN);
    meters.forEach(([name, share], row) => {
      pen.fillStyle = "#0b0f12";
      pen.fillRect(left - 1, top - 4 - 3 * row, width + 2, 3);
      pen.fillStyle = meterColour(name);
      pen.fillRect(left, top - 3 - 3 * row, Math.ceil(width * share), 2);
    });
    pen.fillStyle = "#fff";
    for (let seat = 0; seat < Math.min(unit.passengers, width / 4); seat++) {
      pen.fillRect(left + seat * 4, top - 5 - 3 * meters.length, 3, 3);
    }
  }
}

/** @type {Shape} */
function chevron(pen) {
  pen.lineCap = pen.lineJoin = "round";
  pen.beginPath();
  pen.moveTo(-1, 0.45);
  pen.lineTo(0, -0.35);
  pen.lineTo(1, 0.45);
  pen.strokeStyle = "#0b0f12";
  pen.lineWidth = 0.95;
  pen.stroke();
  pen.strokeStyle = "#ffd75e";
  pen.lineWidth = 0.45;
  pen.stroke();
}

/** @type {(pen: Pen, shown: Figure[], density: number) => void} */
function drawRanks(pen, shown, density) {
  const size = Math.max(2.5, Math.min(6, camera.scale * 0.16));
  pen.save();
  pen.resetTransform();
  for (const unit of shown) {
    if (unit.type.outfit) continue;
    const radius = radiusOf(unit);
    const x = (screenX(unit.x) + radius + size * 0.8) * density;
    for (let rank = 0; rank < Math.min(unit.rank, 8); rank++) {
      const y = (screenY(unit.y) + radius * 0.8 - rank * size) * density;
      stamp(pen, chevron, unit, x, y, size * density, 0);
    }
  }
  pen.restore();
}

/** @type {(pen: Pen, unit: Figure) => void} */
function drawWords(pen, unit) {
  const [x, y, radius] = [screenX(unit.x), screenY(unit.y), radiusOf(unit)];
  if (unit.type.kind === "structure" && !unit.type.look) {
    write(pen, unit.type.id.toUpperCase().slice(0, 5), x, y + 2, "#fff", 10);
  }
  const words = unit.statuses
    .filter((status) => !DRAWN.has(status) && !painters.statuses.has(status))
    .join(", ");
  if (words) write(pen, words.replaceAll("_", " "), x, y + radius + 9, "#d9b8f5", 10);
}

/** @type {(pen: Pen, text: string, x: number, y: number, colour: string, size: number, longest?: number) => void} */
export function write(pen, text, x, y, colour, size, longest = 32) {
  const short = text.length > longest ? `${text.slice(0, longest - 1)}…` : text;
  pen.font = `600 ${size}px -apple-system, BlinkMacSystemFont, "Segoe UI", "Liberation Sans", sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  pen.lineWidth = 3;
  pen.strokeStyle = "#0b0f12c0";
  pen.strokeText(short, x, y);
  pen.fillStyle = colour;
  pen.fillText(short, x, y);
}

/**
 * Marks the selected unit, its reach and its target.
 * @param {Pen} pen
 * @param {Figure} unit
 * @param {number} range In cells.
 */
export function drawSelection(pen, unit, range) {
  pen.lineWidth = 1;
  if (range > 0) lend(pen, () => drawReach(pen, unit, range));
  const target = scene.figures.get(unit.target ?? -1);
  pen.lineWidth = 2;
  if (target) brackets(pen, target, "#ff6b5e");
  brackets(pen, unit, "#fff");
}

/** @type {(pen: Pen, unit: Figure, range: number) => void} */
function drawReach(pen, { x, y }, range) {
  pen.strokeStyle = "#ffffff40";
  pen.setLineDash([5, 5]);
  pen.beginPath();
  painters.reach(pen, x, y, range);
  pen.closePath();
  pen.stroke();
}

/** @type {(pen: Pen, unit: Figure) => void} */
export function drawHover(pen, unit) {
  pen.lineWidth = 1;
  brackets(pen, unit, "#ffffffa0");
  const below = screenY(unit.y) + radiusOf(unit) + 20;
  write(pen, `${unit.type.name} #${unit.id}`, screenX(unit.x), below, "#fff", 12);
}

/** @type {(pen: Pen, unit: Figure, colour: string) => void} */
function brackets(pen, unit, colour) {
  const reach = radiusOf(unit) + 9;
  const [x, y] = [screenX(unit.x), screenY(unit.y)];
  pen.strokeStyle = colour;
  pen.beginPath();
  for (const across of [-reach, reach]) {
    for (const down of [-reach, reach]) {
      pen.moveTo(x + across * 0.55, y + down);
      pen.lineTo(x + across, y + down);
      pen.lineTo(x + across, y + down * 0.55);
    }
  }
  pen.stroke();
}
