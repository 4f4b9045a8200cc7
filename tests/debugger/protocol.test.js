// What an editor or its user gets wrong, and a battle that is joined and left.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { PROGRAM, testsOn } from "./editor.js";

const inRange = testsOn("range");
const ADD = "hit.amount = hit.amount + extra";

inRange(
  "a breakpoint is moved to the line that runs, or told why it cannot stop",
  async (editor) => {
    editor.write("notes.txt", "a");
    editor.write("more.lua", "local function f()\n  return {\n    1,\n  }\nend\nf()");
    fs.writeFileSync(path.join(editor.folder, "stray.lua"), "local function f()\n  print(1)\nend");
    await editor.launch();
    const blank = editor.line("rising.lua", ADD) - 1;
    const moved = await editor.breakAt("rising.lua", blank, "damage_dealt = function");
    assert.deepEqual(
      moved.map((it) => [it.verified, it.line]),
      [
        [true, blank + 1],
        [true, 9],
      ],
    );
    assert.equal((await editor.breakAt("more.lua", 3))[0].line, 2);
    for (const [file, breakpoint, why] of [
      ["rising.lua", 2, /line 2 is in no function/],
      ["rising.lua", "grant(", /in no function/],
      ["rising.lua", 999, /has no line 999/],
      ["rising.lua", { line: ADD, condition: "extra = 10" }, /write `==`/],
      ["rising.lua", { line: ADD, condition: "extra >" }, /syntax error/],
      ["rising.lua", { line: ADD, hitCondition: "often" }, /not a hit count/],
      ["rising.lua", { line: ADD, logMessage: "{extra" }, /not closed/],
      ["tests/rising.lua", 2, /a test does not stop/],
      ["notes.txt", 1, /only a Lua script/],
      ["gone.lua", 1, /has no file `gone.lua`/],
      ["../stray.lua", 2, /none of the packs that are loaded: std, range/],
      ["../no/such.lua", 2, /none of the packs/],
    ]) {
      const [verdict] = await editor.breakAt(file, breakpoint);
      assert.equal(verdict.verified, false);
      assert.match(verdict.message, why);
    }
    assert.equal(await editor.finish("configurationDone"), 0);
  },
);

inRange(
  "a file as Notepad saves it stops on the same line, counted from 0 if asked",
  async (editor) => {
    const line = editor.line("rising.lua", ADD) - 1;
    const text = fs.readFileSync(editor.path("rising.lua"), "utf8").replaceAll("\n", "\r\n");
    editor.write("rising.lua", Buffer.from(`\ufeff${text}`, "utf16le"));
    await editor.open({ linesStartAt1: false, columnsStartAt1: false });
    await editor.launch({ packs: ["."], cwd: editor.path("") });
    assert.equal((await editor.breakAt("rising.lua", line))[0].line, line);
    await editor.go("configurationDone");
    assert.deepEqual([editor.frames[0].line, editor.frames[0].column], [line, 0]);
    assert.equal(await editor.value("extra, hit.amount"), "10, 100");
  },
);

