// Starts the page, then asks for one frame after another. The game sends nothing unasked, so a
// slow or hidden tab costs it nothing.

import { call, Refusal } from "./api.js";
import { startCode } from "./code.js";
import { startField } from "./field.js";
import { showDisconnected, startHeader } from "./header.js";
import { startKeys } from "./keys.js";
import { startComparison } from "./panels/comparison.js";
import { startConsole } from "./panels/console.js";
import { startEdits } from "./panels/edits.js";
import { startEvents } from "./panels/events.js";
import { startPlacing } from "./panels/place.js";
import { startProfile } from "./panels/profile.js";
import { startTune } from "./panels/tune.js";
import { startUnit } from "./panels/unit.js";
import { announce, store } from "./store.js";
import { startTabs } from "./tabs.js";
import { startTimeline } from "./timeline.js";
import { toast } from "./toasts.js";

/** @import { Frame } from "./types.js" */

const GAME_CODE = "/game/main.js";
const RETRY_MS = 1000;
const HELD_GAP_MS = 200;
/** However fast the battle runs, frames come no closer than this. Drawing fills in between. */
const FRAME_GAP_MS = 35;

/** @param {number} ms */
function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** In a hidden tab, this lasts until the tab is shown. */
async function breather() {
  await sleep(FRAME_GAP_MS);
  await new Promise(requestAnimationFrame);
}

/** @param {boolean} connected Whether the last call was answered. */
async function nextFrame(connected) {
  const known = store.frame;
  // The game holds its answer until there is something newer than `revision`.
  const revision = connected ? known?.revision : undefined;
  /** @type {Frame | { held: true }} */
  const frame = await call("frame", { revision, after: known?.battle?.cursor });
  // A game that runs by itself can show nothing new while the debugger has stopped it.
  if ("held" in frame) {
    announce("held");
    return sleep(HELD_GAP_MS);
  }
  if (frame.revision === revision) return;
  store.frame = frame;
  if (frame.setup) {
    store.setup = frame.setup;
    announce("setup");
  }
  announce("frame");
  if (frame.setup) announce("stale");
}

async function followBattle() {
  for (let connected = false; ; ) {
    try {
      await Promise.all([nextFrame(connected), breather()]);
      connected = true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      connected = false;
      showDisconnected();
      await sleep(RETRY_MS);
    }
  }
}

// The rest of the page is of use without it.
await import(GAME_CODE).catch((error) => {
  reportError(error);
  toast({ kind: "failed", title: `\`${GAME_CODE}\` does not load`, lines: [String(error)] });
});
startTabs();
startHeader();
startField();
startTimeline();
startKeys();
startEvents();
startConsole();
startEdits();
startUnit();
startTune();
startPlacing();
startProfile();
startComparison();
startCode();
followBattle();
