// One drawing of the board: what is to be shown, and where on the canvas each cell falls.
// Its twin for SVG is `figure/picture.rs`.

import { overlap } from "player/layout.js";

/** @import { Cell } from "player/events.js" */
/** @import { Box, Layout, Panel, Point } from "player/layout.js" */
/** @import { Overlay } from "player/overlay.js" */
/** @import { LayerStyle, Palette } from "player/palette.js" */
/** @import { Pen } from "player/pen.js" */
/** @import { Frame } from "player/timeline.js" */

/**
 * @typedef {object} Subject
 * @property {Frame} frame
 * @property {Overlay | undefined} overlay
 * @property {LayerStyle[]} styles Of the layers that are shown.
 * @property {Set<string>} hiddenKinds
 * @property {Palette} palette
 */

export class Picture {
  /**
   * @param {Subject} subject
   * @param {Layout} layout
   * @param {Pen} pen
   * @param {Point} offset Where the layout's origin is on the canvas.
   * @param {Box} canvas
   */
  constructor(subject, layout, pen, offset, canvas) {
    this.subject = subject;
    this.board = subject.frame.scene.board;
    this.palette = subject.palette;
    this.layout = layout;
    this.pen = pen;
    this.offset = offset;
    this.canvas = canvas;
    this.panels = layout.panels.filter((panel) => overlap(this.pixelBox(panel.box()), canvas));
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  pixel([x, y]) {
    return [this.offset[0] + x * this.pen.size, this.offset[1] + y * this.pen.size];
  }

  /**
   * @param {Box} box
   * @returns {Box}
   */
  pixelBox(box) {
    const [[left, top], [right, bottom]] = [this.pixel([box.left, box.top]), this.pixel([box.right, box.bottom])];
    return { left, top, right, bottom };
  }

  /**
   * @param {Cell} cell
   * @returns {Point}
   */
  centre(cell) {
    return this.pixel(this.layout.centre(cell));
  }

  /**
   * @param {Point} a
   * @param {Point} b
   * @param {number} cells
   * @returns {boolean} Whether two points are at most so many cells apart.
   */
  within(a, b, cells) {
    return Math.hypot(a[0] - b[0], a[1] - b[1]) <= this.pen.size * (cells + 0.01);
  }

  /**
   * Visits the cells of a face that fall on the canvas.
   * @param {Panel} panel
   * @param {(cell: Cell, centre: Point, slot: number) => void} visit
   */
  eachCell(panel, visit) {
    const corner = (/** @type {number} */ x, /** @type {number} */ y) =>
      panel.cellAt([(x - this.offset[0]) / this.pen.size, (y - this.offset[1]) / this.pen.size]);
    const [a, b] = [corner(0, 0), corner(this.canvas.right, this.canvas.bottom)];
    const { top, left, bottom, right } = panel.extent;
    const [lastRow, lastColumn] = [
      Math.min(bottom, Math.max(a[0], b[0]) + 1),
      Math.min(right, Math.max(a[1], b[1]) + 1),
    ];
    for (let row = Math.max(top, Math.min(a[0], b[0]) - 1); row <= lastRow; row++) {
      for (let column = Math.max(left, Math.min(a[1], b[1]) - 1); column <= lastColumn; column++) {
        /** @type {Cell} */
        const cell = [row, column, panel.face];
        visit(cell, this.centre(cell), this.board.slot(cell));
      }
    }
  }
}
