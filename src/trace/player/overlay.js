// What a note says of each cell, spread over the board's slots.

import { bindingsText, isFinding, stripsOf } from "player/events.js";
import { say } from "player/language.js";

/** @import { Board } from "player/board.js" */
/** @import { Binding, DrawnNote, Route, Strip, Value } from "player/events.js" */

/** Of a route that comes to one cell more often, the later visits are not told. */
const MOST_VISITS_TOLD = 6;

/** @typedef {{distance: Value, carried: string}} Visit */

export class Overlay {
  /**
   * @param {DrawnNote} note
   * @param {Board} board
   */
  constructor(note, board) {
    this.note = note;
    /** The distance of each cell, or the number of its region; -1 if it was not reached. */
    this.values = new Float64Array(board.slots).fill(-1);
    this.most = 0;
    /** @type {Map<number, Value>} What an aggregate or a memo has for each slot. */
    this.amounts = new Map();
    for (const strip of stripsOf(note)) {
      if (isFinding(note)) this.addAmounts(strip, board);
      else board.runs(strip).forEach(({ slot, strip: run }) => this.addDistances(slot, run.values));
    }
    /** Cells beyond this value are not shown, so that the search can be watched as it spreads. */
    this.limit = this.most;
    const amounts = [...this.amounts];
    /** Whether the amounts say any more than which cells were counted, or what a layer shows already. */
    this.hasAmounts =
      amounts.some(([, amount]) => amount !== 1) &&
      ![...board.layers.values()].some((layer) => amounts.every(([slot, amount]) => layer[slot] === amount));
    this.route = "route" in note ? note.route : undefined;
    this.visits = visitsAlong(this.route, board);
  }

  /**
   * @param {Strip} strip It may reach beyond the world.
   * @param {Board} board
   */
  addAmounts({ at: [row, column, face], values }, board) {
    // All these cells take one shade, from the middle of the range that distances use.
    this.most = 2;
    values.forEach((value, index) => {
      const slot = board.slot([row, column + index, face]);
      if (slot < 0) return;
      this.values[slot] = 1;
      this.amounts.set(slot, value);
    });
  }

  /**
   * @param {number} first
   * @param {Value[]} distances
   */
  addDistances(first, distances) {
    if (first < 0) return;
    distances.forEach((distance, index) => {
      this.values[first + index] = Number(distance);
      this.most = Math.max(this.most, Number(distance));
    });
  }

  /** @returns {Route | undefined} It is not shown while the search is still spreading. */
  shownRoute() {
    return this.limit === this.most ? this.route : undefined;
  }

  /**
   * @param {number} slot
   * @returns {number | undefined}
   */
  at(slot) {
    const value = this.values[slot];
    return value >= 0 && value <= this.limit ? value : undefined;
  }

  /**
   * @param {number} slot
   * @returns {string | undefined} What is written on the cell. On a route, that is how far along it the cell is.
   */
  label(slot) {
    if (isFinding(this.note)) return this.hasAmounts ? this.amounts.get(slot)?.toString() : undefined;
    const visits = this.shownRoute() && this.visits.get(slot)?.map(({ distance }) => distance);
    if (visits === undefined) return this.at(slot)?.toString();
    return visits.length <= 2 ? visits.join(",") : `${visits[0]}…${visits.at(-1)}`;
  }

  /**
   * @param {number} slot
   * @returns {[subject: string, fact: string][]}
   */
  facts(slot) {
    const { note, name } = this.note;
    const number = this.at(slot);
    if (number === undefined) return [];
    if (isFinding(this.note)) return [[name.replace(/\(.*/, "(…)"), String(this.amounts.get(slot))]];
    const visits = (this.visits.get(slot) ?? []).slice(0, MOST_VISITS_TOLD);
    return [
      [name, say(note === "regions" ? "region" : "distance", { number })],
      ...visits.map(
        ({ distance, carried }) => /** @type {[string, string]} */ ([say("routeAt", { distance }), carried]),
      ),
    ];
  }
}

/**
 * @param {Route | undefined} route
 * @param {Board} board
 * @returns {Map<number, Visit[]>} Each time that a route with `carry` is on a slot.
 */
function visitsAlong(route, board) {
  /** @type {Map<number, Visit[]>} */
  const visits = new Map();
  const changes = new Map(route?.carried?.map(({ index, values }) => [index, values]));
  /** @type {Map<string, Binding>} */
  const held = new Map();
  route?.distances?.forEach((distance, index) => {
    for (const binding of changes.get(index) ?? []) held.set(binding.name, binding);
    const slot = board.slot(route.path[index]);
    if (!visits.has(slot)) visits.set(slot, []);
    visits.get(slot)?.push({ distance, carried: bindingsText([...held.values()]) });
  });
  return visits;
}
