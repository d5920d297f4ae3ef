// Outlines one cell of the board, and says what is on it.

import { blankContext, clamp, element, find } from "player/dom.js";
import { bindingsText, pieceName } from "player/events.js";
import { say } from "player/language.js";
import { css } from "player/palette.js";
import { Pen } from "player/pen.js";

/** @import { Cell } from "player/events.js" */
/** @import { Picture } from "player/picture.js" */

/** Pixels between a cell and its tooltip. */
const GAP = 10;

export class Tooltip {
  constructor() {
    this.box = find("tooltip", HTMLElement);
    this.highlight = find("highlight", HTMLCanvasElement);
  }

  /** @returns {CanvasRenderingContext2D} The blank canvas that lies over the board. */
  clear() {
    this.box.hidden = true;
    return blankContext(this.highlight, this.highlight.clientWidth, this.highlight.clientHeight);
  }

  /**
   * @param {Picture} picture
   * @param {Cell} cell
   * @returns {string} What it says, as plain text.
   */
  show(picture, cell) {
    const { box } = this;
    const pen = new Pen(this.clear(), picture.pen.size, picture.pen.hex);
    const [name, facts] = [picture.board.cellName(cell), factsAbout(picture, cell)];
    const [[x, y], { right: width, bottom: height }] = [picture.centre(cell), picture.canvas];
    const half = pen.size / 2;
    pen.context.beginPath();
    pen.cell([x, y], 0);
    pen.stroke(css(picture.palette.cell), 5);
    pen.stroke(css(picture.palette.accent), 2.5);
    box.replaceChildren(
      element("b", "", name),
      ...facts.map(([name, value]) => element("div", "", element("span", "faint", name), ` ${value}`)),
    );
    box.hidden = x < -half || y < -half || x > width + half || y > height + half;
    // Above the cell if there is room, where neither a finger nor the mouse's arrow hides it.
    const above = y - half - GAP - box.offsetHeight;
    box.style.left = `${clamp(x - box.offsetWidth / 2, 0, width - box.offsetWidth)}px`;
    box.style.top = `${clamp(above >= 0 ? above : y + half + GAP, 0, height - box.offsetHeight)}px`;
    return [name, ...facts.map((fact) => fact.join(" "))].join("; ");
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
    const marks = (piece.marks ?? []).filter(({ at }) => isHere(at)).map(({ name }) => say("itsMark", { mark: name }));
    const parts = [
      say("pieceAt", { cell: board.cellName(piece.at) }),
      turns ? `${say("facing")} ${piece.facing}` : "",
      bindingsText(piece.fields),
      ...marks,
    ];
    facts.push([pieceName(piece), parts.filter((part) => part !== "").join(", ")]);
  }
  return [...facts, ...(overlay?.facts(slot) ?? [])];
}
