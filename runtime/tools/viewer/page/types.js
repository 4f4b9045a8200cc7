// The answers of `/api`, as the Rust beside this folder writes them.

/**
 * @typedef {object} Diagnostic
 * @property {string} severity
 * @property {string} message
 * @property {string} [pack]
 * @property {string} [file]
 * @property {number | null} [line]
 * @property {string | null} [source_line]
 * @property {string | null} [help]
 */

/**
 * News of a reload or a fault.
 * @typedef {object} Note
 * @property {"reloaded" | "refused" | "undone" | "failed" | "lost" | "slow" | "warning" | "declined" | "done"} kind
 * @property {string} title
 * @property {number} [id]
 * @property {number} [tick]
 * @property {string[]} [lines]
 * @property {Diagnostic[]} [problems]
 */

/** @typedef {"bullet" | "shell" | "missile" | "flame" | "arc" | "beam" | "heal"} Look */

/**
 * @typedef {object} UnitType
 * @property {string} id
 * @property {string} name
 * @property {string} kind
 * @property {number} radius In cells.
 * @property {Look | null} look Of its first weapon.
 * @property {number} burst
 * @property {boolean} hovers
 * @property {boolean} gathers
 * @property {string | null} outfit
 * @property {number | null} tier
 */

/**
 * What changes seldom. While the packs have never loaded, there is none.
 * @typedef {object} Setup
 * @property {string} [game] Its name, where the tools know it.
 * @property {number} ticks_per_second
 * @property {boolean} driven False if a running game has only attached the page.
 * @property {boolean} read_only Whether Tune and Console are refused, as in lockstep play.
 * @property {string[]} inputs Those that the game takes.
 * @property {number} battle Counts restarts.
 * @property {number} version Counts edits, changed values and undoings.
 * @property {string[]} usual_houses Those of the default scenario.
 * @property {boolean} edited Whether there is older code to compare with.
 * @property {{ name: string, version: string, root: boolean }[]} packs
 * @property {string[]} scenarios
 * @property {string} scenario
 * @property {string} seed
 * @property {number | null} length In ticks.
 * @property {{ name: string, faction: string | null }[]} houses
 * @property {UnitType[]} types
 * @property {{ tick: number, label: string, edit: boolean }[]} marks The recorded inputs.
 */

/**
 * A unit on the field: id, type, house, x, y, share of health, rank, whether airborne, target,
 * passengers, statuses, and each meter that is not empty with its share.
 * @typedef {[number, number, number, number, number, number | null, number, boolean, number | null, number, string[], [string, number][]]} UnitRow
 */

/**
 * A ring, a beam or a label of a script's.
 * @typedef {object} Drawing
 * @property {[number, number]} at
 * @property {number | null} unit The one that it follows.
 * @property {[number, number] | null} to A beam's other end.
 * @property {number | null} to_unit
 * @property {number | null} radius
 * @property {string | null} text
 * @property {string | null} color
 * @property {number} until The tick at which it is gone.
 */

/**
 * Something to show for a moment.
 * @typedef {object} Effect
 * @property {"impact" | "hit" | "fire" | "heal" | "death" | "rank" | "label" | "credits"} kind
 * @property {number} [unit]
 * @property {number | null} [by] Who dealt a hit.
 * @property {[number, number]} [from] Where an instant shot came from.
 * @property {[number, number]} [at] Where a shot or a blast landed.
 * @property {number} [radius] Of its splash.
 * @property {Look | null} [look]
 * @property {number} [amount]
 * @property {string} [text]
 */

/**
 * @typedef {object} Frame
 * @property {number} revision Changes whenever anything does.
 * @property {Setup | null} setup If it has changed since the revision that the page has.
 * @property {number} last_note
 * @property {boolean} paused
 * @property {boolean} stopped Whether the debugger has stopped in a script.
 * @property {number} speed
 * @property {Diagnostic[]} broken Why there is no battle.
 * @property {BattleFrame | null} battle
 */

/**
 * @typedef {object} BattleFrame
 * @property {number} tick
 * @property {number} earliest The first tick that can be gone back to.
 * @property {number} latest The last that has been played.
 * @property {boolean} seeking
 * @property {string | null} outcome
 * @property {{ credits: number | null, units: number, value: number }[]} houses
 * @property {number} greatest The greatest army value so far.
 * @property {Record<string, any> | null} [map] The game's own. The page reads only `size`: cells across and down.
 * @property {UnitRow[]} units
 * @property {unknown} [shots] The game's own.
 * @property {Drawing[]} drawings
 * @property {Effect[]} effects
 * @property {number} cursor To send back as `after`, so that no effect comes twice.
 */

/** @typedef {{ id: number, label: string, house: number }} Mention */

/** @typedef {{ tick: number, values: number[] }} Sample Each house's army value. */

export {};
