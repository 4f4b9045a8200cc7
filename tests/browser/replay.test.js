// The timeline, replays, and the report of `brevet balance`.

import assert from "node:assert/strict";
import { inDuel, prepared } from "./suite.js";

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

inDuel("a replay fights what it lists, and again after an edit", async (play, page) => {
  await play.tab("Tune");
  const box = page.getByLabel("duel.sharp.extra", { exact: true });
  for (let step = 0; step < 3; step++) await box.press("ArrowUp");
  await play.shows(".snippet", "extra = 23");
  await play.press("Replay with my edit");
  await play.shows("#comparison .edit", "The edit: duel.sharp: extra 20 -> 23.");
  await play.shows("#comparison .sides .card", /New.*Victory for blue/);

  play.edit("scenarios/default.toml", "hold_fire = true", "rank = 1");
  await play.shows("#comparison .edit", "The edit: changed duel/scenarios/default.toml.");
  await play.shows("#comparison .sides .card", /Old.*Victory for blue/);
  await play.shows("#comparison .sides .card", /New.*Victory for red/);
  await page.selectOption("#comparison select", "first");
  await play.shows("#comparison .edit", /default\.toml.*extra 20 -> 23/);
  await play.shows("#comparison .sides .card", /New.*Victory for red/);
});

prepared("failures and cut-short battles head a balance report", async (play) => {
  play.write(
    "bad.lua",
    'enable("bad")\nrule("bad", { every = 5, tick = function() error("oops") end })',
  );
  const flags = "--battles 2 --ticks 30 --without duel.sharp --html report.html";
  await play.openFile(["balance", "duel", ...flags.split(" ")], "report.html");
  const caveats = await play.shows(".caveats", "duel/bad.lua:2");
  await play.shows(".caveats", "4 of 4 battles were cut short");
  const finding = await play.shows(".conclusion", "No conclusion");
  assert((await caveats.boundingBox()).y < (await finding.boundingBox()).y);
  assert.doesNotMatch((await play.texts("section")).join(), /No difference|within noise/);
});
