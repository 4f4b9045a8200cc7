// All that a game's own page code may use. The page imports `/game/main.js` before it starts, and
// that imports from here. Every other file of the page may change in any release.

import { h } from "./dom.js";

/** @typedef {import("./types.js").BattleFrame} BattleFrame */
/** @typedef {import("./types.js").Mention} Mention */
/** @typedef {import("./types.js").UnitType} UnitType */
/** @typedef {import("./dom.js").Child} Child */

// Adding to the page.
export { addPainter, drawReachWith, drawStatusWith } from "./field/painters.js";
export { addOrder } from "./orders.js";
export { addPlacingTab } from "./panels/place.js";
export { addMeasures } from "./panels/unit.js";
export { addTab } from "./tabs.js";

/**
 * Adds a style sheet, such as `/game/style.css`.
 * @param {string} href
 */
export function addStyle(href) {
  document.head.append(h("link", { rel: "stylesheet", href }));
}

// Helpers for panels and painters.
export { act, call } from "./api.js";
export { h } from "./dom.js";
export { camera, inView, screenX, screenY } from "./field/camera.js";
export { noise } from "./field/terrain.js";
export { FAR_SCALE, write } from "./field/units.js";
export { empty, figure, houseColour, meter, showMore, signed, unitLink } from "./format.js";
export { order } from "./orders.js";
export { refreshPanels, store, ticksPerSecond } from "./store.js";
