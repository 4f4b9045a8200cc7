// A house's sidebar: its credits, its queue, what it can build, and what a fire sale would do.

import {
  act,
  call,
  empty,
  figure,
  h,
  meter,
  order,
  refreshPanels,
  showMore,
  signed,
  ticksPerSecond,
  unitLink,
} from "/extend.js";

/** @import { Mention, UnitType } from "/extend.js" */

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

let withheldListed = 8;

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
      h("td.dim", {}, `${Math.ceil(ticks / ticksPerSecond())} s`),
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
      refreshPanels();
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

/**
 * @param {number} house
 * @param {UnitType[]} types Those that the search finds.
 */
export async function sidebar(house, types) {
  /** @type {Sidebar} */
  const sidebar = await call("panel", { house });
  const { credits, queue, sale } = sidebar;
  const ids = new Set(types.map(({ id }) => id));
  const offers = sidebar.offers.filter(({ type }) => ids.has(type));
  const withheld = sidebar.withheld.filter(({ type }) => ids.has(type));
  const source = `world.houses()[${house + 1}]:add_credits(${GIFT})`;
  const gift = h("button", { onclick: () => act("eval", { source }) }, signed(GIFT));
  return [
    h("h4", {}, "Sidebar"),
    h("div.spread.gauge", {}, h("h2", {}, `${figure(credits)} credits`), gift),
    offers.length > 0 ? offerTable(house, offers) : empty(whyNothing(sidebar)),
    h("div", {}, withheld.length > 0 && withheldTable(withheld)),
    saleCard(house, sale),
    queue.length > 0 && h("div.queue", {}, queueCard(house, queue)),
  ];
}
