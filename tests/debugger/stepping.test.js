// Breakpoints, values and steps, in the arena. `rising.lua` gives the figures.

import assert from "node:assert/strict";
import { testsOn } from "./editor.js";

const inRange = testsOn("range");

const COUNT = "self.state.hits = self.state.hits + 1";
const CALL = "local extra = sums.up_to(self.state.hits) * self.params.step";
const ADD = "hit.amount = hit.amount + extra";
const XP = "self.unit:add_xp(extra)";
const PRINT = 'print("hit", self.state.hits)';

async function stopAt(editor, breakpoint, file = "rising.lua", args = {}) {
  await editor.launch(args);
  await editor.breakAt(file, breakpoint);
  return editor.go("configurationDone");
}

/** Stops in a rule that runs this body once, on the line that has `-- here`. */
async function stopIn(editor, body, breakpoints = ["-- here"]) {
  const rule = `rule("once", { on = { match_started = function(self)\n${body}\nend } })`;
  editor.write("once.lua", `${rule}\nenable("once")`);
  await editor.launch();
  await editor.breakAt("once.lua", ...breakpoints);
  return editor.go("configurationDone");
}

inRange("a stop shows locals, self, the event, units, houses and commands", async (editor) => {
  assert.equal(await stopAt(editor, PRINT), PRINT);
  assert.equal(editor.stop.reason, "breakpoint");
  assert.equal(editor.frames[0].name, "range.rising before.damage_dealt of tank#1");
  assert.equal((await editor.tree(["Locals"])).extra, "10");
  assert.deepEqual(await editor.tree(["Locals", "self", "state"]), { hits: "1" });
  assert.deepEqual(await editor.tree(["Handler", "self", "params"]), { step: "10" });
  assert.equal((await editor.tree(["Handler", "event"])).amount, "110");
  assert.deepEqual(await editor.tree(["Upvalues", "sums"]), { up_to: "function" });
  const post = await editor.tree(["Locals", "hit", "target"]);
  assert.deepEqual(
    [post.hp, post.x, post.house, post.type],
    ["1000", "14", "house red", "type post"],
  );
  assert.deepEqual(await editor.tree(["Locals", "hit", "target", "house", "units"]), {
    "[1]": "post#2",
  });
  // The match keeps a call's state only once it has returned.
  const held = ["Locals", "self", "unit", "bonuses", '["range.rising"]', "state"];
  assert.deepEqual(await editor.tree(held), { hits: "0" });
  assert.deepEqual(await editor.tree(["Commands"]), { 1: "tank#1:add_xp(amount = 10)" });
  await editor.go("stepBack");
  assert.deepEqual(await editor.tree(["Commands"]), {});
});

inRange("stepBack is the mirror of next, with the values as they were", async (editor) => {
  await stopAt(editor, COUNT);
  assert.deepEqual(await editor.walk("next", 5), [CALL, ADD, XP, PRINT, "end,"]);
  assert.equal(await editor.value("hit.amount, self.state.hits, extra"), "110, 1, 10");
  assert.deepEqual(await editor.walk("stepBack", 5), [PRINT, XP, ADD, CALL, COUNT]);
  assert.equal(await editor.value("hit.amount, self.state.hits"), "100, 0");
  await assert.rejects(editor.value("extra"), /this line has no variable `extra`/);
  await editor.walk("next", 5);
  assert.equal(editor.output, "hit  1\n");

  // Beyond either end of a call lies the next, or the last.
  assert.equal(await editor.go("next"), COUNT);
  assert.equal(await editor.value("self.state.hits"), "1");
  assert.equal(await editor.go("stepBack"), "end,");
  assert.equal(await editor.value("hit.amount"), "110");
});

inRange("it steps into a module and out again, and each frame has its locals", async (editor) => {
  await stopAt(editor, { line: CALL, hitCondition: "2" });
  const loop = ["for term = 1, count do", "total = total + term"];
  assert.deepEqual(await editor.walk("stepIn", 5), ["local total = 0", ...loop, ...loop]);
  assert.deepEqual(await editor.tree(["Locals"]), { term: "2", count: "2", total: "1" });
  assert.deepEqual(
    editor.frames.map(({ name, source, line }) => [name.split(" ")[0], source.path, line]),
    [
      ["up_to", editor.path("lib/sums.lua"), 8],
      ["range.rising", editor.path("rising.lua"), 10],
    ],
  );
  assert.equal(await editor.value("hit.target.hp", 1), "890");
  assert.deepEqual((await editor.walk("stepBack", 5)).at(-1), CALL);
  await editor.go("stepIn");
  assert.equal(await editor.go("stepOut"), ADD);
  assert.equal(await editor.value("extra"), "30");
});

