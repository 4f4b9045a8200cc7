// Calls, time, fuel and failures for each bonus and rule.

import { call } from "../api.js";
import { byId, h, render } from "../dom.js";
import { diagnostic, empty, figure, meter } from "../format.js";
import { keepFresh } from "../tabs.js";

/** @import { Diagnostic } from "../types.js" */

/**
 * @typedef {object} Profile
 * @property {string | null} checksum
 * @property {{ bonus: string, calls: number, micros: number, fuel: number }[]} timings Slowest first.
 * @property {{ bonus: string, count: number, diagnostic: Diagnostic }[]} failures
 */

const BRIEF = new Intl.NumberFormat("en", { notation: "compact" });

/** @param {Profile["timings"]} timings */
function table(timings) {
  const rows = timings.map(({ bonus, calls, micros, fuel }) =>
    h(
      "tr",
      {},
      h("td", {}, bonus, meter(micros / timings[0].micros, "time")),
      [figure(calls), (micros / 1000).toFixed(1), (micros / calls).toFixed(1)].map((text) =>
        h("td", {}, text),
      ),
      h("td", {}, BRIEF.format(fuel)),
    ),
  );
  const titles = ["Bonus or rule", "Calls", "ms", "µs a call", "Fuel"];
  const heads = titles.map((text) => h("th", {}, text));
  return h("table", {}, h("tr", {}, heads), rows);
}

async function refresh() {
  /** @type {Profile} */
  const { timings, failures, checksum } = await call("profile");
  render(
    byId("profile"),
    failures.map((failure) => {
      const times = h("span.bad", {}, `failed ${figure(failure.count)}×`);
      const title = h("div.spread", {}, h("h3", {}, failure.bonus), times);
      return h("div.card", {}, title, diagnostic(failure.diagnostic));
    }),
    timings.length > 0 ? table(timings) : empty("No handler has run yet."),
    empty("A bonus that has only `stats` never enters Lua, and is not listed."),
    empty("Fuel is counted work, the same on every machine, since the last edit or rewind."),
    checksum && empty(`The battle's checksum at this tick is \`${checksum}\`.`),
  );
}

export function startProfile() {
  keepFresh("profile", refresh);
}
