/** @import { Diagnostic } from "../types.js" */

/** @typedef {{ pack: string, file: string, line: number | null }} Place */

/**
 * The lines that one call ran.
 * @typedef {object} Trace
 * @property {number} tick
 * @property {string} bonus
 * @property {string} key Such as `on.damage_dealt`.
 * @property {string} holder_name Empty for a rule.
 * @property {[Place, string][]} files Each with its text.
 * @property {Record<number, number>[]} landings For each of those, the line that each line of a function belongs to.
 * @property {{ function: string, file: number, caller: number | null }[]} runs One for each time that a function ran.
 * @property {{ run: number, line: number, commands: number }[]} steps With how many commands come before each.
 * @property {Record<number, [name: string, value: string][]>} values Before each step, as far as there was room.
 * @property {string[]} commands
 * @property {Diagnostic | null} failure At the last step.
 * @property {boolean} is_cut
 */

/** @typedef {{ tick: number, step: number, remark: string | null }} Stop */

export {};