inRange(
  "reverseContinue goes to earlier ticks, and the battle still ends as it would",
  async (editor) => {
    await stopAt(editor, { line: ADD, condition: "hit.target.hp < 500" });
    assert.equal(await editor.value("extra, hit.target.hp"), "150, 400");
    const tick = Number(await editor.value("world.tick"));
    await editor.breakAt("rising.lua", { line: ADD, condition: "self.state.hits % 2 == 0" });
    await editor.go("reverseContinue");
    assert.equal(await editor.value("extra, world.tick"), `100, ${tick - 20}`);
    await editor.go("reverseContinue");
    assert.equal(await editor.value("extra, hit.target.hp"), "30, 890");
    assert.equal(await editor.go("reverseContinue"), COUNT);
    await editor.says(/no earlier stop/);
    for (const extra of ["30", "100", "210"]) {
      await editor.go("continue");
      assert.equal(await editor.value("extra"), extra);
    }
    assert.equal(await editor.finish(), 0);
    await editor.says(/Victory for blue/);
  },
);

inRange("a hit count means the same hit in both directions", async (editor) => {
  await stopAt(editor, { line: ADD, hitCondition: "% 2" });
  const hits = [await editor.value("self.state.hits")];
  for (const request of ["continue", "reverseContinue", "continue", "continue"]) {
    await editor.go(request);
    hits.push(await editor.value("self.state.hits"));
  }
  assert.deepEqual(hits, ["2", "4", "2", "4", "6"]);
});

inRange("log messages come in order with prints, and stop nothing", async (editor) => {
  await editor.launch({ set: { "range.rising.step": 400 } });
  await editor.breakAt(
    "rising.lua",
    { line: ADD, logMessage: "{hit.target} gets {extra} more {#{1, 2}} {hit.nope}" },
    { line: "end,", logMessage: "done", hitCondition: ">1" },
  );
  assert.equal(await editor.finish("configurationDone"), 0);
  const lines = editor.output.replace(/<unknown .*>/g, "<>").split("\n");
  const first = ["post#2 gets 400 more 2 <>", "hit  1"];
  assert.deepEqual(lines.slice(0, 5), [...first, "post#2 gets 1200 more 2 <>", "hit  2", "done"]);
});

inRange("evaluate changes nothing, and is budgeted", async (editor) => {
  await stopAt(editor, ADD);
  for (const [expression, refusal] of [
    ["hit.target:destroy()", /only reads/],
    ["hit:cancel()", /only reads/],
    ["extra = 500", /not an expression/],
    ["(function() while true do end end)()", /more than 500000 fuel/],
    ["(function() local function f() return 1 + f() end return f() end)()", /stack overflow/],
    ["string.rep('x', 1e9)", /over budget/],
    ["hit.amont", /did you mean `amount`/],
    ["extar", /no variable `extar`.*did you mean `extra`/],
    ["1 +", /syntax error/],
  ]) {
    await assert.rejects(editor.value(expression), refusal);
  }
  await editor.value("(function() extra = 7 self.state.hits = 99 end)()");
  assert.equal(await editor.value("math.random()"), await editor.value("math.random()"));
  await editor.go("continue");
  assert.equal(await editor.value("hit.target.hp, self.state.hits"), "890, 2");
});

inRange("a condition that fails stops, and says why", async (editor) => {
  await stopAt(editor, { line: ADD, condition: "hit.target:destroy()" });
  await editor.says(/The condition `hit.target:destroy\(\)` failed: a debugger only reads/);
  await editor.go("continue");
  assert.equal(await editor.value("hit.target.hp"), "890");
});

