// News of edits and faults: as it happens over the field, and afterwards in a list.

import { call, problemsOf } from "../api.js";
import { byId, h, render } from "../dom.js";
import { clock, empty, noteCard } from "../format.js";
import { isDriven, on, store } from "../store.js";
import { toast } from "../toasts.js";

/** @import { Note } from "../types.js" */

const INVITATION =
  "Edit a script, data file or manifest of a pack that was loaded from a folder, and the battle goes on under the new code. Each edit is listed here.";
const READ_ONLY =
  "This game is attached read-only, so no edit reaches it. Failures are listed here.";

/** The last note asked for, and the last one shown; -1 until the first answer. */
let asked = -1;
let seen = -1;

async function refresh() {
  const latest = store.frame?.last_note ?? 0;
  if (latest === asked) return;
  asked = latest;
  /** @type {Note[]} */
  const notes = await call("notes");
  // A tab that has just opened is told only of a fault that still stands.
  const standing = notes.slice(-1).filter(({ kind }) => kind !== "reloaded");
  const news = seen < 0 ? standing : notes.filter(({ id = 0 }) => id > seen);
  news.forEach(toast);
  seen = Math.max(seen, notes.at(-1)?.id ?? 0);
  const cards = notes.map((note) => noteCard(note, h("span.dim", {}, clock(note.tick ?? 0))));
  const gone =
    (notes[0]?.id ?? 1) > 1 &&
    empty(isDriven() ? "The terminal has the earlier ones." : "Earlier ones are not kept.");
  render(
    byId("edits"),
    notes.length > 0 ? cards.reverse() : empty(store.setup?.read_only ? READ_ONLY : INVITATION),
    gone,
  );
}

export function startEdits() {
  on("frame", () =>
    refresh().catch((error) => {
      asked = -1;
      problemsOf(error);
    }),
  );
}
