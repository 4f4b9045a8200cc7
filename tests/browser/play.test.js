// The page as a modder uses it. In `duel`, tank 1 at (10, 8) hits tank 2 at (14, 8) every 20 ticks
// for (100 + 20) × 50% = 60.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { launch, Playtest } from "./playtest.js";

let browser;
before(async () => {
  browser = await launch();
});
after(() => browser.close());

/** A test that is given a playtest which has not started. */
function prepared(name, body) {
  test(name, async (t) => {
    const play = new Playtest(browser);
    t.after(() => play.close());
    await body(play);
  });
}

/** A test that is given the duel, paused at tick 0. */
function inDuel(name, body) {
  prepared(name, async (play) => {
    await play.start();
    await body(play, await play.open());
  });
}

const cells = (page, selector) => page.locator(selector).allInnerTexts();

inDuel("a selected unit shows its XP, live state, timers and stats", async (play, page) => {
  await play.step(40);
  await play.click(10, 8);
  await play.shows("#unit h2", "Tank #1");
  await play.shows("#unit .gauge", "0 XP · 1,000 to rank 1");
  await play.shows("#unit .bonus", "state.hits = 2");
  await play.shows("#unit .bonus", /duel\.pulse.*state\.beats = 1.*in 1\.3 s/);
  await play.type("Set rank", "1");
  await play.shows("#unit .steps", /duel\.keen.*duel\/veteran\.lua:5.*\+50%/);
  assert.deepEqual(await cells(page, "#unit .stat:has-text('firepower') td"), [
    "firepower",
    "100",
    "150",
  ]);
});

inDuel("a hit's account names every step, and the bonus and line", async (play, page) => {
  await play.step(20);
  await (await play.shows(".event", "Tank #1 hits Tank #2 for 60")).click();
  await play.shows("#account tr", /duel\.sharp.*duel\/sharp\.lua:7\s*120/);
  const figures = await cells(page, "#account td:last-child");
  assert.deepEqual([...new Set(figures)], ["100", "120", "60"]);

  await page.fill("#event-text", "cannon");
  await play.shows("#event-list", "No such event");
  await page.fill("#event-text", "GUN sharp");
  await play.shows(".event", "for 60");
  await play.press("hits");
  await play.shows("#event-list", "No such event");
  await play.tab("Profile");
  await play.shows("#profile tr", /duel\.sharp1/);
});

inDuel("a save takes effect in the same battle", async (play) => {
  await play.step(20);
  play.edit("sharp.lua", "extra = 20", "extra = 100");
  await play.shows("#toasts", /Reloaded.*changed duel\/sharp\.lua/);
  await play.step(20);
  await play.shows(".event", "for 100");
  await play.click(14, 8);
  await play.shows("#unit .gauge", "840 / 1,000");
});

inDuel("a broken edit is refused with its line, and the battle goes on", async (play) => {
  play.edit("sharp.lua", "damage_dealt =", "damage_delt =");
  await play.shows("#toasts", /Edit refused.*duel\/sharp\.lua:6/);
  await play.shows("#toasts pre", "damage_delt = function(self, hit)");
  await play.press("Play");
  await play.shows(".event", "for 60");
});

inDuel("an edit that fails in play is undone", async (play, page) => {
  await play.step(20);
  play.edit("sharp.lua", "self.params.extra", "self.state.typo.extra");
  await play.shows("#toasts", "Reloaded");
  await page.keyboard.press(">");
  await play.shows("#toasts", /Edit undone.*back at tick 20.*duel\/sharp\.lua:7/);
  await play.at(20);
  await play.step(20);
  await play.click(14, 8);
  await play.shows("#unit .gauge", "880 / 1,000");
});

inDuel("the timeline goes back, and inputs replay on the way forward", async (play, page) => {
  await play.step(20);
  await play.click(14, 8);
  await play.type("Set health", "500");
  await play.shows("#unit .gauge", "500 / 1,000");
  await play.step(20);
  await page.click("#scrub", { position: { x: 1, y: 25 } });
  await play.at(0);
  await play.shows("#unit .gauge", "1,000 / 1,000");
  await page.fill("#scrub", "40");
  await play.shows("#unit .gauge", "440 / 1,000");
  await page.click("#marks button");
  await play.at(20);
});

inDuel("a replay shows where two versions part, and both outcomes", async (play, page) => {
  await play.press("Replay with my edit");
  await play.shows("#comparison", "no edit to compare");
  await page.keyboard.press("Escape");
  play.edit("sharp.lua", "extra = 20", "extra = -100");
  await play.shows("#toasts", "Reloaded");
  await play.press("Replay with my edit");
  await play.shows("#comparison .parting", "Tank #2, health: 940 / 1000 → 1000 / 1000");
  await play.shows("#comparison .sides .card", /Old.*Victory for blue/);
  await play.shows("#comparison .sides .card", /New.*Time is up after 10:00/);
  assert.equal(await page.locator("#comparison .chart .series").count(), 4);
  await play.press("Watch the new battle from there");
  await play.shows("#unit h2", "Tank #2");
  await play.shows(".event", "Tank #1 hits Tank #2 for 0");
});