inRange("a failure stops on its line, with its locals", async (editor) => {
  editor.edit("lib/sums.lua", "total + term", "total + (term < 3 and term or nil)");
  await editor.launch();
  assert.match(await editor.go("configurationDone"), /^total = total/);
  assert.equal(editor.stop.reason, "exception");
  assert.match(editor.stop.text, /arithmetic/);
  assert.deepEqual(await editor.tree(["Locals"]), { term: "3", count: "3", total: "3" });
  assert.equal(await editor.value("hit.target.hp", 1), "760");
  assert.match((await editor.dc.exceptionInfoRequest({ threadId: 1 })).body.description, /nil/);
  await editor.walk("stepBack", 2);
  assert.equal(await editor.value("term"), "2");
  await editor.dc.setExceptionBreakpointsRequest({ filters: [] });
  assert.equal(await editor.finish(), 0);
});

inRange("a failure after a call has come back is the caller's", async (editor) => {
  editor.edit("rising.lua", "self.params.step", "self.params.stpe");
  await editor.launch();
  assert.match(await editor.go("configurationDone"), /stpe/);
  assert.equal(editor.frames.length, 1);
  assert.equal(await editor.go("stepBack"), COUNT);
});

inRange("a state that is refused stops at the handler's end", async (editor) => {
  editor.edit("rising.lua", PRINT, "self.state.kept = print");
  await editor.launch();
  assert.equal(await editor.go("configurationDone"), "end,");
  assert.equal(editor.stop.reason, "exception");
  assert.equal(await editor.value("self.state.kept"), "function");
});

inRange("an endless loop and an endless recursion stop where they run over", async (editor) => {
  const loop = "local turns = 0\nwhile true do turns += 1 end";
  assert.match(await stopIn(editor, loop, []), /while true/);
  assert.equal(editor.stop.reason, "exception");
  assert(Number(await editor.value("turns")) > 400_000);
  await editor.says(/only its first 100000 lines/);
  const dive = "local function dive(depth)\nreturn 1 + dive(depth + 1)\nend\ndive(1)";
  await editor.stopAfter(() => editor.edit("once.lua", loop, dive));
  if (editor.stop.reason !== "exception") await editor.go("continue");
  assert.match(editor.stop.text, /stack overflow/);
  assert.equal(editor.frames[0].name, "dive");
});

inRange("the local that a line sees is the one that is shown", async (editor) => {
  const body = `local a, b = 1, 1
    local a = a + 1 -- hides in its block
    do
      local b = 5
      local self = b
      local b = b + 1 -- again
      print(a, b) -- here
    end
    print(b) -- after`;
  await stopIn(editor, body, ["hides in", "again", "-- here", "-- after"]);
  const seen = [await editor.value("a, b")];
  for (let more = 0; more < 3; more++) {
    await editor.go("continue");
    const { a, b } = await editor.tree(["Locals"]);
    seen.push(`${a}, ${b}`);
  }
  assert.deepEqual(seen, ["1, 1", "2, 5", "2, 6", "2, 1"]);
});

inRange("every kind of line is a step, in coroutines and callbacks too", async (editor) => {
  const body = `local n = 0 -- here
    while n < 1 do
      n += 1
    end
    repeat
      n -= 1
    until n == 0
    if n > 0 then
      n = 9
    elseif n == 0 then
      n = 2
    end
    local pass = coroutine.wrap(function()
      coroutine.yield(n)
    end)
    pass()
    pcall(function()
      error("caught")
    end)
    if n then return end`;
  await stopIn(editor, body);
  const ran = [2, 3, 2, 5, 6, 7, 8, 10, 11, 13, 16, 14, 17, 18, 20];
  const lines = ran.map((it) => body.split("\n")[it - 1].trim());
  assert.deepEqual(await editor.walk("stepIn", ran.length), lines);
  assert.deepEqual(await editor.walk("stepBack", 2), ["pcall(function()", "pass()"]);
});

