// The tabs of the two side panels. Only a panel that shows asks the command for anything.

import { Refusal } from "./api.js";
import { byId } from "./dom.js";
import { announce, on, store } from "./store.js";

/** @param {string} id */
export function showTab(id) {
  const chosen = byId(`tab-${id}`);
  for (const tab of chosen.parentElement?.children ?? []) {
    tab.setAttribute("aria-selected", String(tab === chosen));
    byId(tab.getAttribute("aria-controls") ?? "").hidden = tab !== chosen;
  }
  announce("stale");
}

export function startTabs() {
  for (const tab of document.querySelectorAll("[role=tab]")) {
    tab.addEventListener("click", () => showTab(tab.getAttribute("aria-controls") ?? ""));
  }
}

/**
 * Keeps a panel fresh while it shows, with never more than one call under way.
 * @param {string} id
 * @param {() => Promise<void>} refresh
 * @param {number} [everyMs] While the battle moves.
 */
export function keepFresh(id, refresh, everyMs = 250) {
  let busy = false;
  let wanted = false;
  let seen = -1;
  const run = async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    while (wanted && store.setup && !byId(id).hidden) {
      wanted = false;
      seen = store.frame?.revision ?? -1;
      await refresh().catch(rethrowFaults);
    }
    busy = false;
  };
  on("stale", run);
  setInterval(() => seen !== store.frame?.revision && run(), everyMs);
}

/**
 * A lost connection is reported once, by the frame loop; anything else is the page's own fault.
 * @param {unknown} error
 */
function rethrowFaults(error) {
  if (!(error instanceof Refusal)) reportError(error);
}
