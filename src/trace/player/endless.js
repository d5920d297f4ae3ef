// The board of a world without end. Its cells get slots as they come into use, and the view follows them.

import { Board } from "player/board.js";
import { clamp } from "player/dom.js";
import { allNotes, stripsOf } from "player/events.js";

/** @import { Cell, Changes, Note, Start, Strip } from "player/events.js" */
/** @import { Box } from "player/layout.js" */

/** @typedef {[first: number, last: number]} Span */

/** For the rows, the columns and the levels: the sides at their two ends, and how many are shown at once. */
const AXES = [
  { sides: ["north", "south"], shown: 120 },
  { sides: ["west", "east"], shown: 120 },
  { sides: ["down", "up"], shown: 16 },
];

export class EndlessBoard extends Board {
  /** @param {Start} start */
  constructor(start) {
    super(start);
    /** @type {Map<string, number>} */
    this.claimed = new Map();
    // Slot 0 is never written, and stands for every cell that has none.
    this.slots = 1;
    for (const { name, empty } of start.layers) this.layers.set(name, [empty]);
    const { rows, columns } = this.faces[0];
    /** @type {Span[]} The rows, columns and levels that the case ever uses. */
    this.spans = [
      [this.origin, this.origin + rows - 1],
      [this.origin, this.origin + columns - 1],
      [0, this.faces.length - 1],
    ];
    /** @type {Span[]} Those that are shown. */
    this.view = this.spans;
    /** @type {Cell} Where something last happened, among the events read so far. */
    this.focus = [this.origin, this.origin];
  }

  /**
   * @override
   * @param {Cell} cell
   * @returns {boolean} Whether it is in view.
   */
  hasFace([row, column, face = 0]) {
    return [row, column, face].every((number, axis) => number >= this.view[axis][0] && number <= this.view[axis][1]);
  }

  /**
   * @override
   * @param {Cell} cell
   * @returns {boolean} The view ends where the world does.
   */
  inWorld(cell) {
    return this.hasFace(cell);
  }

  /**
   * @override
   * @param {Cell} cell
   * @returns {number}
   */
  slot([row, column, face = 0]) {
    return this.claimed.get(`${row} ${column} ${face}`) ?? 0;
  }

  /**
   * @override
   * @param {Strip} strip
   * @returns {{slot: number, strip: Strip}[]}
   */
  runs({ at: [row, first, face = 0], values }) {
    /** @type {{slot: number, strip: Strip}[]} */
    const runs = [];
    values.forEach((value, index) => {
      const [slot, last] = [this.slot([row, first + index, face]), runs.at(-1)];
      if (last !== undefined && last.slot + last.strip.values.length === slot) last.strip.values.push(value);
      else runs.push({ slot, strip: { at: [row, first + index, face], values: [value] } });
    });
    return runs;
  }

  /**
   * Gives a slot to each cell that an event changes or a note of it has a value for, and moves the focus there.
   * @param {Changes} changes
   * @param {Note[] | undefined} notes
   */
  admit(changes, notes) {
    const written = (changes.layers ?? []).flatMap(({ strips }) => strips);
    const searches = allNotes(notes).filter((note) => "reached" in note);
    for (const { at, values } of [...written, ...allNotes(notes).flatMap(stripsOf)]) {
      values.forEach((_, index) => this.claim([at[0], at[1] + index, at[2] ?? 0]));
    }
    for (const { cells } of changes.pieces ?? []) cells.forEach((cell) => this.claim(cell));
    for (const { at } of changes.fences ?? []) this.claim(at);
    const searched = searches.at(-1)?.route?.path[0] ?? middle(searches.at(-1)?.reached ?? []);
    this.focus = changes.pieces?.[0]?.at ?? middle(written) ?? changes.fences?.[0]?.at ?? searched ?? this.focus;
  }

  /** @param {Cell} cell */
  claim([row, column, face = 0]) {
    if (this.slot([row, column, face]) > 0) return;
    this.claimed.set(`${row} ${column} ${face}`, this.slots++);
    for (const { name, empty } of this.start.layers) this.layer(name).push(empty);
    [row, column, face].forEach((number, axis) => {
      const [first, last] = this.spans[axis];
      this.spans[axis] = [Math.min(first, number), Math.max(last, number)];
    });
  }

  /**
   * Shows all that the case ever uses, or on an axis where that is too much, the part round a cell.
   * @param {Cell} focus
   * @returns {Box[]} The rows and columns of each level in view.
   */
  lookAt([row, column, face = 0]) {
    const endless = this.start.world?.endless ?? [];
    this.view = [row, column, face].map((centre, axis) => {
      const { sides, shown } = AXES[axis];
      // An empty row or column shows that the world goes on.
      const [before, after] = sides.map((side) => Number(axis < 2 && endless.includes(side)));
      const [first, last] = [this.spans[axis][0] - before, this.spans[axis][1] + after];
      // The view moves by a quarter of its length, so that it holds still from one step to the next.
      const stride = shown / 4;
      const start = clamp(Math.round(centre / stride) * stride - shown / 2, first, Math.max(first, last - shown + 1));
      return [start, Math.min(last, start + shown - 1)];
    });
    const [[top, bottom], [left, right], [lowest, highest]] = this.view;
    this.firstFace = lowest;
    return Array.from({ length: highest - lowest + 1 }, () => ({ top, left, bottom, right }));
  }
}

/**
 * @param {Strip[]} strips
 * @returns {Cell | undefined}
 */
function middle(strips) {
  return strips[strips.length >> 1]?.at;
}