inRange(
  "no metamethod of a script runs to show a value, and large tables are cut",
  async (editor) => {
    const body = `local function spin() while true do end end
    local trap = setmetatable({ own = 1 }, { __index = spin, __tostring = spin, __len = spin })
    local many, ring = {}, {}
    for index = 1, 1500 do many[index] = 0 end
    ring.next = ring
    print("<b>\\27[2J") -- here`;
    await stopIn(editor, body);
    const { trap, many, ring } = await editor.tree(["Locals"]);
    assert.deepEqual([trap, many, ring], ["{ own = 1 }", "{...}", "{ next = { next = {...} } }"]);
    const listed = await editor.tree(["Locals", "many"]);
    assert.deepEqual(
      [listed["[1000]"], listed["[1001]"], listed["(more)"]],
      ["0", undefined, "500"],
    );
    await editor.go("next");
    await editor.says(/^<b>\\u\{1b\}\[2J$/m);
  },
);

inRange("saving while stopped runs that call again under the new code", async (editor) => {
  await stopAt(editor, { line: XP, condition: "self.state.hits == 2" });
  assert.equal(await editor.value("hit.amount"), "130");
  const edit = (from, to) => editor.stopAfter(() => editor.edit("rising.lua", from, to));
  assert.equal(await edit(ADD, "-- Twice.\nhit.amount = hit.amount + 2 * extra"), XP);
  assert.equal(await editor.value("hit.amount, hit.target.hp"), "160, 890");

  // The stop and the breakpoints keep to their lines, though the file does not load.
  const half = "Twice!\n\n\n";
  assert.equal(await edit("-- Twice.", half), XP);
  const [moved] = await editor.breakAt("rising.lua", XP);
  assert.equal(moved.line, editor.line("rising.lua", XP));
  await editor.says(/Edit refused[\s\S]*rising.lua/);
  assert.equal(await editor.value("hit.amount"), "160");
  assert.equal(await edit(half, "-- Twice."), XP);

  // The first hit keeps the code that it was played with.
  assert.equal(await editor.go("reverseContinue"), XP);
  assert.match(editor.frames[0].source.name, /before the edit/);
  assert.equal(await editor.value("hit.amount"), "110");
  await editor.walk("continue", 2);
  assert.equal(await editor.value("hit.target.hp"), "730");
});

inRange("a save mends a call that fails as the match starts", async (editor) => {
  await stopIn(editor, "local half = nil\nprint(half / 2)", []);
  assert.equal(
    await editor.stopAfter(() => editor.edit("once.lua", "nil", "5")),
    "print(half / 2)",
  );
  assert.equal(editor.stop.reason, "step");
  assert.equal(await editor.finish(), 0);
  await editor.says(/^2\.5$/m);
});

inRange(
  "a test is debugged by a part of its name, both ways, and through an edit",
  async (editor) => {
    await stopAt(editor, { line: XP, hitCondition: ">= 1" }, "rising.lua", { test: "second hit" });
    await editor.go("continue");
    assert.equal(await editor.value("hit.amount"), "130");
    await editor.go("reverseContinue");
    assert.equal(await editor.value("hit.amount"), "110");
    await editor.stopAfter(() => editor.edit("rising.lua", "step = 10", "step = 20"));
    assert.equal(await editor.value("hit.amount"), "120");
    await editor.breakAt("rising.lua");
    assert.equal(await editor.finish(), 1);
    await editor.says(/FAIL {2}the second hit is harder[\s\S]*760/);
  },
);

inRange("a test takes `set`, and ends with 0 if it passes", async (editor) => {
  await editor.launch({ test: "the first hit is as hard as ever", set: ["range.rising.step=0"] });
  assert.equal(await editor.finish("configurationDone"), 0);
});

inRange("a loop on one line is one step, either way", async (editor) => {
  await stopIn(editor, "local sum = 0 -- here\nfor term = 1, 50 do sum += term end\nprint(sum)");
  assert.equal((await editor.walk("next", 2))[1], "print(sum)");
  assert.equal(await editor.value("sum"), "1275");
  assert.match(await editor.go("stepBack"), /^for term/);
  assert.equal(await editor.value("sum"), "0");
});

inRange("an edit that makes the stopped call fail sooner stops there", async (editor) => {
  await stopAt(editor, XP);
  await editor.stopAfter(() => editor.edit("rising.lua", "params.step", "params.stpe"));
  assert.deepEqual([editor.stop.reason, editor.frames[0].line], ["exception", 10]);
});

inRange("a condition with a misspelt name stops, and says so", async (editor) => {
  await stopAt(editor, { line: ADD, condition: "extar == 30" });
  await editor.says(/no variable `extar`/);
});
