// Saves and changed values: what is taken in, undone and kept.

import assert from "node:assert/strict";
import { inDuel, prepared } from "./suite.js";

inDuel("an edit takes effect in the same battle", async (play) => {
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

prepared("a pack that is broken at the start says why, and loads once fixed", async (play) => {
  play.edit("sharp.lua", '"tank"', '"tonk"');
  await play.start();
  await play.open();
  await play.shows("#banner", /do not load.*duel\/sharp\.lua:13.*did you mean tank/);
  play.edit("sharp.lua", '"tonk"', '"tank"');
  await play.shows("#score", "blue");
});

inDuel("a restart takes the files on disk", async (play) => {
  play.edit("data/units.toml", "[units.tank]", "[units.panzer]");
  play.edit("data/units.toml", '"Tank"', '"Panzer"');
  for (const file of ["scenarios/default.toml", "sharp.lua", "veteran.lua"]) {
    play.edit(file, '"tank"', '"panzer"');
  }
  await play.shows("#toasts", "Restart takes them");
  await play.press("Restart");
  await play.shows(".event", "Panzer #1 hits Panzer #2 for 60");
  play.edit("sharp.lua", "extra = 20", "extra = 0");
  await play.shows("#toasts", /Reloaded.*extra 20 -> 0/);
});

inDuel("an undo takes only the guilty change, be it a file or a value", async (play, page) => {
  play.edit("sharp.lua", "self.state.hits + 1", "self.state.typo + 1");
  await play.shows("#toasts", "Reloaded");
  await play.tab("Tune");
  await play.type("duel.sharp.extra", "60");
  await play.shows(".snippet", "extra = 60");
  await page.keyboard.press(">");
  await play.shows(
    "#toasts",
    /Undone: the edit of duel\/sharp\.lua.*Kept: set duel\.sharp\.extra to 60/,
  );
  await play.at(0);
  await play.step(20);
  await play.shows(".event", "for 80");

  play.edit("sharp.lua", "self.state.typo + 1", "assert(self.params.extra > 0 and 7)");
  await play.shows("#toasts", "Reloaded");
  await play.type("duel.sharp.extra", "0");
  await play.shows(".snippet", "extra = 0");
  await page.keyboard.press(">");
  await play.shows("#toasts", "Undone: setting duel.sharp.extra to 0");
  await play.at(20);
  await play.step(20);
  await play.click(10, 8);
  await play.shows("#unit .bonus", /extra = 60.*state\.hits = 7/);
});

prepared("a copied line says where it goes, and keeps the value there", async (play) => {
  play.write("zeal.lua", 'tune("sharp", { with = { extra = 40 } })');
  await play.start();
  const page = await play.open();
  const copy = async (advice) => {
    await (await play.shows(".snippet", advice)).getByRole("button").click();
    await play.shows("#toasts", advice);
    return page.evaluate(() => navigator.clipboard.readText());
  };
  await play.tab("Tune");
  await play.type("duel.sharp.extra", "60");
  await page.getByLabel("duel.loud", { exact: true }).click();
  const tune = await copy("at the end of duel/zeal.lua");
  const setting = await copy("in duel/mod.toml");
  play.append("zeal.lua", tune);
  play.edit("mod.toml", "default = false", setting);

  await page.close();
  await play.stop();
  await play.start();
  await play.open();
  await play.step(20);
  await play.shows(".event", "for 80");
  await play.shows(".event", "duel.sharp prints: hit");
});

inDuel("a box in Tune follows an edit, though it has the caret", async (play, page) => {
  await play.tab("Tune");
  const box = page.getByLabel("duel.sharp.extra", { exact: true });
  await box.click();
  play.edit("sharp.lua", "extra = 20", "extra = 45");
  await page.waitForFunction(() => document.activeElement.value === "45");
  await box.press("ArrowUp");
  await play.shows(".snippet", "extra = 46");
});

inDuel("what an edit drops, and a command that is ignored, are told", async (play) => {
  await play.step(40);
  play.edit("veteran.lua", '"pulse"', '"throb"');
  await play.shows("#toasts .lost", /not carried over.*duel\.pulse.*2 holders/);
  await play.shows(".event", "not carried over");
  play.edit("sharp.lua", "if settings.loud", "self.unit:heal(-50) if settings.loud");
  await play.shows("#toasts", /changed duel\/sharp\.lua/);
  await play.step(20);
  await play.shows("#toasts .warning", /heal was ignored.*duel\/sharp\.lua:9/);
  await play.shows(".event", "was ignored");
  await play.tab("Edits");
  await play.shows("#edits .lost", "was =");
  await play.shows("#edits .warning", "heal was ignored");
});