inDuel("a param and a setting change live, and the tune line is copied", async (play, page) => {
  await play.tab("Tune");
  await play.type("duel.sharp.extra", "60");
  await page.getByLabel("duel.loud", { exact: true }).click();
  await page.locator(".snippet:has-text('tune(') button").click();
  await play.shows("#toasts", "Copied");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(copied, 'tune("duel.sharp", { with = { extra = 60 } })');
  await play.step(20);
  await play.shows(".event", "for 80");
  await play.shows(".event", "duel.sharp prints: hit");
});

inDuel("the console runs Lua against the selected unit", async (play) => {
  await play.click(10, 8);
  await play.tab("Console");
  await play.type("Lua", "unit.type.cost + 1");
  await play.shows(".entry .good", "1001");
  await play.type("Lua", "unit:add_xp(3000)");
  await play.shows("#unit .gauge", "3,000 XP · top rank");
  await play.type("Lua", "unit.hq");
  await play.shows(".entry .diagnostic", "did you mean hp");
});

inDuel("units are placed, built, ordered about and sold", async (play, page) => {
  await play.tab("Build");
  await page.selectOption("#type", "depot");
  await play.press("Place on the field");
  await play.click(8, 4);
  await play.shows("#score", /blue2 units/);
  await page.keyboard.press("Escape");
  await play.click(8, 4);
  await play.press("Sell");
  await play.shows(".event", "blue sells Depot #3 for 200");

  await play.click(10, 8);
  await play.click(6, 8, "right");
  await play.shows("#unit .chips", "order: move");
  await play.press("Attack");
  await play.click(14, 8);
  await play.shows("#unit .chips", "order: attack");
  await play.press("Chronoshift");
  await play.click(5, 12);
  await play.shows("#unit .chips", "chronoshifted");

  await play.tab("Build");
  await play.press("Build Depot");
  await play.step(300);
  await play.shows("#build", "4,800 credits");
  await play.press("+5,000");
  await play.shows("#build", "9,800 credits");
  await play.shows("#score", /blue2 units/);
});

inDuel("it restarts with a scenario and seed, and a new tab catches up", async (play, page) => {
  await page.selectOption("#scenario", "quiet");
  await play.shows("#play[aria-label=Pause]", "");
  await play.type("Seed", "18446744073709551615");
  await page.selectOption("#speed", "16");
  await play.shows("#time", /[1-9]:/);
  await page.close();
  const reopened = await play.open();
  await play.shows("#time", /[1-9]:/);
  assert.equal(await reopened.inputValue("#scenario"), "quiet");
  assert.equal(await reopened.inputValue("#seed"), "18446744073709551615");

  await play.stop();
  await play.shows("#banner", "Not connected");
  await play.start(undefined, play.address.port);
  await play.at(0);
});

prepared("a pack that is broken at the start says why, and loads once fixed", async (play) => {
  play.edit("sharp.lua", '"tank"', '"tonk"');
  await play.start();
  await play.open();
  await play.shows("#banner", /do not load.*duel\/sharp\.lua:13.*did you mean tank/);
  play.edit("sharp.lua", '"tonk"', '"tank"');
  await play.shows("#score", "blue");
});

prepared("names that are HTML are shown as text", async (play) => {
  const html = (name) => `<img class=planted src=x onerror=alert(1)>${name}`;
  play.edit("data/units.toml", '"Tank"', `"${html("Tank")}"`);
  play.edit("scenarios/default.toml", '"blue"', `"${html("blue")}"`);
  play.edit("sharp.lua", "Adds to every hit", html("summary"));
  play.edit("sharp.lua", "{ hits = 0 }", `{ hits = 0, note = "${html("state")}" }`);
  play.edit("sharp.lua", 'if settings.loud then print("hit"', `do print("${html("print")}"`);
  await play.start();
  const page = await play.open();
  const asText = async (selector, name) => {
    await play.shows(selector, html(name));
    assert.equal(await page.locator(".planted").count(), 0);
  };
  await play.step(20);
  await play.click(10, 8);
  await asText("#score", "blue");
  for (const name of ["Tank", "summary", "state"]) await asText("#unit", name);
  await asText(".event", "print");
  await page.click(".event.hits");
  await asText("#account", "Tank");
  await play.tab("Tune");
  await asText("#tune", "summary");
  await play.type("duel.sharp.extra", "0");
  await play.tab("Build");
  await asText("#build table", "Tank");
  await play.tab("Console");
  await play.type("Lua", "unit.house.name");
  await asText(".entry .good", "blue");
  fs.writeFileSync(play.path("bad.lua"), `error("${html("error")}")`);
  await asText("#toasts", "error");
  await play.press("Replay with my edit");
  await asText("#comparison h2", "blue");
});

prepared(
  "the built-in ra shows its veterans, and an arc where a Tesla weapon hits",
  async (play) => {
    // Only the core of a fresh arc is this colour.
    const showsArc = () => {
      const canvas = document.getElementById("field");
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return new Uint32Array(data.buffer).includes(0xfffff8e9);
    };
    await play.start(["ra", "--paused"]);
    const page = await play.open();
    await page.keyboard.press("v");
    await play.shows("#unit .bonus", "std.veteran");
    assert.equal(await page.evaluate(showsArc), false);

    await page.fill("#event-text", "chain_lightning");
    await play.step(300);
    await (await play.shows(".event.hits", "chain_lightning")).click();
    await page.click("#account [title='Go there']");
    await page.waitForFunction(showsArc, null, { polling: 200 });
  },
);
