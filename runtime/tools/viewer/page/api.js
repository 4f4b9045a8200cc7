// Calls to the game that serves this page.

import { announce } from "./store.js";
import { toast } from "./toasts.js";

/** @import { Diagnostic } from "./types.js" */

const token = document.querySelector("meta[name=brevet-token]")?.getAttribute("content") ?? "";

/** A call that the game would not, or could not, carry out. */
export class Refusal extends Error {
  /** @param {Diagnostic[]} problems */
  constructor(problems) {
    super(problems[0]?.message);
    this.problems = problems;
  }
}

/**
 * @param {string} name
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function call(name, body = {}) {
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-Brevet-Token": token },
    body: JSON.stringify(body),
  }).catch(unanswered);
  // The game was started again, and has a new token and perhaps a new page.
  if (response.status === 401) location.reload();
  const answer = await response.json().catch(unanswered);
  if (!response.ok) throw new Refusal(answer.problems);
  return answer;
}

/** @returns {never} */
function unanswered() {
  throw new Refusal([{ severity: "error", message: "the game does not answer" }]);
}

/**
 * What to tell the user of a failed call.
 * @param {unknown} error
 * @returns {Diagnostic[]}
 */
export function problemsOf(error) {
  if (error instanceof Refusal) return error.problems;
  throw error;
}

/** @type {Promise<unknown>} */
let lastChange = Promise.resolve();

/** Waits for every change that has been asked for. */
export function settled() {
  return lastChange;
}

/**
 * Changes something, after the changes asked for before it, and shows a refusal.
 * @param {string} name
 * @param {object} [body]
 * @returns {Promise<boolean>} Whether it was done.
 */
export function act(name, body) {
  const done = lastChange.then(async () => {
    try {
      await call(name, body);
      return true;
    } catch (error) {
      toast({ kind: "declined", title: "Not done", problems: problemsOf(error) });
      return false;
    } finally {
      announce("stale");
    }
  });
  lastChange = done;
  return done;
}
