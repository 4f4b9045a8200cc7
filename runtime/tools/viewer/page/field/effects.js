// What shows for a moment: tracers, arcs, blasts, heals, promotions and the names of bonuses as they
// act. Each is chosen by an event and a weapon's look, never by a bonus's name. Effects age with
// the battle, so a pause holds them still.

import { signed, spoken } from "../format.js";
import { store } from "../store.js";
import { camera, inView, screenX, screenY } from "./camera.js";
import { scene } from "./scene.js";
import { noise } from "./terrain.js";
import { FAR_SCALE, write } from "./units.js";

/** @import { Effect } from "../types.js" */
/** @import { Figure } from "./scene.js" */
/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {{ x: number, y: number }} Point */
/** @typedef {(pen: Pen, age: number) => void} Painter `age` runs from 0 to 1. */
/** @typedef {{ paint: Painter, born: number, life: number, key?: string }} Shown */

/** The most of each layer at once, which keeps a huge battle as quick to draw as a large one. */
const MOST = { scorches: 80, flashes: 160, words: 16 };

/** @type {Record<keyof typeof MOST, Shown[]>} */
const layers = { scorches: [], flashes: [], words: [] };

export const effects = { time: 0, labels: true };

export function clearEffects() {
  for (const layer of Object.values(layers)) layer.length = 0;
}

/** @type {(layer: keyof typeof MOST, life: number, paint: Painter, key?: string) => void} */
function add(layer, life, paint, key) {
  layers[layer].push({ paint, life, key, born: effects.time });
  if (layers[layer].length > MOST[layer]) layers[layer].shift();
}

/** @param {number | undefined} id */
function find(id = -1) {
  return scene.figures.get(id) ?? scene.earlier.get(id);
}

/** @type {Record<string, [number, string, number]>} A line's life, colour and width. */
const RAYS = {
  beam: [400, "#ff5148", 3],
  flame: [300, "#ff9d3c", 4],
  heal: [450, "#6ff0a8", 2],
  bullet: [130, "#ffe9a8", 1],
};

/** @param {Effect} effect */
function showImpact({ from, at: [x, y] = [0, 0], look, radius = 0 }) {
  if (!inView(x, y, 8)) return;
  if (radius >= 0.75) add("flashes", 300, wave({ x, y }, radius, "#ffcf8a50"));
  if (!from) return;
  const source = { x: from[0], y: from[1] };
  const [life, colour, width] = RAYS[look ?? "bullet"] ?? RAYS.bullet;
  if (look === "arc") add("flashes", 500, arc(source, { x, y }));
  else add("flashes", life, ray(source, { x, y }, colour, width));
}

/** @param {Effect} effect */
export function show(effect) {
  if (effect.kind === "impact") return showImpact(effect);
  const unit = find(effect.unit);
  if (!unit || !inView(unit.x, unit.y, 3)) return;
  const { amount = 0, look, text = "" } = effect;
  const at = { ...unit.to };
  switch (effect.kind) {
    case "hit":
      showTracer(find(effect.by ?? undefined), unit);
      if (camera.scale < FAR_SCALE) return;
      return add("flashes", 280, burst(at, Math.min(0.7, 0.1 + Math.sqrt(amount) * 0.045)));
    case "fire":
      if (camera.scale < FAR_SCALE) return;
      return add("flashes", 110, burst(muzzle(unit), (look ?? "bullet") === "bullet" ? 0.1 : 0.2));
    case "heal":
      return add("flashes", 700, cross(at));
    case "death":
      if (camera.scale >= FAR_SCALE) add("scorches", 30_000, scorch(at, unit.type.radius));
      add("flashes", 450, wave(at, unit.type.radius * 2.6, "#ffcf8a"));
      return add("flashes", 650, burst(at, unit.type.radius * 2));
    case "rank":
      add("flashes", 800, wave(at, unit.type.radius + 1, "#ffd75e"));
      return say(unit, text || `Rank ${amount}`, "#ffd75e", 13);
    case "credits":
      return say(unit, `${signed(amount)} credits`, "#ffd75e", 12);
    case "label":
      if (effects.labels && camera.scale >= FAR_SCALE) say(unit, spoken(text), "#cfeaff", 11);
  }
}

/**
 * Shows who hit whom, in a game whose weapons have no looks. Where they have, a hit by a type with
 * none is no shot.
 * @type {(attacker: Figure | undefined, victim: Figure) => void}
 */
function showTracer(attacker, victim) {
  if (!attacker || attacker.type.look || store.setup?.types.some(({ look }) => look)) return;
  add("flashes", 300, ray(attacker.to, { ...victim.to }, attacker.colour, 1.5));
}

