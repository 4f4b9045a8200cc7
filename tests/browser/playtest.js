// A `brevet play` in a folder of its own, and a headless Chromium looking at it.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import consumers from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const PATIENCE_MS = 60_000;
const BROWSERS = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];

const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export function launch() {
  const folders = process.env.PATH.split(path.delimiter);
  const candidates = folders.flatMap((folder) => BROWSERS.map((name) => path.join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find(fs.existsSync);
  assert(executablePath, "put Chromium on PATH, or name it in CHROMIUM");
  return chromium.launch({ executablePath, args: FLAGS });
}

export class Playtest {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "brevet-"));
  faults = [];

  constructor(browser) {
    this.browser = browser;
    fs.cpSync(new URL("duel", import.meta.url), this.path(""), { recursive: true });
  }

  path(file) {
    return path.join(this.folder, "duel", file);
  }

  /** Changes a file of the pack `duel`. */
  edit(file, from, to) {
    const text = fs.readFileSync(this.path(file), "utf8");
    assert(text.includes(from), `no \`${from}\` in ${file}`);
    fs.writeFileSync(this.path(file), text.replaceAll(from, to));
  }

  write(file, text) {
    fs.writeFileSync(this.path(file), text);
  }

  append(file, text) {
    fs.appendFileSync(this.path(file), `\n${text}\n`);
  }

  /** The path of `brevet`, its arguments, and where it runs. */
  command(args) {
    assert(process.env.BREVET, "name the `brevet` to test in BREVET");
    const env = { ...process.env, BREVET_HOME: path.join(this.folder, "home") };
    const options = { cwd: this.folder, env, stdio: ["ignore", "pipe", "pipe"] };
    return [path.resolve(process.env.BREVET), args, options];
  }

  /** Runs a command, and opens the file that it writes. */
  async openFile(args, file) {
    spawnSync(...this.command(args));
    this.page = await this.browser.newPage();
    await this.page.goto(pathToFileURL(path.join(this.folder, file)).href);
  }

  start(args = ["duel", "--paused"], port = "0") {
    return this.serve(["play", "--no-open", "--port", port, ...args]);
  }

  /** Starts a command whose first line gives the page's address. */
  async serve(args) {
    this.child = spawn(...this.command(args));
    const said = consumers.text(this.child.stderr);
    const ended = once(this.child, "exit");
    for await (const line of readline.createInterface(this.child.stdout)) {
      this.address = new URL(line.match(/http:\S+/)[0]);
      return;
    }
    assert.fail(`the command printed no address, and ended with ${await ended}: ${await said}`);
  }

  async open(viewport = { width: 1440, height: 860 }, prepare = async () => {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    this.page = await this.browser.newPage({ viewport, permissions });
    this.page.setDefaultTimeout(PATIENCE_MS);
    this.page.on("pageerror", (error) => this.faults.push(error.stack));
    this.page.on("console", (message) => {
      const isRefusal = message.text().startsWith("Failed to load resource");
      if (message.type() === "error" && !isRefusal) this.faults.push(message.text());
    });
    await prepare(this.page);
    await this.page.goto(this.address.href);
    await this.page.locator("#play[aria-label]").waitFor({ state: "attached" });
    return this.page;
  }

  async stop() {
    if (!this.child || this.child.exitCode !== null || this.child.signalCode) return;
    this.child.kill();
    await once(this.child, "exit");
  }

  async close() {
    await this.page?.close();
    await this.stop();
    fs.rmSync(this.folder, { recursive: true });
    assert.deepEqual(this.faults, []);
  }

  /** Waits until something that `selector` finds shows this text. */
  async shows(selector, hasText) {
    const found = this.page.locator(selector).filter({ hasText, visible: true }).first();
    await found.waitFor().catch(async () => {
      const shown = await this.texts(selector);
      assert.fail(`no ${hasText} in ${selector}, which shows ${JSON.stringify(shown)}`);
    });
    return found;
  }

  texts(selector) {
    return this.page.locator(selector).allInnerTexts();
  }

  at(tick) {
    return this.shows("#tick", new RegExp(`^tick ${tick}$`));
  }

  /** Steps on with the keyboard. */
  async step(ticks) {
    const from = Number((await this.page.textContent("#tick")).split(" ")[1]);
    await this.page.evaluate(() => document.activeElement.blur());
    for (let left = ticks; left > 0; left -= left >= 75 ? 75 : 1) {
      await this.page.keyboard.press(left >= 75 ? ">" : ".");
    }
    await this.at(from + ticks);
  }

  /** Clicks the battlefield at a cell. */
  async click(x, y, button = "left") {
    const position = await this.page.evaluate(
      async ([x, y]) => {
        const { camera, screenX, screenY } = await import("/field/camera.js");
        camera.following = false;
        return { x: screenX(x), y: screenY(y) };
      },
      [x, y],
    );
    await this.page.click("#field", { position, button });
  }

  tab(name) {
    return this.page.getByRole("tab", { name }).click();
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  async type(label, text) {
    const input = this.page.getByLabel(label, { exact: true });
    await input.fill(text);
    await input.press("Enter");
  }
}