inRange("a built-in script is served as a source, and takes breakpoints", async (editor) => {
  editor.write("medic.lua", 'grant("std.self_heal", { to = "post" })');
  await editor.launch();
  const { sources } = (await editor.dc.send("loadedSources")).body;
  const source = sources.find((it) => /^std\/self_heal/.test(it.name));
  const { content } = (
    await editor.dc.sourceRequest({ source, sourceReference: source.sourceReference })
  ).body;
  const line = content.split("\n").findIndex((it) => it.includes(":heal(")) + 1;
  await editor.dc.setBreakpointsRequest({ source, breakpoints: [{ line }] });
  assert.match(await editor.go("configurationDone"), /:heal\(/);
});

inRange("a launch that cannot start says why, and another may follow", async (editor) => {
  await editor.open();
  for (const [args, why] of [
    [{}, /needs `packs`/],
    [{ packs: "pack" }, /`packs` must be a list/],
    [{ packs: ["pcak"] }, /pcak/],
    [{ packs: ["pack"], senario: "x" }, /did you mean `scenario`/],
    [{ packs: ["pack"], scenario: "nope" }, /unknown scenario/],
    [{ packs: ["pack"], seed: -1 }, /`seed` must be a whole number/],
    [{ packs: ["pack"], set: { "range.rising.stpe": 1 } }, /did you mean `.*step`/],
    [{ packs: ["pack"], test: "hit" }, /2 tests have `hit`/],
    [{ packs: ["pack"], test: "nothing" }, /unknown test/],
    [{ packs: ["pack"], test: "second", page: true }, /sets up its own battle/],
  ]) {
    await assert.rejects(editor.dc.launchRequest(args), why);
  }
  await assert.rejects(editor.dc.attachRequest({ url: "ftp://nowhere" }), /`url` must be like/);
  editor.write("bad.lua", "\nbonus(");
  await assert.rejects(
    editor.dc.launchRequest({ packs: ["pack"] }),
    /range\/bad.lua:2: syntax error/,
  );
  editor.write("bad.lua", "");
  await editor.launch();
  await assert.rejects(editor.dc.launchRequest({ packs: ["pack"] }), /already/);
});

inRange(
  "a request that is wrong or out of turn is refused, and the session goes on",
  async (editor) => {
    await editor.open();
    await assert.rejects(editor.breakAt("rising.lua", ADD), /`launch` or `attach` comes first/);
    await editor.launch();
    for (const request of ["next", "stepBack", "reverseContinue", "stackTrace"]) {
      await assert.rejects(editor.dc.send(request, { threadId: 1 }), /not stopped/);
    }
    await assert.rejects(editor.dc.send("dance"), /`dance` is not a request/);
    await assert.rejects(
      editor.dc.send("setBreakpoints", { source: 5 }),
      /arguments of `setBreakpoints`/,
    );
    for (const body of ["{ nope", "[]", '{"seq":1}']) {
      editor.adapter.stdin.write(`Content-Length: ${body.length}\r\n\r\n${body}`);
    }
    await editor.says(/(is not a request[\s\S]*){3}/);
    await editor.breakAt("rising.lua", ADD);
    await editor.go("configurationDone");
    const [{ variablesReference }] = (await editor.dc.scopesRequest({ frameId: 1 })).body.scopes;
    await editor.go("next");
    await assert.rejects(editor.dc.variablesRequest({ variablesReference }), /no variable/);
    await assert.rejects(editor.dc.scopesRequest({ frameId: 9 }), /no frame 9/);
  },
);

inRange("a stream that cannot be followed ends the adapter, with the reason", async (editor) => {
  for (const [input, why] of [
    ["hello\r\n\r\n", /must begin with `Content-Length/],
    ['{"seq":1}\n', /must begin with `Content-Length/],
    ["Content-Length: many\r\n\r\n", /must be a number/],
    ["Content-Length: 99999999999\r\n\r\n", /must be a number up to/],
    ["x".repeat(5000), /must begin|over 1024 bytes/],
  ]) {
    const { status, stdout, stderr } = spawnSync(PROGRAM, ["debug"], { ...editor.options, input });
    assert.equal(status, 2);
    assert.match(String(stderr), why);
    assert.match(String(stdout), /"terminated"/);
  }
  const input = "Content-Length: 50\r\n\r\n{";
  assert.equal(spawnSync(PROGRAM, ["debug"], { ...editor.options, input }).status, 0);
});

inRange("a launched battle ends with its editor", async (editor) => {
  await editor.launch();
  await editor.breakAt("rising.lua", ADD);
  await editor.go("configurationDone");
  editor.adapter.stdin.end();
  assert.deepEqual(await once(editor.adapter, "exit"), [0, null]);
});

const PLAY = ["play", "pack", "--no-open", "--port", "0", "--paused"];

for (const [how, leave] of Object.entries({
  disconnects: (editor) => editor.dc.disconnectRequest(),
  "is killed": (editor) => editor.adapter.kill("SIGKILL"),
  freezes: (editor) => editor.adapter.kill("SIGSTOP"),
})) {
  inRange(`a joined battle goes on when the editor ${how} at a stop`, async (editor) => {
    await editor.attach(PLAY);
    await editor.page("speed", { speed: 16 });
    await editor.breakAt("rising.lua", ADD);
    await editor.go("continue");
    const { paused, stopped } = await editor.page("frame");
    assert(paused && stopped);
    await leave(editor);
    await editor.until(async () => (await editor.page("frame")).battle.outcome, "an outcome");
    editor.adapter.kill("SIGCONT");
  });
}

inRange("the page and an editor share one stop", async (editor) => {
  await editor.attach(PLAY);
  await editor.breakAt("rising.lua", ADD);
  await editor.says(/The battle is paused in the page/);
  assert.match(await editor.go("pause"), /self.state.hits \+ 1/);
  assert.equal(editor.stop.reason, "pause");
  await editor.stopAfter(() => editor.page("pause", { paused: false }));
  assert.equal(await editor.value("extra"), "10");
  await editor.stopAfter(() => editor.page("set", { key: "range.rising.step", value: "3" }));
  assert.equal(await editor.value("extra"), "3");
  await Promise.all([editor.event("continued"), editor.page("seek", { tick: 0 })]);

  const source = "world.damage(world.houses()[2]:units()[1], { amount = 7, attacker = unit })";
  await editor.stopAfter(() => editor.page("eval", { source, unit: 1 }));
  assert.equal(await editor.value("hit.amount, event.cause"), '7, "console"');
  editor.games[0].kill();
  await editor.event("terminated");
});

inRange("attaching where nothing is played says what to do", async (editor) => {
  await editor.attach(PLAY);
  await editor.dc.disconnectRequest();
  editor.games[0].kill();
  await once(editor.games[0], "exit");
  await editor.open();
  await assert.rejects(
    editor.dc.attachRequest({ url: editor.address.href }),
    /start `brevet play`/,
  );
});
