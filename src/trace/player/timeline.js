// Turns events into frames, and moves the board to any of them.

import { Board } from "player/board.js";
import { EndlessBoard } from "player/endless.js";
import { allNotes, obstacles } from "player/events.js";
import { imaginedFrames } from "player/imagined.js";

/** @import { Patch } from "player/board.js" */
/** @import { Cell, Changes, Cut, Cycle, Failure, Fault, Note, Setup, Start, Step, TraceEvent, Undo } from "player/events.js" */
/** @import { Imagined } from "player/imagined.js" */

/**
 * @typedef {object} Frame
 * @property {Start | Setup | Step | Failure | Undo | Cycle | Imagined | Cut | Fault} event
 * @property {Scene} scene
 * @property {Patch[]} before Unmarked changes that come first: skipped steps, or moves taken back.
 * @property {Patch} patch What the frame itself changed.
 * @property {Cell} [focus] In an endless world, the cell that the view follows.
 */

/** One case or part: a board, and what holds for the whole of its run. */
export class Scene {
  /**
   * @param {Start} start
   * @param {number} firstFrame
   */
  constructor(start, firstFrame) {
    this.board = start.world?.endless === undefined ? new Board(start) : new EndlessBoard(start);
    /** The last frame that has been applied to the board. */
    this.position = firstFrame - 1;
    /** @type {Map<string, {least: number, most: number}>} The numbers that each layer ever holds. */
    this.ranges = new Map(start.layers.map(({ name }) => [name, { least: Infinity, most: -Infinity }]));
    /** @type {Set<string>} The names of the variables, in the order that they appear. */
    this.variables = new Set();
    /** Which of the signs that the legend can explain are ever drawn. */
    this.signs = { changed: false, left: false, blocked: false };
    const { origin, margin, faces } = this.board;
    /** The rows and columns of each face that anything ever stands on. */
    this.extents = faces.map(({ rows, columns }) => ({
      top: origin - margin,
      left: origin - margin,
      bottom: origin + rows + margin - 1,
      right: origin + columns + margin - 1,
    }));
  }

  /**
   * @param {Changes} changes
   * @param {Note[]} [notes]
   * @returns {Patch}
   */
  admit(changes, notes) {
    for (const { layer, strips } of changes.layers ?? []) {
      const range = this.ranges.get(layer);
      const empty = this.board.start.layers.find(({ name }) => name === layer)?.empty;
      if (range === undefined) continue;
      for (const { values } of strips) {
        for (const value of values) {
          if (typeof value !== "number" || value === empty) continue;
          range.least = Math.min(range.least, value);
          range.most = Math.max(range.most, value);
        }
      }
    }
    if (this.board instanceof EndlessBoard) this.board.admit(changes, notes);
    else for (const { cells } of changes.pieces ?? []) this.widen(cells);
    for (const { name } of changes.variables ?? []) this.variables.add(name);
    return this.board.patch(changes);
  }

  /** @param {Cell[]} cells */
  widen(cells) {
    for (const [row, column, face = 0] of cells.filter((cell) => this.board.hasFace(cell))) {
      const extent = this.extents[face];
      extent.top = Math.min(extent.top, row);
      extent.bottom = Math.max(extent.bottom, row);
      extent.left = Math.min(extent.left, column);
      extent.right = Math.max(extent.right, column);
    }
  }
}

/** What a run that failed before it had a board is shown on. @type {Start} */
const NO_BOARD = { event: "start", layers: [], kinds: [], constants: [], changes: {} };

export class Timeline {
  /** @param {TraceEvent[]} events */
  constructor(events) {
    /** @type {Frame[]} */
    this.frames = [];
    /** @type {Patch[]} Waits for the next frame. */
    this.pending = [];
    this.scene = new Scene(NO_BOARD, 0);
    this.lastStep = 0;
    for (const event of events) this.read(event);
    if (this.frames.length === 0) this.add(NO_BOARD, {});
  }

  /** @param {TraceEvent} event */
  read(event) {
    switch (event.event) {
      case "start":
        this.scene = new Scene(event, this.frames.length);
        this.pending = [];
        this.add(event, event.changes);
        break;
      case "skip":
        this.pending.push(this.scene.admit(event.changes));
        break;
      case "setup":
      case "step":
      case "failure":
        this.addImagined(event.notes);
        this.add(event, event.event === "step" ? event.changes : {});
        if (event.event === "step") this.lastStep = event.step;
        break;
      case "undo":
      case "error":
        this.add(event, event.changes);
        break;
      case "cycle":
      case "cut":
        this.add(event, {});
        break;
      default:
    }
  }

  /**
   * Adds the frames of the plans and the what-ifs among some notes. Their moves are only imagined, so the frame after
   * them takes them back.
   * @param {Note[] | undefined} notes
   */
  addImagined(notes) {
    allNotes(notes).forEach((note, index, all) => {
      if (!("moves" in note)) return;
      const patches = "before" in note && note.before !== undefined ? [this.scene.admit(note.before)] : [];
      this.pending = this.pending.concat(patches);
      for (const event of imaginedFrames(note, all[index - 1])) {
        this.addImagined(event.notes);
        patches.push(this.add(event, event.changes));
      }
      this.pending = this.pending.concat(patches.reverse());
    });
  }

  /**
   * @param {Frame["event"]} event
   * @param {Changes} changes
   * @returns {Patch}
   */
  add(event, changes) {
    const patch = this.scene.admit(changes, "notes" in event ? event.notes : []);
    if (event.event !== "start") {
      const { signs } = this.scene;
      signs.changed ||= patch.strips.length > 0;
      signs.left ||= patch.pieces.length > 0;
      signs.blocked ||= obstacles(event).length > 0;
    }
    const { board } = this.scene;
    const focus = board instanceof EndlessBoard ? board.focus : undefined;
    this.frames.push({ event, scene: this.scene, before: this.pending, patch, focus });
    this.pending = [];
    return patch;
  }

  /**
   * @param {number} index
   * @returns {Frame}
   */
  seek(index) {
    const { scene, focus } = this.frames[index];
    if (scene.board instanceof EndlessBoard && focus !== undefined) scene.extents = scene.board.lookAt(focus);
    while (scene.position < index) {
      const { before, patch } = this.frames[++scene.position];
      for (const earlier of before) scene.board.swap(earlier);
      scene.board.swap(patch);
    }
    while (scene.position > index) {
      const { before, patch } = this.frames[scene.position--];
      scene.board.swap(patch);
      for (let earlier = before.length - 1; earlier >= 0; earlier--) scene.board.swap(before[earlier]);
    }
    return this.frames[index];
  }
}
