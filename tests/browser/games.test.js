// The page with other games than the arena. Each is the duel, with its frames rewritten on their
// way to the page into what such a game sends.

import assert from "node:assert/strict";
import { prepared } from "./suite.js";

/** Starts the duel as a game with no map, looks or credits, 20 cells to the left of the arena. */
async function openAs(play, setup, code = "") {
  await play.start();
  play.inputs = [];
  return play.open(undefined, async (page) => {
    await page.route("**/game/main.js", (route) =>
      route.fulfill({ contentType: "text/javascript", body: code }),
    );
    await page.route("**/api/input", (route) => {
      play.inputs.push(route.request().postDataJSON());
      return route.fulfill({ json: null });
    });
    await page.route("**/api/frame", async (route) => {
      const answer = await route.fetch().then(
        (it) => it.json(),
        () => null,
      );
      if (!answer) return;
      if (answer.setup) {
        Object.assign(answer.setup, { game: "chess", ticks_per_second: 1, inputs: [] }, setup);
        for (const type of answer.setup.types) Object.assign(type, { kind: "piece", look: null });
      }
      const { battle } = answer;
      battle.map = battle.shots = undefined;
      battle.effects = battle.effects.filter(({ kind }) => kind === "hit");
      for (const house of battle.houses) house.credits = null;
      for (const unit of battle.units) unit[3] -= 20;
      await route.fulfill({ json: answer }).catch(() => {});
    });
  });
}

/** The red, green and blue of the field at a cell. */
function colourAt(page, x, y) {
  return page.evaluate(
    async ([x, y]) => {
      const { screenX, screenY } = await import("/extend.js");
      const pen = document.getElementById("field").getContext("2d");
      return [...pen.getImageData(screenX(x), screenY(y), 1, 1).data.slice(0, 3)];
    },
    [x, y],
  );
}

async function untilColour(page, x, y, fits) {
  for (let tries = 0; !fits(await colourAt(page, x, y)); tries++) {
    assert(tries < 600, `the field at ${x}, ${y} is ${await colourAt(page, x, y)}`);
    await page.waitForTimeout(50);
  }
}

prepared(
  "an attached game has no control of time, and a read-only one none at all",
  async (play) => {
    const page = await openAs(play, { driven: false, read_only: true });
    await play.shows("footer", "Attached to chess");
    assert.deepEqual(await play.texts(":is(header, footer) :is(button, select, input):visible"), [
      "?",
    ]);
    assert.deepEqual(await play.texts("#right [role=tab]"), ["Unit", "Tune", "Profile"]);

    const asked = [];
    page.on("request", (request) => asked.push(request.url().split("/").at(-1)));
    await play.click(-10, 8);
    await play.shows("#unit h2", "Tank #1");
    assert.equal(await page.locator("#unit .row.orders").count(), 0);
    for (const key of [" ", ".", "]", "Home", "r", "c", "m", "a"]) await page.keyboard.press(key);
    await play.click(-6, 8, "right");

    await play.tab("Tune");
    await play.shows("#tune", "cannot change anything");
    assert(await page.getByLabel("duel.sharp.extra", { exact: true }).isDisabled());
    await play.tab("Console");
    await play.shows("#console", "cannot run or change anything");
    assert(await page.isDisabled("#console-input"));
    await play.press("Shortcuts");
    assert.doesNotMatch(await page.textContent("#keys"), /pause|Restart|Attack/);
    const looks = ["frame", "unit", "events", "knobs", "notes", "veterans", "houses", "rules"];
    assert.deepEqual(
      asked.filter((name) => !looks.includes(name)),
      [],
    );
  },
);

prepared("a driven game has its own clock and inputs, and tracers for its hits", async (play) => {
  const page = await openAs(play, { inputs: ["move", "spawn"] });
  for (let presses = 0; presses < 4; presses++) await page.keyboard.press(">");
  await play.at(20);
  await play.shows("#time", "0:20");
  await (await play.shows(".event", "hits Tank #2")).click();
  await page.click("#account [title='Go there']");
  // Grass is greener than it is blue, and the tracer has its attacker's colour.
  await untilColour(page, -8, 8, ([, green, blue]) => blue > green + 15);

  await play.click(-10, 8);
  await play.shows("#unit h2", "Tank #1");
  assert.deepEqual(await play.texts("#unit .row.orders > *"), ["Move"]);
  await play.click(-6, 8, "right");
  await play.tab("Place");
  await play.press("Place on the field");
  await Promise.all([page.waitForResponse("**/api/input"), play.click(-12, 5)]);
  const sent = play.inputs.map(({ input, to, at }) => [input, ...(to ?? at).map(Math.round)]);
  assert.deepEqual(sent, [
    ["move", -6, 8],
    ["spawn", -12, 5],
  ]);
});

prepared("a game adds a tab, a painter, an order and a measure", async (play) => {
  const code = `
    import { addMeasures, addOrder, addPainter, addTab, h, screenX, screenY, store } from "/extend.js";
    addTab("board", "Board", () => h("p", {}, store.frame.battle.units.length + " pieces"));
    addOrder({ input: "castle", label: "Castle", aim: "unit" });
    addOrder({ input: "resign", label: "Resign" });
    addMeasures({ speed: "squares" });
    addPainter("under", (pen) => {
      pen.fillStyle = "rgb(1 2 3)";
      pen.fillRect(screenX(-9), screenY(5), 20, 20);
    });`;
  const page = await openAs(play, { inputs: ["castle"] }, code);
  await play.tab("Board");
  await play.shows("#board", "2 pieces");
  await untilColour(page, -8.9, 5.1, (colour) => colour.join() === "1,2,3");
  await play.click(-10, 8);
  await play.shows("#unit .stat", "speed, squares");
  assert.deepEqual(await play.texts("#unit .row.orders > *"), ["Castle"]);
  await play.press("Castle");
  await Promise.all([page.waitForResponse("**/api/input"), play.click(-6, 8)]);
  assert.deepEqual(play.inputs, [{ input: "castle", unit: 1, target: 2 }]);
});

prepared("a game's code that fails is reported, and the page goes on", async (play) => {
  await openAs(play, {}, 'import { addTab } from "/extend.js"; addTab("unit", "Mine", () => []);');
  await play.shows("#toasts", /main\.js does not load.*give the tab another id/);
  await play.click(-10, 8);
  await play.shows("#unit h2", "Tank #1");
  assert.equal(play.faults.splice(0).length, 1);
});