/** @param {Figure} unit */
function muzzle({ to, aim, type }) {
  return {
    x: to.x + Math.cos(aim) * type.radius * 1.5,
    y: to.y + Math.sin(aim) * type.radius * 1.5,
  };
}

/** @type {(unit: Figure, text: string, colour: string, size: number) => void} */
function say(unit, text, colour, size) {
  const others = layers.words.filter(({ key }) => key?.startsWith(`${unit.id} `));
  const key = `${unit.id} ${text}`;
  if (others.some((other) => other.key === key)) return;
  /** @type {Painter} */
  const paint = (pen, age) => {
    const { x, y, type } = find(unit.id) ?? unit;
    pen.globalAlpha = Math.min(1, 4 * (1 - age));
    const top = screenY(y - type.radius) - 17 - 13 * others.length - 10 * age;
    write(pen, text, screenX(x), top, colour, size);
  };
  add("words", 1300, paint, key);
}

/** @type {(pen: Pen, at: Point, cells: number) => void} */
function circle(pen, { x, y }, cells) {
  pen.beginPath();
  pen.arc(screenX(x), screenY(y), Math.max(1, cells * camera.scale), 0, 2 * Math.PI);
}

/** @type {(pen: Pen, points: Point[], colour: string, width: number) => void} */
function line(pen, points, colour, width) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.beginPath();
  for (const { x, y } of points) pen.lineTo(screenX(x), screenY(y));
  pen.stroke();
}

/** @type {(at: Point, cells: number) => Painter} */
function burst(at, cells) {
  return (pen, age) => {
    pen.globalAlpha = (1 - age) * 0.75;
    pen.fillStyle = "#ff8a30";
    circle(pen, at, cells * (0.55 + 0.45 * age));
    pen.fill();
    if (cells * camera.scale < 4) return;
    pen.globalAlpha = 1 - age;
    pen.fillStyle = "#fff1b8";
    circle(pen, at, cells * 0.42 * (1 - age));
    pen.fill();
  };
}

/** @type {(at: Point, cells: number, colour: string) => Painter} */
function wave(at, cells, colour) {
  return (pen, age) => {
    pen.globalAlpha = 1 - age;
    pen.strokeStyle = colour;
    pen.lineWidth = 2;
    circle(pen, at, cells * (0.3 + 0.7 * Math.sqrt(age)));
    pen.stroke();
  };
}

/** @type {(at: Point, cells: number) => Painter} */
function scorch(at, cells) {
  return (pen, age) => {
    pen.globalAlpha = 0.22 * Math.min(1, 3 * (1 - age));
    pen.fillStyle = "#050605";
    for (const share of [1.25, 0.7]) {
      circle(pen, at, cells * share);
      pen.fill();
    }
  };
}

/** @type {(at: Point) => Painter} */
function cross(at) {
  return (pen, age) => {
    const [x, y] = [screenX(at.x) - 8, screenY(at.y) - 14 * age];
    pen.globalAlpha = 1 - age * age;
    pen.fillStyle = "#6ff0a8";
    pen.fillRect(x - 4, y - 1, 8, 2);
    pen.fillRect(x - 1, y - 4, 2, 8);
  };
}

/** @type {(from: Point, to: Point, colour: string, width: number) => Painter} */
function ray({ x, y }, to, colour, width) {
  return (pen, age) => {
    pen.globalAlpha = (1 - age) * 0.85;
    line(pen, [{ x, y }, to], colour, width);
  };
}

/** @type {(from: Point, to: Point) => Painter} */
function arc({ x, y }, to) {
  const [across, down] = [to.x - x, to.y - y];
  const length = Math.hypot(across, down) || 1;
  const bends = Math.min(24, Math.ceil(length * 2.5) + 1);
  const seed = Math.round(to.x * 97 + y * 13);
  return (pen, age) => {
    const points = Array.from({ length: bends + 1 }, (_, bend) => {
      const jitter = noise(seed + bend, Math.floor(age * 6)) - 0.5;
      const [along, aside] = [bend / bends, bend % bends ? (jitter * 0.6) / length : 0];
      return { x: x + across * along - down * aside, y: y + down * along + across * aside };
    });
    pen.globalAlpha = 1 - age * age;
    line(pen, points, "#4db8ff55", 7);
    line(pen, points, "#e9f8ff", 1.8);
  };
}

/**
 * @param {Pen} pen
 * @param {keyof typeof MOST} layer
 */
export function drawEffects(pen, layer) {
  layers[layer] = layers[layer].filter(({ born, life }) => effects.time < born + life);
  pen.save();
  pen.lineJoin = "round";
  for (const { paint, born, life } of layers[layer]) paint(pen, (effects.time - born) / life);
  pen.restore();
}
