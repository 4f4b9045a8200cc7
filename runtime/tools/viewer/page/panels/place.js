// Placing units outright, in a game that takes the input `spawn`.

import { h } from "../dom.js";
import { onMap, order } from "../orders.js";
import { on, pickTool, refreshPanels, store, takes } from "../store.js";
import { addTab } from "../tabs.js";

/** @import { Child } from "../dom.js" */
/** @import { UnitType } from "../types.js" */

const chosen = { house: "0", type: "", rank: "0" };
let search = "";
let hasTab = false;

/** The types that have every word of the search in their name, id or kind. */
function sought() {
  const words = search.toLowerCase().split(" ");
  return (store.setup?.types ?? []).filter(({ id, name, kind }) =>
    words.every((word) => `${name} ${id} ${kind}`.toLowerCase().includes(word)),
  );
}

/** @param {keyof typeof chosen} key */
function choose(key) {
  /** @param {{ target: HTMLSelectElement }} event */
  return ({ target }) => {
    chosen[key] = target.value;
    refreshPanels();
  };
}

/** @type {(key: keyof typeof chosen, value: string, label: string) => Element} */
function option(key, value, label) {
  return h("option", { value, selected: value === chosen[key] }, label);
}

function pickPlacing() {
  pickTool({
    hint: "Click the field to place units",
    repeats: true,
    use(x, y) {
      const house = store.setup?.houses[Number(chosen.house)]?.name;
      order("spawn", { type: chosen.type, house, rank: Number(chosen.rank), at: onMap(x, y) });
    },
  });
}

/** @param {UnitType[]} types */
function spawnForm(types) {
  const houses = store.setup?.houses ?? [];
  const kinds = [...new Set(types.map(({ kind }) => kind))].sort();
  const groups = kinds.map((kind) => {
    const members = types.filter((type) => type.kind === kind);
    const options = members.map(({ id, name }) => option("type", id, `${name} (${id})`));
    return h("optgroup", { label: kind }, options);
  });
  const owners = houses.map(({ name }, house) => option("house", String(house), name));
  const rank = h("input", { type: "number", min: 0, value: chosen.rank, onchange: choose("rank") });
  return h(
    "div.form",
    {},
    h("label", {}, "House", h("select", { id: "house", onchange: choose("house") }, owners)),
    h("label", {}, "Type", h("select", { id: "type", onchange: choose("type") }, groups)),
    h("label", {}, "Rank", rank),
    h("button", { onclick: pickPlacing, disabled: types.length === 0 }, "Place on the field"),
  );
}

/**
 * Has a tab of the game's own stand in for Place: the same search box and form, and under them what
 * `view` gives for the chosen house and the types that the search finds.
 * @param {string} id
 * @param {string} label
 * @param {(house: number, types: UnitType[]) => Child[] | Promise<Child[]>} view
 */
export function addPlacingTab(id, label, view) {
  if (hasTab) throw new Error("only one tab places units: add the others with `addTab`");
  hasTab = true;
  const panel = addTab(id, label, async () => {
    if (!store.setup?.houses[Number(chosen.house)]) chosen.house = "0";
    const types = sought();
    if (!types.some(({ id }) => id === chosen.type)) chosen.type = types[0]?.id ?? "";
    const rest = await view(Number(chosen.house), types);
    return [takes("spawn") && spawnForm(types), ...rest];
  });
  const box = h("input", {
    type: "search",
    placeholder: "Find a type by name, id or kind",
    "aria-label": "Find a type",
    /** @param {{ target: HTMLInputElement }} event */
    oninput: ({ target }) => {
      search = target.value;
      refreshPanels();
    },
  });
  panel.classList.add("placing");
  panel.prepend(h("div.filters", {}, box));
}

export function startPlacing() {
  on("setup", () => !hasTab && takes("spawn") && addPlacingTab("place", "Place", () => []));
}
