// The page on Convoy, the game in examples/bevy-host, whose tests run this with BREVET naming it.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { prepared } from "./suite.js";

const PACK = new URL("../../examples/bevy-host/pack", import.meta.url);

// The gunner hits the post twice a second, for 20 and 15% for each of its 3 ranks: 29. The truck's
// road is so long that the match outlasts the test.
const RANGE = {
  "data/range.toml": `
    units.post = { name = "Post", kind = "structure", hp = 1000000 }
    units.gunner = { name = "Gunner", cost = 100, hp = 50, damage = 20, reload = 0.5, range = 5 }`,
  "scenarios/default.toml": `
    size = [900, 20]
    road = [[0, 4], [900, 4]]
    [[houses]]
    name = "convoy"
    goal = 100
    units = [{ type = "post", at = [10, 10] }, { type = "truck", at = [12, 4] }]
    [[houses]]
    name = "raiders"
    units = [{ type = "gunner", at = [7, 10], rank = 3 }]`,
};

/** Copies the game's pack, with some files of its own. */
function copyPack(play, files = {}) {
  const pack = path.join(play.folder, "pack");
  fs.cpSync(PACK, pack, { recursive: true });
  for (const [file, text] of Object.entries(files)) fs.writeFileSync(path.join(pack, file), text);
}

async function attach(play, ...flags) {
  copyPack(play, RANGE);
  await play.serve(["--pack", "pack", "--port", "0", ...flags]);
  await play.open();
  await play.shows(".event", "Gunner #3 hits Post #1 for 29");
}

async function ask(play, line) {
  await play.tab("Console");
  const input = play.page.locator("#console input, #console textarea").first();
  await input.fill(line);
  await input.press("Enter");
}

prepared("the running game shows its units, and a tuned param acts in it", async (play) => {
  await attach(play);
  await play.click(7, 10);
  await play.shows("#unit h2", "Gunner #3");
  await play.shows("#unit .bonus", "convoy.hardened");

  await play.tab("Tune");
  await play.type("convoy.hardened.firepower", "100");
  await play.shows(".event", "Gunner #3 hits Post #1 for 80");

  await ask(play, "world.damage(unit, { amount = 999 })");
  await ask(play, '"raiders: " .. #world.houses()[2]:units()');
  await play.shows("#console", "raiders: 0");
});

prepared("a read-only game is shown, and takes no change", async (play) => {
  await attach(play, "--read-only");
  await play.tab("Tune");
  assert(await play.page.getByLabel("convoy.hardened.firepower", { exact: true }).isDisabled());
});

prepared("the game's own `play` rewinds", async (play) => {
  copyPack(play);
  await play.start(["pack", "--paused", "--scenario", "dry_run"]);
  const page = await play.open();
  await play.click(2, 6);
  await play.shows("#unit h2", "Truck #1");
  await play.step(20);
  // Two seconds, at 1.5 cells a second and a litre a cell.
  await play.shows("#unit", /fuel: 37\s*shield/);
  await page.click("#scrub", { position: { x: 1, y: 25 } });
  await play.at(0);
  await play.shows("#unit", /fuel: 40\s*shield/);
  await page.fill("#scrub", "20");
  await play.shows("#unit", /fuel: 37\s*shield/);
});

prepared("a hit's handlers are shown, and a breakpoint holds the running game", async (play) => {
  const script = `bonus("count", { state = { hits = 0 }, on = { damage_dealt = function(self, hit)
    self.state.hits = self.state.hits + 1
    print(hit.amount)
  end } })
  grant("count", { to = "gunner" })`;
  copyPack(play, { ...RANGE, "count.lua": script });
  await play.serve(["--pack", "pack", "--port", "0"]);
  await play.open();
  await play.page.locator(".event.hits").nth(2).waitFor();
  await play.page.locator(".event.hits").first().click();
  await play.press("convoy.count on.damage_dealt of gunner#3");
  await play.press("Breakpoint on line 3");
  await play.shows(".stopped", "Stopped at tick");
  await play.shows(".line.current", /print\(hit.amount\).*hit.amount = 29/);
  await play.press("Line back");
  await play.shows(".line.current", "self.state.hits + 1");
  await play.press("Breakpoint on line 3");
  await play.page.locator(".line button[aria-pressed=true]").waitFor({ state: "detached" });
  const tick = await play.page.textContent("#tick");
  await play.press("Continue");
  await play.page.locator("#tick").filter({ hasNotText: tick }).waitFor();
});
