// The tutorial from its second step to its end, with its own commands and scripts. It installs a pack
// for the user, so run it only in a scratch Wine prefix, as `.ci/cross/tutorial` does.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { launch, Playtest } from "../browser/playtest.js";

const TUTORIAL = fs.readFileSync(new URL("../../docs/tutorial.md", import.meta.url), "utf8");

function blocks(language) {
  const fenced = TUTORIAL.matchAll(/^```(\w*)\n(.*?)^```$/gms);
  return [...fenced].filter((it) => it[1] === language).map((it) => it[2]);
}

class Reader extends Playtest {
  cwd = this.folder;
  lines = blocks("sh")
    .flatMap((it) => it.split("\n"))
    .filter((it) => /^(brevet|cd) /.test(it));

  constructor(browser) {
    super(browser);
    fs.rmSync(this.path(""), { recursive: true });
  }

  path(file) {
    return path.join(this.folder, "last-stand", file);
  }

  command(args) {
    return [process.env.BREVET, args, { cwd: this.cwd, stdio: ["ignore", "pipe", "pipe"] }];
  }

  /** Types the tutorial's next line, which must be this one. Gives what it printed. */
  async enter(line) {
    assert.equal(this.lines.shift(), line);
    const [program, ...args] = line.split(" ");
    if (program === "cd") {
      this.cwd = path.join(this.cwd, args[0]);
    } else if (args[0] === "play") {
      await this.page?.close();
      await this.stop();
      await this.start(args.slice(1));
      await this.open();
    } else {
      const { status, stdout, stderr } = spawnSync(...this.command(args));
      assert.equal(status, 0, `${line}: ${stdout}${stderr}`);
      return `${stdout}${stderr}`;
    }
  }

  async value(name) {
    const row = await this.shows("#code .side tr", new RegExp(`^${name}[\\d.]+$`));
    return Number((await row.textContent()).slice(name.length));
  }

  /** Waits for a hit that `grudge` has handled, and opens that handler. */
  async openGrudge() {
    await this.shows(".event", "hits");
    await this.press("Pause");
    await (await this.shows(".event", "hits")).click();
    await this.page.getByRole("button", { name: /grudge before.damage_dealt/ }).click();
  }
}

test("the tutorial", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const reader = new Reader(browser);
  t.after(() => reader.close());
  const [lastStand, itsTest, grudge] = blocks("lua");

  await reader.enter("brevet new last-stand");
  await reader.enter("cd last-stand");
  await reader.enter("brevet play .");

  reader.write("last_stand.lua", lastStand);
  await reader.shows("#toasts", "last_stand");
  reader.edit("last_stand.lua", "damage_taken", "damage_takn");
  await reader.shows("#toasts", "did you mean damage_taken?");
  reader.write("last_stand.lua", lastStand);

  reader.write("tests/last_stand.lua", itsTest);
  assert.match(await reader.enter("brevet test ."), /2 passed/);
  assert.match(await reader.enter("brevet check ."), /No problems/);

  reader.write("grudge.lua", grudge);
  await reader.shows("#toasts", "grudge");
  await reader.press("Restart");
  await reader.openGrudge();
  await reader.press("Breakpoint on line 15");
  await reader.press("Play");
  await reader.shows(".line.current", "hit.amount = ");
  assert.equal(await reader.value("extra"), 0);
  await reader.press("Line back");
  await reader.shows(".line.current", "local extra");
  await reader.press("Line back");
  await reader.shows(".line.current", "self.state.owed = 0");
  const owed = await reader.value("self.state.owed");
  assert(owed > 0);
  const lines = grudge.split("\n");
  reader.write("grudge.lua", lines.with(12, lines[13]).with(13, lines[12]).join("\n"));
  await reader.shows("#code .side tr", new RegExp(`^extra${owed / 2}$`));
  await reader.press("Breakpoint on line 15");
  await reader.press("Continue");

  await reader.enter("brevet pack . -o last-stand.zip");
  await reader.enter("brevet play last-stand.zip");
  await reader.shows(".event", "hits");
  await reader.enter("brevet install last-stand.zip");
  await reader.enter("brevet play last-stand");
  await reader.shows(".event", "hits");
  assert.deepEqual(reader.lines, []);
});
