// The battlefield: takes each frame into the scene, and draws while anything moves.

import { assign, byId } from "./dom.js";
import { approach, camera, zoom } from "./field/camera.js";
import { drawDrawings } from "./field/drawings.js";
import { clearEffects, drawEffects, effects, show } from "./field/effects.js";
import { lend, painters } from "./field/painters.js";
import { hovered, startPointer } from "./field/pointer.js";
import { glide, scene, stage } from "./field/scene.js";
import { forgetSprites } from "./field/sprites.js";
import { drawTerrain } from "./field/terrain.js";
import { drawHover, drawSelection, drawUnits } from "./field/units.js";
import { on, store, ticksPerSecond } from "./store.js";

/** A glide lasts as long as the last frame took to come, up to this or to one tick. */
const LONGEST_GLIDE_MS = 130;
/** Drawing goes on this long after the last change, for glides to end and effects to fade. */
const SETTLE_MS = 1500;
const FOLLOW_MS = 900;

const canvas = byId("field", HTMLCanvasElement);
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));

/** The reach of the selected unit's longest weapon, in cells. */
let selectedRange = 0;
let drawUntil = 0;
let lastDrawn = 0;
let shown = { battle: -1, tick: 0, at: 0 };

export function redraw() {
  drawUntil = performance.now() + SETTLE_MS;
}

/** @param {number} cells */
export function showRange(cells) {
  if (cells !== selectedRange) redraw();
  selectedRange = cells;
}

export function toggleFollowing() {
  camera.following = !camera.following;
  redraw();
}

export function toggleLabels() {
  effects.labels = !effects.labels;
  redraw();
}

/** @param {number} factor */
export function zoomBy(factor) {
  zoom(factor);
  redraw();
}

/** @param {number} share */
function follow(share) {
  const [right, bottom] = store.frame?.battle?.map?.size ?? [1, 1];
  if (approach(scene.occupied ?? { left: 0, top: 0, right, bottom }, share)) redraw();
}

function takeFrame() {
  const { setup, frame } = store;
  if (!setup || !frame?.battle) return;
  const { tick, seeking } = frame.battle;
  const now = performance.now();
  const restarted = setup.battle !== shown.battle;
  const tickMs = 1000 / ticksPerSecond();
  const stride = 2 * ticksPerSecond() * frame.speed + 1;
  const leapt = restarted || seeking || tick < shown.tick || tick > shown.tick + stride;
  if (restarted) scene.figures.clear();
  if (leapt) clearEffects();
  else if (frame.paused) effects.time += (tick - shown.tick) * tickMs;
  const gap = Math.max(tickMs / frame.speed, Math.min(now - shown.at, LONGEST_GLIDE_MS));
  stage(frame.battle, setup, leapt || frame.paused ? 0 : gap);
  frame.battle.effects.forEach(show);
  if (restarted) camera.following = true;
  if (restarted) follow(1);
  shown = { battle: setup.battle, tick, at: now };
  redraw();
}

/** @param {"under" | "over"} layer */
function drawLayer(layer) {
  const battle = store.frame?.battle;
  if (!battle) return;
  for (const paint of painters[layer]) lend(pen, () => paint(pen, battle, scene.progress));
}

function draw() {
  const density = canvas.width / camera.width;
  pen.setTransform(density, 0, 0, density, 0, 0);
  drawTerrain(pen, store.frame?.battle, () => drawLayer("under"));
  drawEffects(pen, "scorches");
  drawUnits(pen, effects.time);
  drawLayer("over");
  if (store.frame?.battle) drawDrawings(pen, store.frame.battle);
  drawEffects(pen, "flashes");
  const [selected, pointed] = [scene.figures.get(store.selected ?? -1), hovered()];
  if (selected) drawSelection(pen, selected, store.tool?.range ?? selectedRange);
  drawEffects(pen, "words");
  if (pointed) drawHover(pen, pointed);
  canvas.style.cursor = store.tool ? "crosshair" : pointed ? "pointer" : "grab";
}

/** @param {number} now */
function animate(now) {
  requestAnimationFrame(animate);
  const ms = Math.min(now - lastDrawn, 100);
  lastDrawn = now;
  if ((now > drawUntil && scene.progress === 1) || !store.frame) return;
  if (!store.frame.paused) effects.time += ms * Math.min(store.frame.speed, 2);
  glide(ms);
  if (camera.following) follow(ms / FOLLOW_MS);
  draw();
  assign(byId("follow"), "ariaPressed", String(camera.following));
  assign(byId("labels"), "ariaPressed", String(effects.labels));
}

function resize() {
  camera.width = Math.max(1, canvas.clientWidth);
  camera.height = Math.max(1, canvas.clientHeight);
  canvas.width = camera.width * devicePixelRatio;
  canvas.height = camera.height * devicePixelRatio;
  if (camera.following) follow(1);
  draw();
}

export function startField() {
  new ResizeObserver(resize).observe(canvas);
  startPointer(canvas, redraw);
  on("frame", takeFrame);
  on("setup", forgetSprites);
  on("selected", () => showRange(0));
  on("selected", redraw);
  on("tool", () => {
    byId("hint").hidden = !store.tool;
    byId("hint").textContent = `${store.tool?.hint} · Esc to stop`;
    redraw();
  });
  byId("zoom-in").onclick = () => zoomBy(1.3);
  byId("zoom-out").onclick = () => zoomBy(1 / 1.3);
  byId("follow").onclick = toggleFollowing;
  byId("labels").onclick = toggleLabels;
  requestAnimationFrame(animate);
}
