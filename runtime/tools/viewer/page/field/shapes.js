// What each kind of unit looks like, drawn about its middle, facing right, with a radius of 1.
// Only a type's data chooses among these, so a pack's new type has a look at once.

/** @import { UnitType } from "../types.js" */

/** @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Pen */
/** @typedef {(pen: Pen, colour: string, type: UnitType) => void} Shape */

const INK = "#0b0f12";
const STEEL = "#cdd5db";
const TRACK = "#23292d";
const TIER_METALS = ["#a9835a", "#c9d3dc", "#f5c842"];

/**
 * A colour mixed with white (above 0) or black (below 0).
 * @param {string} colour As `#rrggbb`.
 * @param {number} amount From -1 to 1.
 */
function shade(colour, amount) {
  const channels = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  const mixed = channels.map((it) => it + ((amount > 0 ? 255 : 0) - it) * Math.abs(amount));
  return `rgb(${mixed.join(" ")})`;
}

/**
 * @param {Pen} pen
 * @param {string} fill
 */
function paint(pen, fill) {
  pen.fillStyle = fill;
  pen.strokeStyle = INK;
  pen.lineWidth = 0.13;
  pen.lineJoin = "round";
  pen.stroke();
  pen.fill();
}

/** @type {(pen: Pen, fill: string, x: number, y: number, long: number, wide: number, corner?: number) => void} */
function slab(pen, fill, x, y, long, wide, corner = 0.08) {
  pen.beginPath();
  pen.roundRect(x - long / 2, y - wide / 2, long, wide, corner);
  paint(pen, fill);
}

/** @type {(pen: Pen, fill: string, x: number, y: number, long: number, wide?: number) => void} */
function disc(pen, fill, x, y, long, wide = long) {
  pen.beginPath();
  pen.ellipse(x, y, long, wide, 0, 0, 2 * Math.PI);
  paint(pen, fill);
}

/**
 * An outline given by its upper half.
 * @param {Pen} pen
 * @param {string} fill
 * @param {number[][]} points
 */
function mirrored(pen, fill, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, -y);
  for (const [x, y] of points.toReversed()) pen.lineTo(x, y);
  pen.closePath();
  paint(pen, fill);
}

/**
 * An outfit's colour: a metal for each tier, or else a hue that its name picks.
 * @param {UnitType} type
 */
function outfitColour({ outfit, tier }) {
  if (!outfit) return null;
  const hue = [...outfit].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  return TIER_METALS[(tier ?? 0) - 1] ?? `hsl(${hue} 65% 68%)`;
}

/** @type {Shape} */
function soldier(pen, colour, type) {
  const outfit = outfitColour(type);
  if (outfit) disc(pen, outfit, -0.45, 0, 0.35 + 0.12 * Math.min(3, type.tier ?? 1), 0.8);
  if (type.look === "missile") slab(pen, STEEL, 0.3, 0.55, 2, 0.42);
  else if (type.look && type.look !== "heal") slab(pen, STEEL, 0.8, 0.4, 1.3, 0.22);
  disc(pen, colour, 0, 0, 0.58, 0.95);
  disc(pen, outfit ?? (type.look === "heal" ? "#fff" : shade(colour, 0.5)), 0.1, 0, 0.46);
}

/** @type {Shape} */
function hull(pen, colour, type) {
  for (const y of [-0.58, 0.58]) {
    slab(pen, TRACK, 0, y, 2, 0.36, 0.14);
    pen.fillStyle = "#454e54";
    for (let x = -0.82; x < 0.9; x += 0.26) pen.fillRect(x, y - 0.16, 0.08, 0.32);
  }
  slab(pen, shade(colour, -0.28), 0, 0, 1.76, 1.04, 0.14);
  slab(pen, outfitColour(type) ?? shade(colour, -0.5), -0.68, 0, 0.2, 0.7, 0.04);
  if (type.look) return;
  slab(pen, type.gathers ? "#b8963e" : colour, -0.25, 0, 1, 0.8);
  slab(pen, shade(colour, 0.45), 0.58, 0, 0.36, 0.76);
}

