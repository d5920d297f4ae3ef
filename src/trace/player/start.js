// The `start` event: the world, the layers and the kinds of piece that the other events speak of.

/** @import { Binding, Changes, Edge, Face, Value } from "player/events.js" */

/**
 * @typedef {object} World
 * @property {"square" | "hex" | "cubic"} lattice
 * @property {number} origin
 * @property {Face[]} faces
 * @property {number} margin
 * @property {"odd" | "even"} [east_rows]
 * @property {string[]} [wraps]
 * @property {string[]} [open]
 * @property {string[]} [endless]
 * @property {[Edge, Edge][]} [joins]
 * @property {{level: number, row: number, column: number, y_up: boolean, points: boolean}} [labels]
 */

/** @typedef {{name: string, code?: string}} Tile */

/** @typedef {{color?: string, symbol?: string}} StatedLook What the trace says of how something looks. */
/** @typedef {StatedLook & {value?: Value, role?: "ground" | "wall" | "void"}} ValueLook */

/**
 * @typedef {object} Layer
 * @property {string} name
 * @property {"tiles" | "int" | "other"} type
 * @property {Value} empty
 * @property {Tile[]} [tiles]
 * @property {ValueLook[]} [looks]
 */

/** @typedef {{name: string, chain: boolean, turns: boolean, looks?: (StatedLook & {name: string})[]}} Kind */

/**
 * @typedef {object} Start
 * @property {"start"} event
 * @property {number} [case]
 * @property {number} [part]
 * @property {World} [world]
 * @property {Layer[]} layers
 * @property {Kind[]} kinds
 * @property {Binding[]} constants
 * @property {Changes} changes
 */

export {};
