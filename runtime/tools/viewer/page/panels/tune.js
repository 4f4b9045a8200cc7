// Every setting and param, to change in the running battle, and the line that makes a change stay.

import { act, call } from "../api.js";
import { byId, h, render } from "../dom.js";
import { empty, place, prose } from "../format.js";
import { announce, store } from "../store.js";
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
 * @property {{ line: string, advice: string }[]} keepers What to paste, and where, to keep changes.
 */

const search = byId("tune-text", HTMLInputElement);

/** @param {string} name */
export function tuneBonus(name) {
  search.value = name;
  showTab("tune");
}

/** @param {Knob} knob */
function knobRow({ key, name, value, kind, changed, hint }) {
  /** @param {{ target: HTMLInputElement }} event */
  const onchange = async ({ target }) => {
    const typed = kind === "boolean" ? String(target.checked) : target.value;
    if (!(await act("set", { key, value: typed }))) target.value = target.defaultValue;
  };
  const input =
    kind === "boolean"
      ? { type: "checkbox", checked: value === "true" }
      : { type: kind, value, step: "any", spellcheck: "false" };
  const onclick = () => act("set", { key, value: null });
  const disabled = store.setup?.read_only;
  return h(
    changed ? "div.param.changed" : "div.param",
    { "data-key": key },
    h("code", {}, name),
    h("input", { ...input, onchange, disabled, "aria-label": key }),
    changed &&
      h("button.close", { onclick, disabled, title: "Undo", "aria-label": `Undo ${key}` }, "×"),
    hint && h("p.dim", {}, prose(hint)),
  );
}

/** @param {Group["keepers"][number]} keeper */
function snippet({ line, advice }) {
  const onclick = () =>
    navigator.clipboard.writeText(line).then(
      () => toast({ kind: "done", title: "Copied", lines: [`\`${line}\``, advice] }),
      () => toast({ kind: "declined", title: "The browser keeps the clipboard to itself" }),
    );
  const copy = h("button", { onclick }, "Copy");
  return h("div.snippet", {}, h("code", {}, line), copy, h("p.dim", {}, prose(advice)));
}

/** @param {Group} group */
function card({ name, summary, location, knobs, keepers }) {
  return h(
    "div.card",
    { "data-key": name },
    h("h3", { title: location }, name),
    summary && h("p.dim", {}, prose(summary)),
    knobs.length > 0 ? knobs.map(knobRow) : place("no params"),
    keepers.map(snippet),
  );
}

async function refresh() {
  /** @type {Group[]} */
  const groups = await call("knobs");
  byId("tune-locked").hidden = !store.setup?.read_only;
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
  keepFresh("tune", refresh, 1000);
  search.oninput = () => announce("stale");
}
