// The state of one case, and the patches that move it through time.

import { pieceName } from "player/events.js";
import { say } from "player/language.js";

/** @import { Cell, Changes, Fence, Piece, Start, Strip, Value } from "player/events.js" */

/**
 * Changes that trade places with the board's values: swapped once, a patch holds what it replaced,
 * and swapped again it has undone itself.
 * @typedef {object} Patch
 * @property {{layer: string, slot: number, strip: Strip}[]} strips
 * @property {[string, Piece | undefined][]} pieces
 * @property {[string, string | undefined][]} variables
 * @property {[string, Fence | undefined][]} fences
 * @property {{dropped: number, added: string}} output What goes from the end of the output, and what then comes.
 */

export class Board {
  /** @param {Start} start */
  constructor(start) {
    this.start = start;
    this.origin = start.world?.origin ?? 0;
    this.margin = start.world?.margin ?? 0;
    this.faces = start.world?.faces ?? [];
    /** The first face that is drawn. */
    this.firstFace = 0;
    this.slots = 0;
    this.firstSlots = this.faces.map(({ rows, columns }) => {
      const first = this.slots;
      this.slots += (rows + 2 * this.margin) * (columns + 2 * this.margin);
      return first;
    });
    /** @type {Map<string, Value[]>} */
    this.layers = new Map(start.layers.map(({ name, empty }) => [name, new Array(this.slots).fill(empty)]));
    /** @type {Map<string, Piece>} */
    this.pieces = new Map();
    /** @type {Map<string, string>} */
    this.variables = new Map();
    /** @type {Map<string, Fence>} */
    this.fences = new Map();
    this.output = "";
  }

  /**
   * Whether a cell is on some face. Those above and below a stack of levels are not, and are never drawn.
   * @param {Cell} cell
   * @returns {boolean}
   */
  hasFace([, , face = 0]) {
    return face >= 0 && face < this.faces.length;
  }

  /**
   * Where the layers keep a cell, or -1 if it is beyond the margin.
   * @param {Cell} cell
   * @returns {number}
   */
  slot([row, column, face = 0]) {
    if (!this.hasFace([row, column, face])) return -1;
    const { rows, columns } = this.faces[face];
    const [down, across] = [row - this.origin + this.margin, column - this.origin + this.margin];
    const width = columns + 2 * this.margin;
    if (down < 0 || across < 0 || down >= rows + 2 * this.margin || across >= width) return -1;
    return this.firstSlots[face] + down * width + across;
  }

  /**
   * Cuts a strip wherever its slots do not follow one another, which in a finite world is nowhere.
   * @param {Strip} strip
   * @returns {{slot: number, strip: Strip}[]}
   */
  runs(strip) {
    return [{ slot: this.slot(strip.at), strip }];
  }

  /**
   * @param {Cell} cell
   * @returns {boolean}
   */
  inWorld([row, column, face = 0]) {
    const { rows, columns } = this.faces[face];
    const [down, across] = [row - this.origin, column - this.origin];
    return down >= 0 && across >= 0 && down < rows && across < columns;
  }

  /**
   * @param {Cell} cell
   * @returns {[row: number, column: number]} The numbers that the rules file gives its row and its column.
   */
  numbers([row, column]) {
    const labels = this.start.world?.labels;
    if (labels === undefined) return [row, column];
    return [labels.row + (labels.y_up ? this.origin - row : row - this.origin), labels.column + column - this.origin];
  }

  /**
   * @param {number} face
   * @returns {number} The number that the rules file gives it as a level.
   */
  level(face) {
    return face + (this.start.world?.labels?.level ?? this.origin);
  }

  /**
   * @param {Cell} cell
   * @returns {string}
   */
  cellName(cell) {
    const [[row, column], face = 0] = [this.numbers(cell), cell[2]];
    const [isPoint, level] = [this.start.world?.labels?.points, this.level(face)];
    const flat = isPoint ? `x: ${column}, y: ${row}` : `${row}, ${column}`;
    if (this.start.world?.lattice === "cubic") return isPoint ? `(${flat}, z: ${level})` : `(${level}, ${flat})`;
    return this.faces.length > 1 ? say("onFace", { cell: `(${flat})`, face: this.faces[face].name }) : `(${flat})`;
  }

  /**
   * @param {string} name
   * @returns {Value[]}
   */
  layer(name) {
    const values = this.layers.get(name);
    if (values === undefined) throw new Error(`the trace changes an unknown layer, ${name}`);
    return values;
  }

  /**
   * @param {Changes} changes
   * @returns {Patch}
   */
  patch(changes) {
    /** @type {Patch["pieces"]} */
    const pieces = (changes.removed ?? []).map((piece) => [pieceName(piece), undefined]);
    for (const piece of changes.pieces ?? []) pieces.push([pieceName(piece), piece]);
    return {
      strips: (changes.layers ?? []).flatMap(({ layer, strips }) =>
        strips.flatMap((strip) => this.runs(strip).map((run) => ({ layer, ...run }))),
      ),
      pieces,
      variables: (changes.variables ?? []).map(({ name, value }) => [name, value]),
      fences: (changes.fences ?? []).map((fence) => [`${fence.at} ${fence.side}`, fence.standing ? fence : undefined]),
      output: { dropped: changes.unprinted?.length ?? 0, added: changes.printed ?? "" },
    };
  }

  /** @param {Patch} patch */
  swap(patch) {
    for (const { layer, slot, strip } of patch.strips) {
      const [held, stored] = [strip.values, this.layer(layer)];
      for (let index = 0; index < held.length; index++) {
        const replaced = stored[slot + index];
        stored[slot + index] = held[index];
        held[index] = replaced;
      }
    }
    swapEntries(this.pieces, patch.pieces);
    swapEntries(this.variables, patch.variables);
    swapEntries(this.fences, patch.fences);
    const { dropped, added } = patch.output;
    const kept = this.output.length - dropped;
    patch.output = { dropped: added.length, added: dropped === 0 ? "" : this.output.slice(kept) };
    this.output = (dropped === 0 ? this.output : this.output.slice(0, kept)) + added;
  }
}

/**
 * @template Item
 * @param {Map<string, Item>} map
 * @param {[string, Item | undefined][]} entries
 */
function swapEntries(map, entries) {
  for (const entry of entries) {
    const [name, item] = entry;
    entry[1] = map.get(name);
    if (item === undefined) map.delete(name);
    else map.set(name, item);
  }
}
