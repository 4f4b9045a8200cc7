// Messages over the battlefield. News fades; a fault stays until it is closed or mended.

import { byId, h } from "./dom.js";
import { noteCard } from "./format.js";

/** @import { Note } from "./types.js" */

const SHOWN = 3;
const SHOWN_MS = 7000;
const LASTING = ["refused", "undone", "failed", "lost", "slow"];

/** @param {Note} note */
export function toast(note) {
  const toasts = byId("toasts");
  if (note.kind === "reloaded" || note.kind === "refused" || note.kind === "undone") {
    toasts.replaceChildren();
  }
  const close = h("button.close", { "aria-label": "Close", onclick: () => card.remove() }, "×");
  const card = noteCard(note, close);
  toasts.append(card);
  while (toasts.children.length > SHOWN) toasts.firstChild?.remove();
  if (!LASTING.includes(note.kind)) setTimeout(() => card.remove(), SHOWN_MS);
}
