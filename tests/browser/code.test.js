// A handler's source in the page: opened from what happened, stepped through, and stopped in.

import assert from "node:assert/strict";
import { inDuel, prepared } from "./suite.js";

const ADD = "hit.amount = hit.amount + self.params.extra";
const COUNT = "self.state.hits = self.state.hits + 1";

async function openHit(play, ticks) {
  await play.step(ticks);
  await (await play.shows(".event", "hits Tank #2")).click();
}

function value(play, name, text) {
  return play.shows("#code .side tr", new RegExp(`^${name}${text}$`));
}

inDuel(
  "a step of an account opens its handler, which is stepped through both ways",
  async (play) => {
    await openHit(play, 30);
    await (await play.shows("#account tr", "duel.sharp")).click();
    await play.shows(".line.current", ADD);
    await play.shows(".line.current .values", /hit.amount = 100 → 120.*self.params.extra = 20/);
    await play.shows(".line.ahead .values", "self.state.hits = 1 → 2");
    await play.shows(".line.idle", "grant(");

    await play.press("Line on");
    await play.press("Line on");
    await play.shows(".line.current", "if settings.loud");
    await value(play, "self.state.hits", "2");
    await play.press("Line back");
    await play.shows(".line.current", COUNT);
    await value(play, "self.state.hits", "1");
    await value(play, "hit.amount", "120");
    await play.page.keyboard.press("b");
    await play.shows(".line.current", ADD);
    await value(play, "hit.amount", "100");
    assert(await play.page.getByRole("button", { name: "Line back" }).isDisabled());
    await play.at(30);
  },
);

inDuel(
  "a breakpoint pauses the battle, and the previous stop is in an earlier tick",
  async (play) => {
    await openHit(play, 20);
    await play.press("duel.sharp before.damage_dealt of tank#1");
    await play.press("Breakpoint on line 8");
    await play.shows(".line button[aria-pressed=true]", "8");
    await play.press("Play");
    await play.shows(".line.current", COUNT);
    await value(play, "self.state.hits", "1");
    const tick = Number((await (await play.shows(".stopped", "tick")).innerText()).match(/\d+/));
    await play.at(tick);

    await play.press("Continue");
    await play.at(tick + 20);
    await value(play, "self.state.hits", "2");
    await play.press("Previous stop");
    await play.at(tick);
    await value(play, "self.state.hits", "1");

    // The breakpoint moves with its line.
    play.edit("sharp.lua", ADD, `-- Doubled.\n${ADD} * 2`);
    await value(play, "hit.amount", "140");
    await play.shows(".event", "hits Tank #2 for 70");
    await play.press("Breakpoint on line 9");
    await play.page.locator(".line button[aria-pressed=true]").waitFor({ state: "detached" });
    await play.press("Breakpoint on line 1");
    await play.shows("#toasts", "line 1 is in no function");
    await play.press("Continue");
    await play.shows("#banner", "Victory for blue");
  },
);

prepared("a failure opens at its line, and a script's text stays text", async (play) => {
  play.edit("sharp.lua", COUNT, 'local tag = "<img src=x>"\nself.state.hits = tag + 1');
  await play.start();
  await play.open();
  await play.step(20);
  await (await play.shows("#toasts button.place", "duel/sharp.lua:9")).click();
  await play.shows(".line.fails", "tag + 1");
  await value(play, "tag", '"<img src=x>"');
  assert.equal(await play.page.locator("#code img").count(), 0);

  await play.press("Close the code");
  await (await play.shows(".event", "duel.sharp")).click();
  await play.shows(".line.fails", "tag + 1");
});

prepared(
  "a modifier opens its `stats` function, and an event the handler that caused it",
  async (play) => {
    play.write(
      "more.lua",
      `bonus("brave", {
      every = 10,
      stats = function(self)
        local share = 5 * 4
        return {
          firepower = { percent = share },
        }
      end,
      tick = function(self)
        self.unit:add_xp(7)
      end,
    })
    grant("brave", { to = "tank" })`,
    );
    await play.start();
    await play.open();
    await openHit(play, 12);
    await (await play.shows("#account tr", "duel.brave")).click();
    await play.shows(".line.current", "return {");
    await value(play, "share", "20");

    await play.press("other");
    await (await play.shows(".event", /Tank #2.* 7/)).click();
    await play.shows("#code .what", "duel.brave tick of tank#2");
    await play.shows(".line.current .values", "tank#2:add_xp(amount = 7)");
  },
);

prepared("a blast's hit has only its own handler, with values beside a long list", async (play) => {
  play.edit("data/units.toml", "heavy = 50 }", "heavy = 50 }\nsplash = 2");
  play.append("scenarios/default.toml", '[[unit]]\nhouse = "red"\ntype = "depot"\nat = [15, 8]');
  play.edit("sharp.lua", "hits = 0 }", `hits = 0, list = { ${"1, ".repeat(100)} } }`);
  await play.start();
  await play.open();
  await play.step(20);
  await (await play.shows(".event", "hits Depot #3")).click();
  await (await play.shows(".handlers button", "duel.sharp")).click();
  assert.equal(await play.page.locator(".handlers button").count(), 1);
  await value(play, "hit.victim", "depot#3");
  await play.shows(".values", /self.state.hits = \d → \d/);
});
