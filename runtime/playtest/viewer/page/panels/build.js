// Placing units outright, and a house's sidebar: its credits, its queue and what it can build.

import { call } from "../api.js";
import { byId, h, render } from "../dom.js";
import { empty, figure, meter, signed, TICKS_A_SECOND } from "../format.js";
import { onMap, order } from "../orders.js";
import { announce, pickTool, store } from "../store.js";
import { keepFresh } from "../tabs.js";

/**
 * @typedef {object} Sidebar
 * @property {number} credits
 * @property {{ name: string, progress: number, held: boolean, stalled: boolean }[]} queue
 * @property {{ type: string, name: string, price: number, ticks: number }[]} offers
 */

const QUEUE_LISTED = 8;
/** Many scenarios give no credits to build with. */
const GIFT = 5000;

const chosen = { house: "0", type: "", rank: "0" };

/** @param {keyof typeof chosen} key */
function choose(key) {
  /** @param {{ target: HTMLSelectElement }} event */
  return ({ target }) => {
    chosen[key] = target.value;
    announce("stale");
  };
}

/** @type {(key: keyof typeof chosen, value: string, label: string) => Element} */
function option(key, value, label) {
  return h("option", { value, selected: value === chosen[key] }, label);
}

function startPlacing() {
  pickTool({
    hint: "Click the field to place units",
    repeats: true,
    use(x, y) {
      const house = store.setup?.houses[Number(chosen.house)]?.name;
      order("spawn", { type: chosen.type, house, rank: Number(chosen.rank), at: onMap(x, y) });
    },
  });
}

function spawnForm() {
  const { houses = [], types = [] } = store.setup ?? {};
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
    h("button", { onclick: startPlacing }, "Place on the field"),
  );
}

/** @type {(house: number, queue: Sidebar["queue"]) => Element} */
function queueCard(house, queue) {
  const [{ name, progress, held, stalled }, ...waiting] = queue;
  const state = held ? "on hold" : stalled ? "short of credits" : `${Math.floor(progress * 100)}%`;
  const next = waiting.slice(0, QUEUE_LISTED).map((build) => build.name);
  if (waiting.length > QUEUE_LISTED) next.push(`${waiting.length - QUEUE_LISTED} more`);
  const hold = () => order("hold", { house, held: !held });
  return h(
    "div.card",
    {},
    h("div.spread", {}, h("h3", {}, name), h("span.dim", {}, state)),
    meter(progress, "xp"),
    next.length > 0 && h("p.dim", {}, `Then ${next.join(", ")}`),
    h(
      "div.row.orders",
      {},
      h("button", { onclick: hold }, held ? "Resume" : "Hold"),
      h("button", { onclick: () => order("cancel", { house }) }, "Cancel"),
    ),
  );
}

/** @type {(house: number, offers: Sidebar["offers"]) => Element} */
function offerTable(house, offers) {
  const rows = offers.map(({ type, name, price, ticks }) => {
    const onclick = () => order("build", { house, type });
    return h(
      "tr",
      { "data-key": type },
      h("td", {}, name),
      h("td", {}, figure(price)),
      h("td.dim", {}, `${Math.ceil(ticks / TICKS_A_SECOND)} s`),
      h("td", {}, h("button", { onclick, "aria-label": `Build ${name}` }, "Build")),
    );
  });
  const heads = ["Type", "Price", "Time", ""].map((text) => h("th", {}, text));
  return h("table", {}, h("tr", {}, heads), rows);
}

async function refresh() {
  const { houses = [], types = [] } = store.setup ?? {};
  if (!houses[Number(chosen.house)]) chosen.house = "0";
  if (!types.some(({ id }) => id === chosen.type)) chosen.type = types[0]?.id ?? "";
  const house = Number(chosen.house);
  /** @type {Sidebar} */
  const { credits, queue, offers } = await call("sidebar", { house });
  const sale = h("button", { onclick: () => order("fire_sale", { house }) }, "Fire sale");
  const source = `world.houses()[${house + 1}]:add_credits(${GIFT})`;
  const gift = h("button", { onclick: () => order("eval", { source }) }, signed(GIFT));
  render(
    byId("build"),
    spawnForm(),
    h("h4", {}, "Sidebar"),
    h(
      "div.spread.gauge",
      {},
      h("h2", {}, `${figure(credits)} credits`),
      h("div.row", {}, gift, sale),
    ),
    offers.length > 0 ? offerTable(house, offers) : empty("This house has nothing to build."),
    queue.length > 0 && h("div.queue", {}, queueCard(house, queue)),
  );
}

export function startBuild() {
  keepFresh("build", refresh, 500);
}
