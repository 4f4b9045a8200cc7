// The page as a client of the debugger. It listens only while it has a use for that, since each
// listener holds one of the browser's few connections.

import { call, Refusal } from "../api.js";
import { on, store } from "../store.js";

/** @import { Stop, Trace } from "./types.js" */

/** A tab that is closed or loaded again takes its breakpoints with it. */
const client = `page-${crypto.randomUUID()}`;
const filesWithBreakpoints = new Set();

let tell = /** @type {(stop: Stop | null, trace?: Trace) => void} */ (() => {});
let isListening = false;
/** Whether it has asked to be taken to another stop, which may lie far ahead. */
let isUnderWay = false;

/**
 * @param {string} name
 * @param {Record<string, any>} [body]
 * @returns {Promise<any>}
 */
export async function ask(name, body = {}) {
  const answer = await call("debug", { client, ask: name, ...body });
  if (name === "breakpoints") {
    const file = `${body.file.pack}/${body.file.file}`;
    if (body.wishes.length > 0) filesWithBreakpoints.add(file);
    else filesWithBreakpoints.delete(file);
  }
  if (name === "move") isUnderWay = body.motion !== "continue";
  if (name === "breakpoints" || name === "move") listen();
  return answer;
}

/** It sets no timer, which a hidden tab would delay until the game took it for gone. */
async function listen() {
  if (isListening) return;
  isListening = true;
  try {
    for (let revision, isWanted = true; isWanted; ) {
      /** @type {{ revision: number, stop: Stop | null }} */
      const news = await call("news", { client, revision });
      if (news.revision !== revision) {
        // It may have gone on meanwhile, and then there is more news.
        const trace = news.stop && (await ask("trace").catch(() => null));
        tell(news.stop, trace);
        if (news.stop) isUnderWay = false;
      }
      revision = news.revision;
      isWanted = news.stop !== null || isUnderWay || filesWithBreakpoints.size > 0;
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tell(null);
  } finally {
    isListening = false;
  }
}

/** @param {typeof tell} listener It hears of each stop, an editor's too, and of going on. */
export function followDebugger(listener) {
  tell = listener;
  on("frame", () => store.frame?.stopped && listen());
  on("held", listen);
}
