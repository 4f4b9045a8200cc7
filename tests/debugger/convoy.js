// The debugger on Convoy, the game in examples/bevy-host, whose tests run this with BREVET naming it.

import assert from "node:assert/strict";
import { testsOn } from "./editor.js";

const inConvoy = testsOn("../../examples/bevy-host/pack");

// The truck's road is so long that the match outlasts the test.
const ROAD = `
  size = [900, 20]
  road = [[0, 4], [900, 4]]
  [[houses]]
  name = "convoy"
  goal = 100
  units = [{ type = "truck", at = [12, 4] }]`;

const TALLY = `bonus("tally", {
  params = { step = 1 },
  state = { sum = 0 },
  every = 3,
  tick = function(self)
    local old = self.state.sum
    local new = old + self.params.step
    self.state.sum = new
    print("sum", new)
  end,
})
grant("tally", { to = "truck" })`;

const STORE = "self.state.sum = new";

function prepare(editor) {
  editor.write("scenarios/default.toml", ROAD);
  editor.write("tally.lua", TALLY);
}

async function stopInGame(editor) {
  prepare(editor);
  await editor.attach(["--pack", "pack", "--port", "0"]);
  await editor.stopAfter(() => editor.breakAt("tally.lua", STORE));
  return Number(await editor.value("old"));
}

inConvoy(
  "the running game waits at a stop, where a call is stepped through both ways",
  async (editor) => {
    const old = await stopInGame(editor);
    assert.deepEqual(await editor.page("frame"), { held: true });
    assert.equal(
      (await editor.tree(["Locals", "self", "unit"])).fuel,
      await editor.value("self.unit.fuel"),
    );
    assert.equal(await editor.go("next"), 'print("sum", new)');
    assert.equal(await editor.value("self.state.sum"), `${old + 1}`);
    assert.equal((await editor.walk("stepBack", 2))[1], "local new = old + self.params.step");
    assert.equal(await editor.value("self.state.sum"), `${old}`);
    await assert.rejects(editor.value("self.unit:refuel(5)"), /only reads/);

    // It cannot rewind, so an earlier stop has only the values that were written down.
    await editor.walk("continue", 2);
    assert.equal(await editor.value("old"), `${old + 1}`);
    assert.equal(await editor.go("reverseContinue"), STORE);
    assert.equal((await editor.tree(["Locals"])).old, `${old}`);
    await assert.rejects(editor.value("old"), /cannot rewind/);
    await editor.go("continue");
    assert.equal(await editor.value("old"), `${old + 1}`);
  },
);

inConvoy("a save at a stop is what the game then does", async (editor) => {
  const old = await stopInGame(editor);
  const edited = TALLY.replace("step = 1", "step = 100, more = 20")
    .replace("sum = 0", "sum = 0, seen = 3")
    .replace("params.step", "params.step + self.params.more + self.state.seen");
  assert.equal(await editor.stopAfter(() => editor.write("tally.lua", edited)), STORE);
  assert.equal(await editor.value("new"), `${old + 123}`);
  await editor.go("continue");
  assert.equal(await editor.value("old, new"), `${old + 123}, ${old + 246}`);
  await editor.says(new RegExp(`^sum  ${old + 123}$`, "m"));
});

inConvoy(
  "the game goes on when its editor is killed at a stop, and stops for the next at a failure",
  async (editor) => {
    await stopInGame(editor);
    editor.adapter.kill("SIGKILL");
    await editor.until(async () => (await editor.page("frame")).battle, "a frame");
    await editor.join();
    await editor.stopAfter(() => editor.edit("tally.lua", STORE, "self.state.sum = new + nil"));
    assert.equal(editor.stop.reason, "exception");
    assert.equal(editor.frames[0].line, 8);
  },
);

inConvoy("a read-only game takes a log message, and is never stopped", async (editor) => {
  prepare(editor);
  await editor.attach(["--pack", "pack", "--port", "0", "--read-only"]);
  const logMessage = "up by {new - old}";
  const [stop, log] = await editor.breakAt("tally.lua", "local old", { line: STORE, logMessage });
  assert.match(stop.message, /read-only/);
  assert(log.verified);
  await assert.rejects(editor.dc.pauseRequest({ threadId: 1 }), /read-only/);
  await editor.says(/(up by 1[\s\S]*){2}/);
});

inConvoy("the game's own `debug` goes back to earlier ticks", async (editor) => {
  prepare(editor);
  await editor.launch();
  await editor.breakAt("tally.lua", { line: STORE, condition: "new % 5 == 0" });
  await editor.go("configurationDone");
  await editor.go("continue");
  const fuel = Number(await editor.value("self.unit.fuel"));
  assert.equal(await editor.value("new"), "10");
  await editor.go("reverseContinue");
  assert.equal(await editor.value("new"), "5");
  // Fifteen ticks, at 0.15 cells a tick and a litre a cell.
  assert(Math.abs(Number(await editor.value("self.unit.fuel")) - fuel - 2.25) < 0.01);
});
