// With a breakpoint on every line of every shipped script, each scenario ends on its usual checksum.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { PROGRAM, testsOn } from "./editor.js";

const MODS = fileURLToPath(new URL("../../mods", import.meta.url));
/** In turn: one that stops, one whose condition draws dice and asks the world, and a message. */
const KINDS = [
  { hitCondition: "2" },
  { condition: "math.random() + #world.houses()[1]:units() < 0" },
  { logMessage: "{self.state} {world.tick}", hitCondition: "% 100" },
];

for (const pack of fs
  .readdirSync(MODS)
  .filter((it) => fs.existsSync(path.join(MODS, it, "scenarios")))) {
  for (const file of fs.readdirSync(path.join(MODS, pack, "scenarios"))) {
    const scenario = path.basename(file, ".toml");
    // Those for benchmarks need a release build, and are asked for with LARGE=1.
    if (scenario.startsWith("large") !== Boolean(process.env.LARGE)) continue;
    testsOn("range")(`${pack}: ${scenario}`, async (editor) => {
      const run = spawnSync(
        PROGRAM,
        ["run", pack, "--scenario", scenario, "--json"],
        editor.options,
      );
      const { checksum } = JSON.parse(run.stdout);

      await editor.launch({ packs: [pack], scenario });
      for (const source of (await editor.dc.send("loadedSources")).body.sources) {
        const { sourceReference } = source;
        const { content } = (await editor.dc.sourceRequest({ sourceReference })).body;
        const lines = content.split("\n");
        const breakpoints = lines.map((_, at) => ({ line: at + 1, ...KINDS[at % KINDS.length] }));
        await editor.dc.setBreakpointsRequest({ source, breakpoints });
      }
      const stops = [];
      editor.dc.on("stopped", async ({ body }) => {
        stops.push(body.text ?? body.reason);
        await editor.dc.evaluateRequest({ expression: "self.state, self.unit" });
        await editor.dc.continueRequest({ threadId: 1 });
      });
      assert.equal(await editor.finish("configurationDone"), 0);
      assert.match(editor.output, new RegExp(`Checksum ${checksum}`));
      assert(stops.includes("breakpoint"));
    });
  }
}
