// The tabs of the two side panels. Only a panel that shows asks the game for anything.

import { problemsOf, Refusal } from "./api.js";
import { byId, h, render } from "./dom.js";
import { diagnostic } from "./format.js";
import { announce, on, store } from "./store.js";

/** @import { Child } from "./dom.js" */
/** @typedef {Child | Child[]} Content */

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
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.role === "tab") showTab(target.id.slice("tab-".length));
  });
}

/**
 * Adds a tab beside Unit and Tune. While it shows, `view` is asked for its content after each
 * change and twice a second of play, and only what differs is redrawn.
 * @param {string} id
 * @param {string} label
 * @param {() => Content | Promise<Content>} view
 * @returns {Element} The panel, in which the content scrolls.
 */
export function addTab(id, label, view) {
  if (byId(id)) throw new Error(`the page has a \`${id}\` already: give the tab another id`);
  const content = h("div.scroll");
  const panel = h("section.column", { role: "tabpanel", id, hidden: true }, content);
  const tab = h("button", { role: "tab", id: `tab-${id}`, "aria-controls": id }, label);
  byId("tab-profile").before(tab);
  byId("profile").before(panel);
  const refresh = async () => {
    try {
      render(content, await view());
    } catch (error) {
      render(content, problemsOf(error).map(diagnostic));
    }
  };
  keepFresh(id, refresh, 500);
  return panel;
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
