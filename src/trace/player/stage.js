// The canvas: fits the board to it, zooms and pans, and says what is under the pointer.

import { blankContext, clamp, element, find } from "player/dom.js";
import { bindingsText, pieceName } from "player/events.js";
import { Layout } from "player/layout.js";
import { paintCells } from "player/paint-cells.js";
import { paintPieces } from "player/paint-pieces.js";
import { paintChanges, paintObstacles, paintSearch } from "player/paint-signs.js";
import { paintWorld } from "player/paint-world.js";
import { css } from "player/palette.js";
import { Pen } from "player/pen.js";
import { Picture } from "player/picture.js";

/** @import { Cell } from "player/events.js" */
/** @import { Point } from "player/layout.js" */
/** @import { Subject } from "player/picture.js" */

const PADDING = 32;
const LARGEST_FITTED_CELL = 84;
const LARGEST_CELL = 160;

export class Stage {
  constructor() {
    this.canvas = find("board", HTMLCanvasElement);
    this.tooltip = find("tooltip", HTMLElement);
    this.highlight = find("highlight", HTMLCanvasElement);
    /** @type {Subject | undefined} */
    this.subject = undefined;
    /** @type {Picture | undefined} */
    this.picture = undefined;
    /** @type {Layout | undefined} */
    this.layout = undefined;
    /** @type {Point | undefined} */
    this.pointer = undefined;
    /** @type {{size: number, offset: Point} | undefined} Nothing while the board is fitted to the canvas. */
    this.camera = undefined;
    this.fittedSize = 1;
    new ResizeObserver(() => this.fit()).observe(this.canvas);
    this.canvas.addEventListener("pointermove", (event) => this.movePointer(event));
    this.canvas.addEventListener("pointerdown", (event) => this.movePointer(event));
    this.canvas.addEventListener("pointerleave", () => {
      this.pointer = undefined;
      this.describe();
    });
    this.canvas.addEventListener("dblclick", () => this.fit());
    this.canvas.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        this.zoom(Math.exp(-clamp(event.deltaY, -120, 120) / 400), [event.offsetX, event.offsetY]);
      },
      { passive: false },
    );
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

  /**
   * @param {number} factor
   * @param {Point} about
   */
  zoom(factor, [x, y] = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2]) {
    if (this.picture === undefined) return;
    const { pen, offset } = this.picture;
    const size = Math.min(pen.size * factor, LARGEST_CELL);
    const scale = size / pen.size;
    this.camera =
      size > this.fittedSize ? { size, offset: [x + (offset[0] - x) * scale, y + (offset[1] - y) * scale] } : undefined;
    this.paint();
  }

  /** @param {PointerEvent} event */
  movePointer(event) {
    const earlier = this.pointer;
    this.pointer = [event.offsetX, event.offsetY];
    if (event.buttons === 1 && this.camera !== undefined && earlier !== undefined) {
      this.camera.offset[0] += event.offsetX - earlier[0];
      this.camera.offset[1] += event.offsetY - earlier[1];
      this.paint();
    } else {
      this.describe();
    }
  }

  paint() {
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    if (this.subject === undefined || width === 0 || height === 0) return;
    const context = blankContext(this.canvas, width, height);
    const { scene } = this.subject.frame;
    const { world } = scene.board.start;
    if (world === undefined || world.faces.length === 0) {
      this.picture = undefined;
      new Pen(context, 1, false).text(
        "There is no board to show.",
        [width / 2, height / 2],
        css(this.subject.palette.faint),
        14,
        "center",
      );
      return;
    }
    if (this.layout?.extents !== scene.extents) this.layout = new Layout(scene, world, width / height);
    const { left, top, right, bottom } = this.layout.box;
    const room = Math.min((width - 2 * PADDING) / (right - left), (height - 2 * PADDING) / (bottom - top));
    // Whole pixels keep the grid's lines sharp.
    this.fittedSize = clamp(room >= 12 ? Math.floor(room) : room, 0.01, LARGEST_FITTED_CELL);
    const size = this.camera?.size ?? this.fittedSize;
    const offset = this.camera?.offset ?? [
      Math.round((width - (left + right) * size) / 2) + 0.5,
      Math.round((height - (top + bottom) * size) / 2) + 4.5,
    ];
    const pen = new Pen(context, size, world.lattice === "hex");
    this.picture = new Picture(this.subject, this.layout, pen, offset, {
      left: 0,
      top: 0,
      right: width,
      bottom: height,
    });
    for (const paint of [paintCells, paintChanges, paintWorld, paintPieces, paintSearch, paintObstacles])
      paint(this.picture);
    this.describe();
  }

  describe() {
    const { picture, pointer, tooltip } = this;
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    const context = blankContext(this.highlight, width, height);
    tooltip.hidden = true;
    if (picture === undefined || pointer === undefined) return;
    const { size, hex } = picture.pen;
    const cell = picture.layout.cellAt([
      (pointer[0] - picture.offset[0]) / size,
      (pointer[1] - picture.offset[1]) / size,
    ]);
    if (cell === undefined) return;
    const pen = new Pen(context, size, hex);
    context.beginPath();
    pen.cell(picture.centre(cell), 0);
    pen.stroke(css(picture.palette.accent), 2);
    tooltip.replaceChildren(
      element("b", "", picture.board.cellName(cell)),
      ...factsAbout(picture, cell).map(([name, value]) =>
        element("div", "", element("span", "faint", name), ` ${value}`),
      ),
    );
    tooltip.hidden = false;
    const [x, y] = pointer;
    tooltip.style.left = `${x + 16 + tooltip.offsetWidth > width ? Math.max(0, x - 12 - tooltip.offsetWidth) : x + 16}px`;
    tooltip.style.top = `${clamp(y + 16, 0, height - tooltip.offsetHeight)}px`;
  }
}

/**
 * @param {Picture} picture
 * @param {Cell} cell
 * @returns {[string, string][]}
 */
function factsAbout({ board, subject: { frame, overlay } }, cell) {
  /** @type {[string, string][]} */
  const facts = [];
  const slot = board.slot(cell);
  const strips = frame.event.event === "start" ? [] : frame.patch.strips;
  for (const [name, values] of board.inWorld(cell) ? board.layers : []) {
    const change = strips.find(
      (each) => each.layer === name && each.slot <= slot && slot < each.slot + each.strip.values.length,
    );
    facts.push([name, `${change === undefined ? "" : `${change.strip.values[slot - change.slot]} → `}${values[slot]}`]);
  }
  const isHere = (/** @type {Cell} */ [row, column, face = 0]) =>
    row === cell[0] && column === cell[1] && face === cell[2];
  for (const piece of board.pieces.values()) {
    if (!piece.cells.some(isHere)) continue;
    const turns = board.start.kinds.some(({ name, turns }) => name === piece.kind && turns);
    const marks = (piece.marks ?? []).filter(({ at }) => isHere(at)).map(({ name }) => `its ${name}`);
    const parts = [
      `at ${board.cellName(piece.at)}`,
      turns ? `facing ${piece.facing}` : "",
      bindingsText(piece.fields),
      ...marks,
    ];
    facts.push([pieceName(piece), parts.filter((part) => part !== "").join(", ")]);
  }
  const reached = overlay?.at(slot);
  if (overlay !== undefined && reached !== undefined) {
    facts.push([overlay.note.name, `${overlay.note.note === "regions" ? "region" : "distance"} ${reached}`]);
  }
  return facts;
}
