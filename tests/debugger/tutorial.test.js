// The tutorial's planted bug is found as it says, from the configurations that `brevet new` writes.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { PROGRAM, testsOn } from "./editor.js";

const TUTORIAL = fs.readFileSync(new URL("../../docs/tutorial.md", import.meta.url), "utf8");

function newPack(editor) {
  fs.rmSync(editor.path(""), { recursive: true });
  assert.equal(spawnSync(PROGRAM, ["new", "pack"], editor.options).status, 0);
  const { configurations } = JSON.parse(fs.readFileSync(editor.path(".vscode/launch.json")));
  return configurations.map((it) => ({ ...it, cwd: editor.path("") }));
}

testsOn("range")("the tutorial's grudge is forgotten one line too soon", async (editor) => {
  const [play] = newPack(editor);
  editor.write("grudge.lua", TUTORIAL.match(/```lua\n(bonus\("grudge"[^`]*)```/)[1]);
  await editor.launch({ ...play, page: false });
  await editor.breakAt("grudge.lua", "hit.amount = ");
  await editor.go("configurationDone");
  assert.equal(await editor.value("extra, self.state.owed"), "0, 0");
  assert.equal((await editor.walk("stepBack", 2))[1], "self.state.owed = 0");
  const owed = Number(await editor.value("self.state.owed"));
  assert(owed > 0);

  await editor.go("continue");
  const [reset, sum] = [
    "self.state.owed = 0",
    "local extra = self.state.owed * self.params.percent / 100",
  ];
  await editor.stopAfter(() =>
    editor.edit("grudge.lua", `${reset}\n      ${sum}`, `${sum}\n      ${reset}`),
  );
  assert.equal(await editor.value("extra"), `${owed / 2}`);
});

testsOn("range")("a new pack's configuration for a test runs it", async (editor) => {
  await editor.launch(newPack(editor)[1]);
  await editor.breakAt("second_wind.lua", ":heal(");
  await editor.go("configurationDone");
  assert.equal(await editor.finish(), 0);
});
