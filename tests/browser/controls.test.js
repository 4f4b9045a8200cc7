// Keys, orders, the console and the header.

import assert from "node:assert/strict";
import { inDuel, prepared } from "./suite.js";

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

inDuel("shortcuts work after any control", async (play, page) => {
  const pressed = (id) => page.getAttribute(`${id}[aria-pressed]`, "aria-pressed");
  const controls = {
    async speed() {
      await page.focus("#speed");
      await page.selectOption("#speed", "0.25");
    },
    async scenario() {
      await page.selectOption("#scenario", "quiet");
      await play.shows("#play[aria-label=Pause]", "");
      await page.keyboard.press(" ");
      await play.shows("#play[aria-label=Play]", "");
      await page.focus("#scenario");
    },
    async seed() {
      await page.click("#seed");
      await page.keyboard.type("7");
    },
    async checkbox() {
      await play.tab("Tune");
      await page.getByLabel("duel.loud", { exact: true }).click();
    },
    filter: () => play.type("Filter events", "tank"),
    async dialog() {
      await play.press("Shortcuts");
      await page.keyboard.press("Escape");
    },
  };
  for (const [name, use] of Object.entries(controls)) {
    await use();
    const labels = await pressed("#labels");
    for (const key of name === "seed" ? ["l"] : ["d", "ArrowLeft", "a", "l"])
      await page.keyboard.press(key);
    await page.locator(`#labels:not([aria-pressed="${labels}"])`).waitFor();
    await use();
    for (const label of ["Pause", "Play"]) {
      await page.keyboard.press(" ");
      await play.shows(`#play[aria-label=${label}]`, "");
    }
    assert.equal(await page.inputValue("#scenario"), name === "speed" ? "default" : "quiet");
  }
  for (let presses = 0; presses < 5; presses++) await page.keyboard.press("]");
  await page.waitForFunction(() => document.getElementById("speed").value === "8");
});

prepared("an order that cannot act is refused, and erases nothing", async (play) => {
  play.edit("data/units.toml", "rof = 20", 'rof = 20\ntargets = ["land"]');
  play.append(
    "data/units.toml",
    'tags = ["unsellable"]\n[units.plane]\nname = "Plane"\nkind = "aircraft"\nhp = 9\nspeed = 1.0\n[units.boat]\nname = "Boat"\nkind = "ship"\nhp = 9\nspeed = 1.0',
  );
  for (const [type, x] of [
    ["depot", 9],
    ["plane", 15],
  ]) {
    play.append(
      "scenarios/default.toml",
      `[[unit]]\nhouse = "red"\ntype = "${type}"\nat = [${x}, 1]\nhold_fire = true`,
    );
  }
  play.write("rules.lua", 'enable("std.unsellable")');
  await play.start();
  const page = await play.open();
  await play.step(5);
  await play.click(14, 8);
  await play.type("Set health", "500");
  await play.shows("#unit .gauge", "500 / 1,000");
  await page.keyboard.press("Home");
  await play.at(0);

  await play.click(10, 8);
  await play.click(15, 1, "right");
  await play.shows("#toasts", "Tank #1 has no weapon for Plane #4, which is in the air");
  await play.click(9, 1);
  await play.click(12, 4, "right");
  await play.shows("#toasts", "Depot #3 is a structure, and cannot move");
  await play.press("Sell");
  await play.shows("#toasts", "std.unsellable forbids it");
  await play.tab("Build");
  await play.type("Find a type", "ship");
  await page.waitForFunction(() => document.getElementById("type").length === 1);
  await play.press("Place on the field");
  await play.click(12, 4);
  await play.shows("#toasts", "Boat needs water");
  await page.keyboard.press("Escape");

  assert.equal(await page.locator("#marks button").count(), 1);
  await play.step(5);
  await play.click(14, 8);
  await play.shows("#unit .gauge", /(500|440) \/ 1,000/);
});

inDuel("the console keeps a half-typed line", async (play, page) => {
  await play.tab("Console");
  await play.type("Lua", "1, 2");
  await play.shows(".entry .good", "1, 2");
  await page.keyboard.type("half");
  for (const [key, line] of [
    ["ArrowDown", "half"],
    ["ArrowUp", "1, 2"],
    ["ArrowDown", "half"],
  ]) {
    await page.keyboard.press(key);
    assert.equal(await page.inputValue("#console-input"), line);
  }
});

prepared("a seed, the army bars and a side's colour last, in a narrow window too", async (play) => {
  for (const [file, first, second] of [
    ["default", "north", "south"],
    ["quiet", "south", "north"],
  ]) {
    play.edit(`scenarios/${file}.toml`, '"blue"', `"${first}"`);
    play.edit(`scenarios/${file}.toml`, '"red"', `"${second}"`);
  }
  play.edit("scenarios/default.toml", "hold_fire = true", "");
  await play.start(["duel", "--paused", "--seed", "9"]);
  const page = await play.open({ width: 960, height: 860 });
  const colour = () =>
    page.locator("#score .house:text('north')").evaluate((it) => getComputedStyle(it).color);
  await play.step(20);
  await page.reload();
  await play.at(20);
  const bars = await page.locator("#score i").evaluateAll((all) => all.map((it) => it.style.width));
  assert.deepEqual(bars, ["94%", "94%"]);
  const [brand, score, form] = await Promise.all(
    [".brand", "#score", "#restart"].map((it) => page.locator(it).boundingBox()),
  );
  assert(brand.x + brand.width <= form.x && score.y >= form.y + form.height);

  const before = await colour();
  await page.selectOption("#scenario", "quiet");
  await play.shows("#score > :first-child", "south");
  assert.deepEqual([await colour(), await page.inputValue("#seed")], [before, "9"]);
});
