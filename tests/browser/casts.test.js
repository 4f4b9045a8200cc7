// Casts, meters, effects and what scripts draw.

import assert from "node:assert/strict";
import { prepared } from "./suite.js";

const SPELLS = `
meter("mana", { max = 200 })
bonus("scorched", { lasting = true, stacks = 3 })
bonus("bolt", { cast = { target = "enemy", range = 6, cooldown = seconds(4), cost = { mana = 75 },
  auto = function(self) return self.unit:nearby(6) end,
  run = function(self, cast)
    world.damage(cast.target, { amount = 333, attacker = self.unit })
    cast.target:add_bonus("scorched", nil, seconds(10))
  end } })
bonus("mark", { cast = { target = "point",
  run = function(self, cast) world.show_ring({ cast.x, cast.y }, 2, { color = "#ff00fe", ticks = 5 }) end } })
bonus("tax", { of = "house", cast = { cost = { credits = 1000 }, run = function() end } })
grant("bolt", { to = "tank" }) grant("mark", { to = "tank" }) grant("tax")
`;

function withSpells(name, body) {
  prepared(name, async (play) => {
    play.append("sharp.lua", SPELLS);
    play.edit("sharp.lua", 'grant("sharp", { to = "tank" })', "");
    play.edit("scenarios/default.toml", 'stance = "guard"', 'stance = "wait"');
    await play.start();
    await body(play, await play.open());
  });
}

withSpells("a cast is aimed, paid for and felt", async (play, page) => {
  await play.click(10, 8);
  await play.shows("#unit .cast", "75 mana · range 6 · cooldown 4.0 s");
  await play.press("Bolt");
  await play.click(14, 8);
  await play.shows("#unit .gauge", "125 / 200");
  await play.shows("#unit .cast", "ready in 4.0 s");
  await page.keyboard.press("1");
  await play.shows("#toasts", "on cooldown");

  await play.click(14, 8);
  await play.shows("#unit", /667 \/ 1,000/);
  await play.shows("#unit", /1 of 3 stacks.*from .*Tank #1.*10\.0 s/);
});

withSpells("a hotkey aims at a place, where the script's ring then shows", async (play, page) => {
  const ringPixels = () =>
    page.evaluate(async () => {
      await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
      const canvas = document.querySelector("canvas");
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter(
        (red, at) => at % 4 === 0 && red > 200 && data[at + 1] < 60 && data[at + 2] > 200,
      ).length;
    });
  await play.click(10, 8);
  await play.shows("#unit .cast", "Mark");
  assert.equal(await ringPixels(), 0);
  await page.keyboard.press("2");
  await play.shows("body", "Click a place for Mark");
  await play.click(6, 4);
  await play.shows(".event", "mark");
  assert.ok((await ringPixels()) > 50);
  await play.step(10);
  assert.equal(await ringPixels(), 0);
});

withSpells("a house casts, and a unit can be left to cast by itself", async (play, page) => {
  await page.getByRole("button", { name: "Tax" }).first().click();
  await play.tab("Build");
  await play.shows("#build", "4,000 credits");
  await play.click(10, 8);
  await play.tab("Unit");
  await play.press("Autocast Bolt");
  await play.step(15);
  await play.shows("#unit .gauge", "125 / 200");
});