/** @type {Shape} */
function aircraft(pen, colour, type) {
  if (type.hovers) {
    slab(pen, shade(colour, -0.3), -0.65, 0, 1.1, 0.16);
    slab(pen, colour, -1.1, 0, 0.16, 0.55);
    slab(pen, STEEL, 0.1, 0, 0.24, 1.1);
    disc(pen, colour, 0.2, 0, 0.72, 0.34);
  } else {
    // biome-ignore format: one outline
    mirrored(pen, colour, [[1.2, 0], [0.45, 0.2], [-0.35, 1], [-0.6, 1], [-0.4, 0.2], [-0.75, 0.18], [-1.05, 0.5], [-1, 0]]);
  }
  disc(pen, "#dff3ff", 0.55, 0, 0.22, 0.12);
}

/** @type {Shape} */
function ship(pen, colour) {
  // biome-ignore format: one outline
  mirrored(pen, shade(colour, -0.35), [[1.4, 0], [0.9, 0.34], [0.3, 0.46], [-1.05, 0.42], [-1.25, 0.22]]);
  slab(pen, shade(colour, 0.25), -0.65, 0, 0.6, 0.44);
}

/** @type {Shape} */
function building(pen, colour, type) {
  slab(pen, "#535b5e", 0, 0, 1.9, 1.9, type.look ? 0.5 : 0.1);
  if (type.look) return disc(pen, shade(colour, -0.5), 0, 0, 0.74);
  slab(pen, shade(colour, -0.55), 0, 0.08, 1.6, 1.44);
  slab(pen, outfitColour(type) ?? shade(colour, -0.22), 0, -0.1, 1.6, 1.3);
  for (const x of [-0.5, -0.15]) slab(pen, shade(colour, 0.2), x, -0.5, 0.2, 0.2, 0.03);
}

/**
 * For a kind with no shape of its own: a counter with the type's initial.
 * @type {Shape}
 */
function counter(pen, colour, type) {
  disc(pen, outfitColour(type) ?? colour, 0, 0, 0.95);
  pen.beginPath();
  pen.arc(0, 0, 0.76, 0, 2 * Math.PI);
  pen.fillStyle = shade(colour, -0.55);
  pen.fill();
  // Browsers round a font as small as the shape's own unit.
  pen.scale(0.01, 0.01);
  pen.font = '700 105px "Segoe UI", "Liberation Sans", sans-serif';
  pen.textAlign = "center";
  pen.fillStyle = "#fff";
  pen.fillText([...type.name][0]?.toUpperCase() ?? "", 0, 37);
  pen.scale(100, 100);
}

/** @type {Map<string, Shape>} */
const BODIES = new Map(
  Object.entries({ infantry: soldier, vehicle: hull, aircraft, ship, structure: building }),
);

/** @type {Shape} */
export function body(pen, colour, type) {
  (BODIES.get(type.kind) ?? counter)(pen, colour, type);
}

/**
 * Whether its body is drawn the same way up, wherever it heads.
 * @param {UnitType} type
 */
export function isUpright({ kind }) {
  return kind === "structure" || !BODIES.has(kind);
}

/** @param {UnitType} type */
export function hasTurret({ kind, look }) {
  return look !== null && kind !== "infantry" && kind !== "aircraft";
}

/** @type {Shape} */
export function turret(pen, colour, { look, burst, kind }) {
  if (kind === "ship") pen.scale(0.65, 0.65);
  if (look === "arc" || look === "beam" || look === "heal") {
    disc(pen, colour, 0, 0, 0.52);
    disc(pen, TRACK, 0, 0, 0.34);
    disc(pen, { arc: "#bfefff", beam: "#ff8a80", heal: "#8cf5b5" }[look], 0, 0, 0.22);
  } else if (look === "missile") {
    slab(pen, colour, -0.05, 0, 0.8, 0.85);
    for (const y of [-0.2, 0.2]) slab(pen, "#f1f4f6", 0.2, y, 1.05, 0.2, 0.1);
  } else {
    const long = look === "shell" ? 1.1 : 0.6;
    const barrels = burst > 1 ? [-0.15, 0.15] : [0];
    for (const y of barrels) slab(pen, STEEL, 0.3 + long / 2, y, long, 0.14, 0.03);
    slab(pen, colour, 0, 0, 0.92, 0.76, 0.28);
    disc(pen, shade(colour, 0.4), -0.12, 0.08, 0.13);
  }
}
