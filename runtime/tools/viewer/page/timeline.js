// The bar under the field: pause, step, speed, and the timeline to scrub.

import { act, call } from "./api.js";
import { peak, series } from "./chart.js";
import { assign, byId, h, render } from "./dom.js";
import { clock } from "./format.js";
import { on, store, ticksPerSecond } from "./store.js";
import { keepFresh } from "./tabs.js";

/** @import { Sample } from "./types.js" */

const PLAY = "M4 2v12l10-6z";
const PAUSE = "M3 2h4v12H3zM9 2h4v12H9z";

const scrub = byId("scrub", HTMLInputElement);
const speed = byId("speed", HTMLSelectElement);

/** The tick that the user has asked for, until the game has heard of it. */
let wanted = /** @type {number | null} */ (null);
let held = false;

export function togglePause() {
  act("pause");
}

/** @param {number} ticks */
export function step(ticks) {
  act("step", { ticks });
}

/** @param {number} notches */
export function shiftSpeed(notches) {
  act("faster", { notches });
}

/**
 * Of a run of seeks, as from a drag, only the latest is sent.
 * @param {number} tick
 */
export async function seek(tick) {
  const busy = wanted !== null;
  wanted = tick;
  if (busy) return;
  for (let sent = -1; sent !== wanted; ) {
    sent = wanted;
    await act("seek", { tick: sent });
  }
  wanted = null;
}

/** The ticks that the bar spans. It grows in steps, so that it does not slide under the mouse. */
function span() {
  const battle = store.frame?.battle;
  const stride = 30 * ticksPerSecond();
  const reach = Math.ceil(((battle?.latest ?? 0) + 1) / stride) * stride;
  return Math.max(1, battle?.latest ?? 0, Math.min(reach, store.setup?.length ?? 0));
}

function showFrame() {
  if (!store.frame) return;
  const { paused, battle } = store.frame;
  render(byId("play-icon"), h("path", { d: paused ? PLAY : PAUSE }));
  assign(byId("play"), "ariaLabel", paused ? "Play" : "Pause");
  assign(speed, "value", String(store.frame.speed));
  if (!battle) return;
  render(byId("time"), clock(battle.tick));
  render(byId("tick"), `tick ${battle.tick}`);
  if (held || wanted !== null || battle.seeking) return;
  assign(scrub, "max", String(span()));
  scrub.value = String(battle.tick);
}

async function showHistory() {
  /** @type {Sample[]} */
  const samples = await call("history");
  const { earliest = 0, latest = 0 } = store.frame?.battle ?? {};
  const [ticks, most] = [span(), peak(samples)];
  /** @param {number} tick */
  const x = (tick) => (tick / ticks) * 100;
  const played = h("path.played", { d: `M${x(earliest)} 0H${x(latest)}V100H${x(earliest)}z` });
  const lines = series(samples, x, (value) => 94 - (value / most) * 82);
  render(
    byId("history"),
    h("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, played, lines),
  );
  const marks = (store.setup?.marks ?? []).map(({ tick, label, edit }) =>
    h(edit ? "button.edit" : "button", {
      style: `left: ${x(tick)}%`,
      title: `${clock(tick)} ${label}`,
      onclick: () => seek(tick),
    }),
  );
  render(byId("marks"), marks);
}

export function startTimeline() {
  on("frame", showFrame);
  keepFresh("timeline", showHistory, 500);
  byId("play").onclick = togglePause;
  byId("step").onclick = () => step(1);
  byId("back").onclick = () => step(-1);
  speed.onchange = () => act("speed", { speed: Number(speed.value) });
  scrub.oninput = () => seek(scrub.valueAsNumber);
  scrub.onpointerdown =
    scrub.onpointerup =
    scrub.onpointercancel =
      (event) => {
        held = event.type === "pointerdown";
        if (!held) showFrame();
      };
}
