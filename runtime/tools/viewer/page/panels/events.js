// The list of what has happened, newest first, and the account of the event that was clicked.

import { call, problemsOf } from "../api.js";
import { title } from "../code/listing.js";
import { isCodeShown, parsePlace, showLine, showTrace } from "../code.js";
import { byId, h, render } from "../dom.js";
import { clock, diagnostic, empty, exact, place, showMore, tint, unitLink } from "../format.js";
import { announce, isDriven, on, store } from "../store.js";
import { keepFresh } from "../tabs.js";
import { seek } from "../timeline.js";

/** @import { Trace } from "../code/types.js" */
/** @import { Mention } from "../types.js" */

/** @typedef {{ id: number, tick: number, topic: string, words: (string | Mention)[] }} Line */
/** @typedef {{ step: string, detail: string, working: string, value: number, bonus: string | null, location: string | null }} Step */
/** @typedef {Line & { name: string, fields: string[][], account: Step[], location?: string | null }} Detail */
/** @typedef {{ traces: Trace[], is_whole: boolean }} Handlers */

const TOPICS = ["hits", "deaths", "promotions", "heals", "economy", "scripts", "game", "other"];

const LISTED = 80;

const text = byId("event-text", HTMLInputElement);
const list = byId("event-list");
const account = byId("account");

const topics = new Set(TOPICS.filter((topic) => topic !== "other"));
let selectedOnly = false;
let opened = /** @type {number | null} */ (null);
let openedTick = 0;
/** Those of the event that is open. */
let handlers = Promise.resolve(/** @type {Handlers} */ ({ traces: [], is_whole: true }));
let limit = LISTED;
/** The lines on show may be of a battle, or a course of it, that is no more. */
let outdated = false;

function showChips() {
  /** @type {(label: string, pressed: boolean, flip: () => void) => Element} */
  const chip = (label, pressed, flip) => {
    const onclick = () => {
      flip();
      showChips();
      announce("stale");
    };
    return h("button", { "aria-pressed": String(pressed), onclick }, label);
  };
  render(
    byId("event-kinds"),
    TOPICS.map((it) => chip(it, topics.has(it), () => topics.delete(it) || topics.add(it))),
    chip("selected unit", selectedOnly, () => {
      selectedOnly = !selectedOnly;
    }),
  );
}

/** @param {Line} line */
function row({ id, tick, topic, words }) {
  const sentence = words.map((word) =>
    typeof word === "string" ? word : h("span.house", { style: tint(word.house) }, word.label),
  );
  return h(
    `button.event.${topic}`,
    { "data-id": id, "aria-current": String(id === opened), onclick: () => open(id) },
    h("span.dim", {}, clock(tick)),
    h("span", {}, sentence),
  );
}

/** @param {Step[]} steps */
function stepTable(steps) {
  const rows = steps.map(({ step, detail, working, value, bonus, location }, index) => {
    const cells = [
      h("td", {}, h("b", {}, step.replace("_", " "))),
      h("td.working", {}, working),
      h("td.value", {}, exact(value)),
      h("td.why.dim", {}, detail, " ", place([bonus, location].filter(Boolean).join(" · "))),
    ];
    const at = parsePlace(location ?? "");
    /** @param {MouseEvent} event */
    const onclick = async (event) => {
      event.stopPropagation();
      if (at) showLine((await handlers).traces, bonus, at);
    };
    const link = at ? { title: "Show the code", onclick } : {};
    return h(index === steps.length - 1 ? "tr.total" : "tr", link, cells);
  });
  return h("table.hit", {}, rows);
}

/** @param {Detail} detail */
function describe({ name, tick, words, fields, account: steps, location }) {
  openedTick = tick;
  const close = h("button.close", { "aria-label": "Close", onclick: () => open(null) }, "×");
  const link = h("button.link", { title: "Go there", onclick: () => seek(tick) }, `tick ${tick}`);
  const when = isDriven() ? link : `tick ${tick}`;
  const sentence = words.map((word) => (typeof word === "string" ? word : unitLink(word)));
  return [
    h("div.spread", {}, h("span.dim", {}, h("code", {}, name), " at ", when), close),
    h("p", {}, sentence),
    steps.length > 0 && stepTable(steps),
    name === "warning" && place(location),
    h("div.handlers"),
    h(
      "div.pairs.dim",
      {},
      fields.map(([key, value]) => h("span", {}, `${key} = ${value}`)),
    ),
  ];
}

/** @param {number | null} id */
async function open(id) {
  opened = id;
  for (const line of list.children) {
    line.ariaCurrent = String(line.getAttribute("data-id") === String(id));
  }
  const content =
    id === null
      ? []
      : await call("event", { id }).then(describe, (error) => problemsOf(error).map(diagnostic));
  if (id !== opened) return;
  render(account, content);
  account.hidden = id === null;
  if (id !== null) listHandlers(id);
}

/**
 * A failure's code is shown at once, and so is any while the code is open.
 * @param {number} id
 */
async function listHandlers(id) {
  handlers = call("handlers", { event: id }).catch(() => ({ traces: [], is_whole: false }));
  const { traces, is_whole } = await handlers;
  const list = account.querySelector(".handlers");
  if (id !== opened || !list) return;
  render(
    list,
    traces.length > 0 && h("h4", {}, "Handlers"),
    traces.map((it) => h("button.place", { onclick: () => showTrace(traces, it) }, title(it))),
    !is_whole && h("p.dim", {}, "Not all of its calls were kept. A breakpoint catches the next."),
  );
  const first = traces.find((it) => it.failure) ?? (isCodeShown() && traces[0]);
  if (first) showTrace(traces, first);
}

/** While the battle runs, the list holds still for someone who is reading or aiming at it. */
function heldStill() {
  const attended = list.matches(":hover, :focus-within") || list.scrollTop > 0;
  return attended && !store.frame?.paused && list.querySelector(".event") !== null;
}

async function refresh() {
  const isForced = outdated;
  if (heldStill() && !isForced) return;
  outdated = false;
  const unit = selectedOnly ? (store.selected ?? 0) : null;
  const search = { topics: [...topics], text: text.value, unit, limit: limit + 1 };
  /** @type {Line[]} */
  const lines = await call("events", search);
  // If more have been asked for meanwhile, these would pass for all.
  if ((heldStill() && !isForced) || search.limit !== limit + 1) return;
  render(list, lines.slice(0, limit).map(row), ending(lines.length));
}

/** @param {number} found */
function ending(found) {
  if (found === 0) return empty("No such event has happened lately.");
  if (found <= limit) {
    return limit > LISTED && empty("That is all. The latest 2,000 of each topic are kept.");
  }
  return showMore(`These are the latest ${exact(limit)}.`, () => {
    limit *= 4;
    outdated = true;
    announce("stale");
  });
}

function backToTop() {
  list.scrollTop = 0;
  limit = LISTED;
  outdated = true;
}

export function startEvents() {
  showChips();
  keepFresh("events", refresh, 500);
  text.oninput = byId("event-kinds").onclick = () => {
    backToTop();
    announce("stale");
  };
  list.onpointerleave = () => announce("stale");
  let battle = 0;
  on("setup", () => {
    const isAnother = store.setup?.battle !== battle;
    if (isAnother || openedTick > (store.frame?.battle?.latest ?? 0)) open(null);
    if (isAnother) render(list);
    if (isAnother) backToTop();
    outdated = true;
    battle = store.setup?.battle ?? 0;
  });
}
