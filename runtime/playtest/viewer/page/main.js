// Starts the page, then asks for one frame after another. The command sends nothing unasked, so a
// slow or hidden tab costs it nothing.

import { call, Refusal } from "./api.js";
import { startField } from "./field.js";
import { showDisconnected, startHeader } from "./header.js";
import { startKeys } from "./keys.js";
import { startBuild } from "./panels/build.js";
import { startComparison } from "./panels/comparison.js";
import { startConsole } from "./panels/console.js";
import { startEdits } from "./panels/edits.js";
import { startEvents } from "./panels/events.js";
import { startProfile } from "./panels/profile.js";
import { startTune } from "./panels/tune.js";
import { startUnit } from "./panels/unit.js";
import { announce, store } from "./store.js";
import { startTabs } from "./tabs.js";
import { startTimeline } from "./timeline.js";

/** @import { Frame } from "./types.js" */

const RETRY_MS = 1000;

/** @param {boolean} connected Whether the last call was answered. */
async function nextFrame(connected) {
  const known = store.frame;
  // The command holds its answer until there is something newer than `revision`.
  const revision = connected ? known?.revision : undefined;
  /** @type {Frame} */
  const frame = await call("frame", { revision, after: known?.battle?.cursor });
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
      await Promise.all([nextFrame(connected), new Promise(requestAnimationFrame)]);
      connected = true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      connected = false;
      showDisconnected();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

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
startBuild();
startProfile();
startComparison();
followBattle();
