// Asking why: units, events and accounts.

import assert from "node:assert/strict";
import fs from "node:fs";
import { inDuel, prepared } from "./suite.js";

inDuel("a selected unit shows its XP, live state, timers and stats", async (play) => {
  await play.step(40);
  await play.click(10, 8);
  await play.shows("#unit h2", "Tank #1");
  await play.shows("#unit .gauge", "0 XP · 1,000 to rank 1");
  await play.shows("#unit .bonus", "state.hits = 2");
  await play.shows("#unit .bonus", /duel\.pulse.*state\.beats = 1.*in 1\.3 s/);
  await play.type("Set rank", "1");
  await play.shows("#unit .steps", /duel\.keen.*duel\/veteran\.lua:5.*\+50%/);
  assert.deepEqual(await play.texts("#unit .stat:has-text('firepower') td"), [
    "firepower, %",
    "100",
    "150",
  ]);
});

inDuel("a hit's account names every step, and the bonus and line", async (play, page) => {
  await play.step(20);
  await (await play.shows(".event", "Tank #1 hits Tank #2 for 60")).click();
  await play.shows("#account tr", /\+ 20120.*duel\.sharp.*duel\/sharp\.lua:7/);
  const figures = await play.texts("#account .value");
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

/** Does what a row says to the figure above it, as a reader would. */
function workOut(figure, working) {
  const steps =
    /([+−]) (\S+)% of ([^\s,]+)|([+−×÷]) ([^\s,%]+)(%?)|rounded( down)?|at (least|most) (\S+)/g;
  assert.match(working.replace(steps, ""), /^[\s,]*$/, `cannot read ${working}`);
  for (const [, sign, percent, whole, op, by, hundredths, down, end, bound] of working.matchAll(
    steps,
  )) {
    const term = Number(by) / (hundredths ? 100 : 1);
    if (sign) figure += ((sign === "+" ? 1 : -1) * percent * whole) / 100;
    else if (op)
      figure = { "+": figure + term, "−": figure - term, "×": figure * term, "÷": figure / term }[
        op
      ];
    else if (end) figure = Math[end === "least" ? "max" : "min"](figure, parseFloat(bound));
    else figure = Math.floor(figure + (down ? 1e-6 : 0.5));
  }
  return figure;
}

prepared("each row of an account follows from the one above", async (play) => {
  play.edit("data/units.toml", "versus =", "splash = 1.5\nfalloff = 'divide'\nversus =");
  play.edit("data/units.toml", "damage = 100", "damage = 93");
  play.edit("scenarios/default.toml", 'stance = "guard"', 'stance = "guard"\nrank = 1');
  play.write(
    "odd.lua",
    'bonus("odd", { stats = { firepower = { percent = 12.5 } } }) grant("odd")',
  );
  play.append("scenarios/default.toml", '[[unit]]\nhouse = "red"\ntype = "depot"\nat = [15, 8]');
  await play.start();
  const page = await play.open();
  await play.step(20);
  for (const victim of ["Tank #2", "Depot #3"]) {
    await (await play.shows(".event", `hits ${victim}`)).click();
    await play.shows("#account p", victim);
    const rows = await page
      .locator("#account tr")
      .evaluateAll((rows) => rows.map(({ cells }) => [...cells].map((cell) => cell.textContent)));
    assert.equal(rows[0][2], "93");
    rows.slice(1).forEach(([what, working, value], above) => {
      const figure = workOut(Number(rows[above][2]), working);
      assert(Math.abs(figure - value) < 1e-6, `${what} gives ${figure}, not ${value}`);
    });
    assert.equal(rows.find((row) => row[3].includes("duel.keen"))[1], "+ 50% of 93");
    assert.equal(rows.find((row) => row[3].includes("duel.odd"))[1], "+ 12.5% of 93");
  }
  await play.shows("#account tr", /falloff.*÷ \d/);
});

prepared("a system of promotion by type shows its progress and its veterans", async (play) => {
  play.append("data/units.toml", '[units.ace]\nname = "Ace"\nkind = "vehicle"\nhp = 1000');
  play.write("veteran.lua", 'enable("std.promotion", { xp = 400, into = { tank = "ace" } })');
  await play.start();
  const page = await play.open();
  await play.click(10, 8);
  await play.tab("Console");
  await play.type("Lua", "unit:add_xp(350)");
  await play.shows("#unit .gauge", "350 XP · 50 to Ace");
  assert.equal(await page.locator("#unit .xp i").evaluate((bar) => bar.style.width), "87.5%");
  await play.shows("#unit .chips", "cost: 1,000");
  await play.shows("#unit .stat", "speed, cells/s");
  await play.type("Lua", "unit:add_xp(50)");
  await play.shows("#unit h2", "Ace #1");
  await play.click(4, 4);
  await play.shows(".veterans", "Ace #1");
});

prepared("long lists say where they stop, and a restart clears Events", async (play) => {
  play.append(
    "scenarios/default.toml",
    '[[unit]]\nhouse = "blue"\ntype = "tank"\nat = [2, 8]\ncount = 20\nrank = 1\nhold_fire = true',
  );
  play.write(
    "talk.lua",
    'enable("talk") rule("talk", { every = 1, tick = function() if world.tick < 100 and not world.props.hush then print("old") end end })',
  );
  await play.start();
  const page = await play.open();
  await play.shows(".veterans", "The first 14 of 20.");
  await play.step(150);
  await play.shows("#event-list", "These are the latest 80.");
  await page.click("#event-list .more button");
  await play.shows("#event-list", "That is all.");
  assert.equal(await page.locator(".event.scripts").count(), 99);

  // A list that has been scrolled holds still while the battle runs.
  await page.click(".event >> nth=60");
  await play.shows("#account", "old");
  play.edit("scenarios/default.toml", "jitter = 0", "jitter = 0\nprops = { hush = true }");
  await play.shows("#toasts", "next restart");
  await page.keyboard.press("r");
  await page.locator(".event.scripts").first().waitFor({ state: "detached" });
  await page.locator("#account").waitFor({ state: "hidden" });
  assert.equal(await page.locator("#event-list").evaluate((list) => list.scrollTop), 0);
});

prepared("a long front opens on a stretch of it, and an empty sidebar says why", async (play) => {
  play.edit("scenarios/quiet.toml", "[24, 16]", "[24, 400]");
  for (const x of [4, 20]) {
    play.edit("scenarios/quiet.toml", `[${x}, 8]`, `[${x}, 200]\ncount = 200\narea = [2, 398]`);
  }
  play.edit("data/units.toml", "cost =", 'prerequisites = ["depot"]\ncost =');
  await play.start(["duel", "--paused", "--scenario", "quiet"]);
  const page = await play.open();
  await play.tab("Build");
  await play.shows("#build", /nothing to build.*Tank needs Depot/);
  const scale = await page.evaluate(async () => (await import("/field/camera.js")).camera.scale);
  assert(scale > 10, `a cell is ${scale} pixels`);
});
