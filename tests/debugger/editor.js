// An editor that drives `brevet debug`, on a copy of a pack in a folder of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { test } from "node:test";
import { DebugClient } from "@vscode/debugadapter-testsupport";

const PATIENCE_MS = 300_000;
const threadId = 1;

export const PROGRAM = path.resolve(process.env.BREVET);

export class Editor {
  folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "brevet-")));
  options = {
    cwd: this.folder,
    env: { ...process.env, BREVET_HOME: path.join(this.folder, "home") },
  };
  output = "";
  games = [];

  constructor(pack) {
    fs.cpSync(pack, this.path(""), { recursive: true });
  }

  path(file) {
    return path.join(this.folder, "pack", file);
  }

  write(file, text) {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), text);
  }

  edit(file, from, to) {
    const text = fs.readFileSync(this.path(file), "utf8");
    assert(text.includes(from), `no \`${from}\` in ${file}`);
    this.write(file, text.replaceAll(from, to));
  }

  /** The number of the line that holds this text. */
  line(file, text) {
    const lines = fs.readFileSync(this.path(file), "utf8").split("\n");
    const index = lines.findIndex((it) => it.includes(text));
    assert(index >= 0, `no \`${text}\` in ${file}`);
    return index + 1;
  }

  /** Starts an adapter. */
  async open(client = {}) {
    this.dc = new DebugClient(PROGRAM, "debug", "brevet", this.options);
    this.dc.defaultTimeout = PATIENCE_MS;
    this.dc.on("output", ({ body }) => {
      this.output += body.output;
    });
    await this.dc.start();
    this.adapter = this.dc._adapterProcess;
    return (await this.dc.initializeRequest({ adapterID: "brevet", ...client })).body;
  }

  async launch(args = {}) {
    if (!this.dc) await this.open();
    await Promise.all([
      this.event("initialized"),
      this.dc.launchRequest({ packs: ["pack"], ...args }),
    ]);
  }

  /** Starts a game whose first line gives its address, and joins it. */
  async attach(args) {
    const game = spawn(PROGRAM, args, { ...this.options, stdio: ["ignore", "pipe", "ignore"] });
    this.games.push(game);
    const [line] = await once(readline.createInterface(game.stdout), "line");
    this.address = new URL(line.match(/http:\S+/)[0]);
    await this.join();
  }

  async join() {
    await this.open();
    const port = Number(this.address.port);
    await Promise.all([this.event("initialized"), this.dc.attachRequest({ port })]);
  }

  /** Makes a call as the game's page would. */
  async page(name, body = {}) {
    const [, token] = (await (await fetch(this.address)).text()).match(/token" content="(\w+)"/);
    const request = {
      method: "POST",
      headers: { "X-Brevet-Token": token },
      body: JSON.stringify(body),
    };
    return (await fetch(new URL(`/api/${name}`, this.address), request)).json();
  }

  /** Unlike the client's own, it leaves no timer behind. */
  async event(name) {
    const [event] = await once(this.dc, name, { signal: AbortSignal.timeout(PATIENCE_MS) });
    return event.body;
  }

  async until(isSo, what) {
    for (const end = Date.now() + PATIENCE_MS; !(await isSo()); ) {
      assert(Date.now() < end, `never: ${what}\n${this.output}`);
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  }

  says(pattern) {
    return this.until(() => pattern.test(this.output), pattern);
  }

  /** Each is a part of a line's text, a line's number, or an object with one of those as `line`. */
  async breakAt(file, ...wanted) {
    const breakpoints = wanted
      .map((it) => (typeof it === "object" ? it : { line: it }))
      .map((it) => (typeof it.line === "string" ? { ...it, line: this.line(file, it.line) } : it));
    const source = { path: this.path(file) };
    return (await this.dc.setBreakpointsRequest({ source, breakpoints })).body.breakpoints;
  }

  /** Does something, and waits for the stop that comes of it. Gives the text of that line. */
  async stopAfter(deed) {
    [this.stop] = await Promise.all([this.event("stopped"), deed()]);
    this.frames = (await this.dc.stackTraceRequest({ threadId })).body.stackFrames;
    const [{ source, line }] = this.frames;
    const text = source.path
      ? fs.readFileSync(source.path, "utf8")
      : (await this.dc.sourceRequest({ sourceReference: source.sourceReference })).body.content;
    return text.split("\n")[line - 1].trim();
  }

  go(request) {
    return this.stopAfter(() => this.dc.send(request, { threadId }));
  }

  /** The lines that a request, made so many times, stops on. */
  async walk(request, times) {
    const lines = [];
    while (lines.length < times) lines.push(await this.go(request));
    return lines;
  }

  /** Gives the exit code. */
  async finish(request = "continue") {
    const events = [this.event("exited"), this.event("terminated")];
    const [{ exitCode }] = await Promise.all([...events, this.dc.send(request, { threadId })]);
    return exitCode;
  }

  async value(expression, frame = 0) {
    const frameId = this.frames[frame].id;
    return (await this.dc.evaluateRequest({ expression, frameId })).body.result;
  }

  /** The values in a scope, or under a path of names from one. */
  async tree([scope, ...names], frame = 0) {
    let parts = (await this.dc.scopesRequest({ frameId: this.frames[frame].id })).body.scopes;
    for (const name of [scope, ...names]) {
      const part = parts.find((it) => it.name === name);
      assert(part?.variablesReference, `no ${name} to open among ${JSON.stringify(parts)}`);
      const { variablesReference } = part;
      parts = (await this.dc.variablesRequest({ variablesReference })).body.variables;
    }
    return Object.fromEntries(parts.map((it) => [it.name, it.value]));
  }

  async close() {
    const running = [this.adapter, ...this.games].filter(
      (it) => it?.exitCode === null && !it.signalCode,
    );
    await Promise.all(running.map((it) => it.kill() && once(it, "exit")));
    fs.rmSync(this.folder, { recursive: true });
  }
}

/** Makes tests that are each given an editor on a copy of this pack. */
export function testsOn(pack) {
  return (name, body) =>
    test(name, async (t) => {
      const editor = new Editor(new URL(pack, import.meta.url));
      t.after(() => editor.close());
      await body(editor);
    });
}
