// The debugger on an example game in another language. Its arguments are the example's folder, the pack
// inside that, and the command that plays it there with an inspector.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import readline from "node:readline";
import { pathToFileURL } from "node:url";
import { testsOn } from "./editor.js";

const [folder, pack, program, ...args] = process.argv.slice(2);
const FILE = `${pack}/probe.lua`;
const SCRIPT = `bonus("probe", {
  every = 5,
  tick = function(self)
    local hp = self.unit.hp
    local twice = 2 * hp
    print(twice)
  end,
})
grant("probe")`;

testsOn(pathToFileURL(folder))("a script stops, and the game answers meanwhile", async (editor) => {
  editor.write(FILE, SCRIPT);
  const game = spawn(program, args, { cwd: editor.path(""), stdio: ["ignore", "pipe", "ignore"] });
  editor.games.push(game);
  for await (const line of readline.createInterface(game.stdout)) {
    if (!line.includes("http:")) continue;
    editor.address = new URL(line.match(/http:\S+/)[0]);
    break;
  }
  game.stdout.resume();
  await editor.join();

  await editor.stopAfter(() => editor.breakAt(FILE, "print(twice)"));
  const hp = Number(await editor.value("self.unit.hp"));
  assert(hp > 0);
  assert.equal(await editor.value("twice"), `${2 * hp}`);
  assert.equal(await editor.go("stepBack"), "local twice = 2 * hp");
  await editor.go("continue");
  await editor.stopAfter(() => editor.edit(FILE, "2 * hp", "3 * hp"));
  assert.equal(await editor.value("twice / hp"), "3");
});
