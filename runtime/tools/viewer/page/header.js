// The bar over the field (packs, score, restart) and the banner that says why nothing is moving.

import { act } from "./api.js";
import { assign, byId, h, render } from "./dom.js";
import { diagnostic, empty, figure, meter, tint } from "./format.js";
import { compare } from "./panels/comparison.js";
import { isDriven, on, pickTool, select, store } from "./store.js";

const scenario = byId("scenario", HTMLSelectElement);
const seed = byId("seed", HTMLInputElement);

let battleShown = -1;
let scenarioShown = "";
let seedShown = "";

/** A seed that has not been typed is left to the game, which knows whether one was chosen. */
export async function restart() {
  const typed = seed.value === seedShown ? undefined : seed.value;
  const done = await act("restart", { scenario: scenario.value, seed: typed });
  if (!done) scenario.value = scenarioShown;
}

function showSetup() {
  const { setup } = store;
  if (!setup) return;
  for (const control of document.querySelectorAll("[data-driven]")) {
    control.toggleAttribute("hidden", !setup.driven);
  }
  byId("attached").hidden = setup.driven;
  render(byId("attached"), `Attached to ${setup.game ?? "the game"}, which keeps its own time.`);
  const roots = setup.packs.filter(({ root }) => root).map(({ name }) => name);
  const others = setup.packs.filter(({ root }) => !root).map(({ name }) => name);
  render(
    byId("packs"),
    h("b", {}, roots.join(", ")),
    others.length > 0 && ` on ${others.join(", ")}`,
  );
  byId("packs").title = setup.packs.map(({ name, version }) => `${name} ${version}`).join("\n");
  document.title = [roots.join(", "), setup.game, "Brevet"].filter(Boolean).join(" · ");
  render(
    scenario,
    setup.scenarios.map((name) => h("option", { value: name }, name)),
  );
  scenario.value = setup.scenario;
  if (setup.battle === battleShown) return;
  battleShown = setup.battle;
  seed.value = seedShown = setup.seed;
  pickTool(null);
  // In the same scenario, an id is the same unit again.
  if (setup.scenario !== scenarioShown) select(null);
  scenarioShown = setup.scenario;
}

function showScore() {
  const houses = store.frame?.battle?.houses ?? [];
  const greatest = Math.max(
    1,
    store.frame?.battle?.greatest ?? 0,
    ...houses.map(({ value }) => value),
  );
  const scores = houses.map(({ units, value, credits }, house) => {
    const title = `Army value ${figure(value)}${credits === null ? "" : `, ${figure(credits)} credits`}`;
    const name = h("b.house", {}, store.setup?.houses[house]?.name);
    const tally = h(
      "span.dim",
      {},
      `${figure(units)} ${units === 1 ? "unit" : "units"} · ${figure(value)}`,
    );
    const label = h("div.spread", {}, name, tally);
    return h("div", { style: tint(house), title }, label, meter(value / greatest, "army"));
  });
  render(byId("score"), scores);
}

/** @param {(Node | Node[])[]} content */
function banner(...content) {
  assign(byId("banner"), "hidden", content.length === 0);
  render(byId("banner"), ...content);
}

export function showDisconnected() {
  banner(h("h2", {}, "Not connected"), empty("This page carries on once the game is running."));
}

function showBanner() {
  const { broken = [], battle } = store.frame ?? {};
  if (!battle) {
    const advice = empty("Save a fix, and the battle begins.");
    banner(h("h2", {}, "The packs do not load"), broken.map(diagnostic), advice);
  } else if (battle.outcome) {
    const again = h("button.primary", { onclick: restart }, "Fight again");
    const replay = h("button", { onclick: () => compare() }, "Compare with the old code");
    const choices = h("div.row", {}, again, store.setup?.edited && replay);
    banner(h("h2", {}, battle.outcome), isDriven() ? choices : []);
  } else {
    banner();
  }
}

export function startHeader() {
  on("setup", showSetup);
  on("frame", showScore);
  on("frame", showBanner);
  scenario.onchange = restart;
  byId("restart").onsubmit = (event) => {
    event.preventDefault();
    restart();
  };
}
