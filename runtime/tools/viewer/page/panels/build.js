// Placing units outright, and a house's sidebar: its credits, its queue and what it can build.

import { call } from "../api.js";
import { byId, h, render } from "../dom.js";
import { empty, figure, meter, showMore, signed, TICKS_A_SECOND, unitLink } from "../format.js";
import { onMap, order } from "../orders.js";
import { announce, pickTool, store } from "../store.js";
import { keepFresh } from "../tabs.js";

/** @import { Mention } from "../types.js" */

/**
 * @typedef {object} Sidebar
 * @property {number} credits
 * @property {{ name: string, progress: number, held: boolean, stalled: boolean, yours: boolean }[]} queue
 * @property {{ type: string, name: string, price: number, ticks: number }[]} offers
 * @property {{ type: string, name: string, factions: string[], needs: string[] }[]} withheld
 * @property {{ sells: Mention[], spares: Mention[] }} sale What a fire sale would do now.
 */

const QUEUE_LISTED = 8;
const SALE_LISTED = 12;
/** Many scenarios give no credits to build with. */
const GIFT = 5000;

const search = byId("build-text", HTMLInputElement);

const chosen = { house: "0", type: "", rank: "0" };
let withheldListed = 8;

/** The types that have every word of the search in their name, id or kind. */
function sought() {
  const words = search.value.toLowerCase().split(" ");
  return (store.setup?.types ?? []).filter(({ id, name, kind }) =>
    words.every((word) => `${name} ${id} ${kind}`.toLowerCase().includes(word)),
  );
}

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
  const [houses, types] = [store.setup?.houses ?? [], sought()];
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
    h("button", { onclick: startPlacing, disabled: types.length === 0 }, "Place on the field"),
  );
}

/** @type {(house: number, queue: Sidebar["queue"]) => Element} */
function queueCard(house, queue) {
  const [{ progress, held, stalled }, ...waiting] = queue;
  /** @param {Sidebar["queue"][number]} build */
  const label = ({ name, yours }) => (yours ? `${name} (yours)` : name);
  const state = held ? "on hold" : stalled ? "short of credits" : `${Math.floor(progress * 100)}%`;
  const next = waiting.slice(0, QUEUE_LISTED).map(label);
  if (waiting.length > QUEUE_LISTED) next.push(`${waiting.length - QUEUE_LISTED} more`);
  const hold = () => order("hold", { house, held: !held });
  return h(
    "div.card",
    {},
    h("div.spread", {}, h("h3", {}, label(queue[0])), h("span.dim", {}, state)),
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

/**
 * What is not on offer and why, the nearest to it first.
 * @param {Sidebar["withheld"]} withheld
 */
function withheldTable(withheld) {
  /** @param {Sidebar["withheld"][number]} type */
  const distance = ({ factions, needs }) => (factions.length > 0 ? 200 : needs.length || 100);
  const nearest = withheld
    .toSorted((a, b) => distance(a) - distance(b) || a.needs.join().length - b.needs.join().length)
    .slice(0, withheldListed);
  const rows = nearest.map(({ type, name, factions, needs }) => {
    let reason = "is kept off by a rule, as for its tech level";
    if (needs.length > 0) reason = `needs ${needs.join(", and ")}`;
    if (factions.length > 0) reason = `is only for ${factions.join(", ")}`;
    return h("p", { "data-key": type }, name, " ", h("span.dim", {}, reason));
  });
  const more =
    withheld.length > rows.length &&
    showMore(`The first ${rows.length} of ${figure(withheld.length)}.`, () => {
      withheldListed *= 4;
      announce("stale");
    });
  return h("div.withheld", {}, h("h4", {}, "Not on offer"), rows, more);
}

/** @type {(house: number, sale: Sidebar["sale"]) => Element} */
function saleCard(house, { sells, spares }) {
  /** @param {Mention[]} units */
  const names = (units) => [
    ...units.slice(0, SALE_LISTED).flatMap((unit, place) => [place > 0 && ", ", unitLink(unit)]),
    units.length > SALE_LISTED && ` and ${figure(units.length - SALE_LISTED)} more`,
    units.length === 0 && "nothing",
  ];
  const hold = h("button", { onclick: () => order("fire_sale", { house }) }, "Fire sale");
  return h(
    "div.sale",
    {},
    h("div.spread", {}, h("h4", {}, "Sell up"), hold),
    h("p.dim", {}, "It would sell ", names(sells), ", and spare ", names(spares), "."),
    h("p.dim", {}, "It is held once, and sends the house's guards hunting."),
  );
}

/** @param {Sidebar} sidebar */
function whyNothing({ offers, withheld }) {
  if (offers.length > 0) return "No such type is on offer.";
  if (withheld.length === 0) return "This house has nothing to build: no type is `buildable`.";
  return "This house has nothing to build yet. Place what a type needs on the field, above.";
}

async function refresh() {
  if (!store.setup?.houses[Number(chosen.house)]) chosen.house = "0";
  const house = Number(chosen.house);
  /** @type {Sidebar} */
  const sidebar = await call("panel", { house });
  const { credits, queue, sale } = sidebar;
  const ids = new Set(sought().map(({ id }) => id));
  if (!ids.has(chosen.type)) chosen.type = [...ids][0] ?? "";
  const offers = sidebar.offers.filter(({ type }) => ids.has(type));
  const withheld = sidebar.withheld.filter(({ type }) => ids.has(type));
  const source = `world.houses()[${house + 1}]:add_credits(${GIFT})`;
  const gift = h("button", { onclick: () => order("eval", { source }) }, signed(GIFT));
  render(
    byId("build-list"),
    spawnForm(),
    h("h4", {}, "Sidebar"),
    h("div.spread.gauge", {}, h("h2", {}, `${figure(credits)} credits`), gift),
    offers.length > 0 ? offerTable(house, offers) : empty(whyNothing(sidebar)),
    h("div", {}, withheld.length > 0 && withheldTable(withheld)),
    saleCard(house, sale),
    queue.length > 0 && h("div.queue", {}, queueCard(house, queue)),
  );
}

export function startBuild() {
  keepFresh("build", refresh, 500);
  search.oninput = () => announce("stale");
}
