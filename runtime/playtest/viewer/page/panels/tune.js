// Every setting and param, to change in the running battle, and the line that makes a change stay.

import { act, call } from "../api.js";
import { byId, h, render } from "../dom.js";
import { empty, place, prose } from "../format.js";
import { announce, on } from "../store.js";
import { keepFresh, showTab } from "../tabs.js";
import { toast } from "../toasts.js";

/**
 * @typedef {object} Knob
 * @property {string} key As `--set` takes it.
 * @property {string} name
 * @property {string} value
 * @property {"boolean" | "number" | "text"} kind
 * @property {boolean} changed
 * @property {string | null} hint
 */

/**
 * A bonus, a rule, or the settings of one pack.
 * @typedef {object} Group
 * @property {string} name
 * @property {string} section
 * @property {string | null} summary
 * @property {string | null} location
 * @property {Knob[]} knobs
 * @property {string | null} line What to copy to keep the changes.
 */

const search = byId("tune-text", HTMLInputElement);

/** @type {Group[] | null} */
let groups = null;

/** @param {string} name */
export function tuneBonus(name) {
  search.value = name;
  showTab("tune");
}

/** @param {Knob} knob */
function knobRow({ key, name, value, kind, changed, hint }) {
  /** @param {{ target: HTMLInputElement }} event */
  const onchange = async ({ target }) => {
    await act("set", { key, value: kind === "boolean" ? String(target.checked) : target.value });
  };
  const input =
    kind === "boolean"
      ? { type: "checkbox", checked: value === "true" }
      : { type: kind, value, step: "any", spellcheck: "false" };
  const onclick = () => act("set", { key, value: null });
  return h(
    changed ? "div.param.changed" : "div.param",
    { "data-key": key },
    h("code", {}, name),
    h("input", { ...input, onchange, "aria-label": key }),
    changed && h("button.close", { onclick, title: "Undo", "aria-label": `Undo ${key}` }, "×"),
    hint && h("p.dim", {}, prose(hint)),
  );
}

/** @param {string} line */
function snippet(line) {
  const onclick = () =>
    navigator.clipboard.writeText(line).then(
      () => toast({ kind: "done", title: "Copied", lines: [`\`${line}\``] }),
      () => toast({ kind: "declined", title: "The browser keeps the clipboard to itself" }),
    );
  return h("div.snippet", {}, h("code", {}, line), h("button", { onclick }, "Copy"));
}

/** @param {Group} group */
function card({ name, summary, location, knobs, line }) {
  return h(
    "div.card",
    { "data-key": name },
    h("h3", { title: location }, name),
    summary && h("p.dim", {}, prose(summary)),
    knobs.length > 0 ? knobs.map(knobRow) : place("no params"),
    line && snippet(line),
  );
}

async function refresh() {
  groups ??= /** @type {Group[]} */ (await call("knobs"));
  const wanted = search.value.trim().toLowerCase().replaceAll(" ", "_");
  const found = groups.filter(({ name, knobs }) =>
    wanted
      ? [name, ...knobs.map(({ key }) => key)].some((it) => it.toLowerCase().includes(wanted))
      : knobs.length > 0,
  );
  const cards = found.flatMap((group, index) => [
    group.section !== found[index - 1]?.section && h("h4", {}, group.section),
    card(group),
  ]);
  render(byId("tune-list"), found.length > 0 ? cards : empty("Nothing by that name is in use."));
}

export function startTune() {
  keepFresh("tune", refresh);
  on("setup", () => {
    groups = null;
  });
  search.oninput = () => announce("stale");
}
