// The page as a modder uses it. In `duel`, tank 1 at (10, 8) hits tank 2 at (14, 8) every 20 ticks
// for (100 + 20) × 50% = 60.

import { after, before, test } from "node:test";
import { launch, Playtest } from "./playtest.js";

let browser;
before(async () => {
  browser = await launch();
});
after(() => browser.close());

/** A test that is given a playtest which has not started. */
export function prepared(name, body) {
  test(name, async (t) => {
    const play = new Playtest(browser);
    t.after(() => play.close());
    await body(play);
  });
}

/** A test that is given the duel, paused at tick 0. */
export function inDuel(name, body) {
  prepared(name, async (play) => {
    await play.start();
    await body(play, await play.open());
  });
}
