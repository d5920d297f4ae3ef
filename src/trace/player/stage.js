// The canvas: fits the board to it, zooms and pans, and keeps track of the cell that is being read.

import { isLaidOut, nearestCell, nextCell } from "player/cursor.js";
import { blankContext, clamp, find, textScale } from "player/dom.js";
import { listenForGestures } from "player/gestures.js";
import { say } from "player/language.js";
import { Layout } from "player/layout.js";
import { paintCells } from "player/paint-cells.js";
import { paintPieces } from "player/paint-pieces.js";
import { paintChanges, paintObstacles, paintSearch } from "player/paint-signs.js";
import { paintWorld } from "player/paint-world.js";
import { css } from "player/palette.js";
import { Pen } from "player/pen.js";
import { Picture } from "player/picture.js";
import { Tooltip } from "player/tooltip.js";

/** @import { Cell } from "player/events.js" */
/** @import { Shortcuts } from "player/keys.js" */
/** @import { Point } from "player/layout.js" */
/** @import { Subject } from "player/picture.js" */

/** In pixels, at the usual size of text. */
const PADDING = 28;
const LARGEST_FITTED_CELL = 84;
const LARGEST_CELL = 160;

const ZOOM_STEP = 1.5;
/** The share of the canvas by which a key pans. */
const PAN_STEP = 0.25;

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Stage {
  constructor() {
    this.canvas = find("board", HTMLCanvasElement);
    this.tooltip = new Tooltip();
    /** @type {Subject | undefined} */
    this.subject = undefined;
    /** @type {Picture | undefined} */
    this.picture = undefined;
    /** @type {Layout | undefined} */
    this.layout = undefined;
    /** @type {Point | undefined} Where the mouse is. */
    this.pointer = undefined;
    /** @type {Cell | undefined} The cell that was tapped, or that the keyboard has reached. */
    this.cursor = undefined;
    /** @type {{size: number, centre: Point} | undefined} Nothing while the board is fitted to the canvas. */
    this.camera = undefined;
    new ResizeObserver(() => (this.camera === undefined ? this.fit() : this.paint())).observe(this.canvas);
    listenForGestures(this.canvas, {
      hover: (point) => {
        this.pointer = point;
        this.describe();
      },
      tap: (point) => {
        const cell = this.cellAt(point);
        this.read(String(cell) === String(this.cursor) ? undefined : cell);
      },
      drag: (from, to, factor) => this.drag(from, to, factor),
    });
    this.canvas.addEventListener("dblclick", () => this.fit());
    // Only the keyboard gives the board the focus, so the arrows go on stepping after a click on it.
    this.canvas.addEventListener("mousedown", (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
      window.focus();
    });
    this.canvas.addEventListener("focus", () => this.read(this.cursor ?? this.middleCell()));
    this.canvas.addEventListener("blur", () => this.read(undefined));
    find("zoom-in", HTMLButtonElement).addEventListener("click", () => this.zoom(ZOOM_STEP));
    find("zoom-out", HTMLButtonElement).addEventListener("click", () => this.zoom(1 / ZOOM_STEP));
    find("fit", HTMLButtonElement).addEventListener("click", () => this.fit());
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {Shortcuts}
   */
  keys({ target, shiftKey }) {
    const arrows = Object.entries(target === this.canvas ? ARROWS : {});
    return {
      ...Object.fromEntries(arrows.map(([key, way]) => [key, () => (shiftKey ? this.pan(way) : this.walk(way, 1))])),
      "+": () => this.zoom(ZOOM_STEP),
      "=": () => this.zoom(ZOOM_STEP),
      "-": () => this.zoom(1 / ZOOM_STEP),
      0: () => this.fit(),
      b: () => (target === this.canvas ? this.canvas.blur() : this.canvas.focus({ preventScroll: true })),
    };
  }

  /** @param {Subject} subject */
  show(subject) {
    if (subject.frame.scene !== this.subject?.frame.scene) this.layout = this.camera = undefined;
    this.subject = subject;
    this.paint();
  }

  fit() {
    this.layout = this.camera = undefined;
    this.paint();
  }

  /** @returns {Point} */
  middle() {
    return [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
  }

  /** @param {number} factor */
  zoom(factor) {
    const about = (this.cursor && this.picture?.centre(this.cursor)) ?? this.middle();
    this.drag(about, about, factor);
  }

  /**
   * Carries one point of the canvas to another, and zooms about it.
   * @param {Point} from
   * @param {Point} to
   * @param {number} factor
   */
  drag(from, to, factor) {
    if (this.picture === undefined || (this.camera === undefined && factor <= 1)) return;
    const size = Math.min(this.picture.pen.size * factor, LARGEST_CELL * textScale());
    const [[x, y], middle] = [unproject(this.picture, from), this.middle()];
    this.camera = { size, centre: [x + (middle[0] - to[0]) / size, y + (middle[1] - to[1]) / size] };
    this.paint();
  }

  /**
   * Moves the view, and the cursor with it.
   * @param {Point} way
   */
  pan(way) {
    if (this.picture === undefined) return;
    const { size } = this.picture.pen;
    const span = way[0] === 0 ? this.canvas.clientHeight : this.canvas.clientWidth;
    const cells = Math.ceil((span * PAN_STEP) / size);
    this.drag([way[0] * cells * size, way[1] * cells * size], [0, 0], 1);
    this.walk(way, cells);
  }

  /**
   * Moves the cursor, and the view if the cursor would leave it.
   * @param {Point} way
   * @param {number} cells
   */
  walk(way, cells) {
    const { picture } = this;
    let cell = this.cursor;
    if (picture === undefined || cell === undefined) return;
    for (let moved = 0; moved < cells; moved++) cell = nextCell(picture.layout, cell, way);
    const [[x, y], [halfWidth, halfHeight]] = [picture.centre(cell), this.middle()];
    const margin = Math.min(picture.pen.size * 1.5, halfWidth, halfHeight);
    this.drag([x, y], [clamp(x, margin, 2 * halfWidth - margin), clamp(y, margin, 2 * halfHeight - margin)], 1);
    this.read(cell);
  }

  /** @param {Cell | undefined} cell */
  read(cell) {
    this.cursor = cell;
    this.pointer = undefined;
    this.describe();
  }

  /**
   * @param {Point} point
   * @returns {Cell | undefined}
   */
  cellAt(point) {
    return this.picture?.layout.cellAt(unproject(this.picture, point));
  }

  /** @returns {Cell | undefined} */
  middleCell() {
    return this.picture && nearestCell(this.picture.layout, unproject(this.picture, this.middle()));
  }

  paint() {
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    this.picture = undefined;
    if (this.subject === undefined || width === 0 || height === 0) return;
    const context = blankContext(this.canvas, width, height);
    const { scene } = this.subject.frame;
    const { world } = scene.board.start;
    const scale = textScale();
    const isBoardless = world === undefined || world.faces.length === 0;
    find("zoom", HTMLElement).hidden = isBoardless;
    if (isBoardless) {
      const colour = css(this.subject.palette.faint);
      new Pen(context, 1, false).text(say("noBoard"), this.middle(), colour, 14 * scale, "center");
      return this.describe();
    }
    if (this.layout?.extents !== scene.extents) this.layout = new Layout(scene, world, width / height);
    const { size, offset } = this.aim(this.layout, scale);
    const pen = new Pen(context, size, world.lattice === "hex", scale);
    const box = { left: 0, top: 0, right: width, bottom: height };
    this.picture = new Picture(this.subject, this.layout, pen, offset, box);
    for (const paint of [paintCells, paintChanges, paintWorld, paintPieces, paintSearch, paintObstacles])
      paint(this.picture);
    // Another case has other cells, and the view of an endless world moves on.
    if (this.cursor === undefined || !isLaidOut(this.layout, this.cursor))
      this.cursor = document.activeElement === this.canvas ? this.middleCell() : undefined;
    this.describe();
  }

  /**
   * Settles the camera, which is never farther out than fits the board, and never looks past its edge.
   * @param {Layout} layout
   * @param {number} scale Of text.
   * @returns {{size: number, offset: Point}} Pixels to a cell, and where the layout's origin is on the canvas.
   */
  aim({ box: { left, top, right, bottom } }, scale) {
    const [[x, y], padding] = [this.middle(), PADDING * scale];
    const fit = (/** @type {number} */ pixels, /** @type {number} */ cells) =>
      2 * Math.min((x - pixels) / (right - left + 2 * cells), (y - pixels) / (bottom - top + 2 * cells));
    // A cell that was in the way may lie just outside the world.
    const room = Math.min(fit(padding, 0), fit(0.2 * padding, this.subject?.frame.scene.signs.blocked ? 0.8 : 0));
    // Whole pixels keep the grid's lines sharp.
    const fitted = clamp(room >= 12 ? Math.floor(room) : room, 0.01, LARGEST_FITTED_CELL * scale);
    if (this.camera !== undefined && this.camera.size <= fitted) this.camera = undefined;
    this.canvas.classList.toggle("zoomed", this.camera !== undefined);
    for (const id of ["zoom-out", "fit"]) find(id, HTMLElement).setAttribute("aria-disabled", String(!this.camera));
    if (this.camera === undefined) {
      // The numbers of the columns are above the board, so it sits a little low.
      const corner = [x - ((left + right) * fitted) / 2, y - ((top + bottom) * fitted) / 2 + 0.2 * padding];
      return { size: fitted, offset: [Math.round(corner[0]) + 0.5, Math.round(corner[1]) + 0.5] };
    }
    const { size, centre } = this.camera;
    this.camera.centre = [clamp(centre[0], left, right), clamp(centre[1], top, bottom)];
    return { size, offset: [x - this.camera.centre[0] * size, y - this.camera.centre[1] * size] };
  }

  describe() {
    const { picture, pointer, cursor } = this;
    const cell = (pointer && this.cellAt(pointer)) ?? cursor;
    let words = "";
    if (picture === undefined || cell === undefined) this.tooltip.clear();
    else words = this.tooltip.show(picture, cell);
    // A screen reader is told of the cursor's cell, and not of all that the mouse passes over.
    const reading = find("reading", HTMLElement);
    if (cell === cursor && reading.textContent !== words) reading.textContent = words;
  }
}

/**
 * @param {Picture} picture
 * @param {Point} pixel
 * @returns {Point} In the layout's units.
 */
function unproject({ offset, pen }, [x, y]) {
  return [(x - offset[0]) / pen.size, (y - offset[1]) / pen.size];
}
