// Draws the small things that the board and its legend are made of, at a given size of cell.
// Its twin for SVG is `figure/pen.rs`.

import { HEX_RADIUS } from "player/layout.js";

/** @import { Point } from "player/layout.js" */
/** @import { Look } from "player/palette.js" */

const FONT = "system-ui, sans-serif";
const SMALLEST_TEXT = 7;
const LARGEST_TEXT = 20;
const LARGEST_GLYPH = 32;
/** Larger text fills more of its cell, but past this factor two lines would touch. */
const MOST_GROWTH = 1.3;
/** Characters that are about twice as wide as a digit. */
const WIDE = /[\p{Script=Hangul}\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu;

/** The corners of each symbol, and whether it is filled. No corners make a circle. */
const SYMBOLS = [
  { corners: 0, solid: false },
  { corners: 4, solid: true },
  { corners: 3, solid: true },
  { corners: 0, solid: true },
  { corners: 4, solid: false },
  { corners: 3, solid: false },
  { corners: 5, solid: true },
];

/**
 * @param {string} text
 * @returns {number} Its width in digits. An emoji has a length of two already.
 */
function columns(text) {
  return text.length + (text.match(WIDE)?.length ?? 0);
}

export class Pen {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} size Pixels to a cell.
   * @param {boolean} hex
   * @param {number} textScale The reader's size of text, as a multiple of the usual.
   */
  constructor(context, size, hex, textScale = 1) {
    this.context = context;
    this.size = size;
    this.hex = hex;
    this.textScale = textScale;
    this.font = "";
  }

  /**
   * Adds a regular polygon, point upwards, to the path.
   * @param {Point} centre
   * @param {number} radius
   * @param {number} corners None for a circle.
   * @param {number} angle Clockwise.
   */
  polygon([x, y], radius, corners, angle = 0) {
    const { context } = this;
    if (corners === 0) {
      context.moveTo(x + radius, y);
      context.arc(x, y, radius, 0, 2 * Math.PI);
      return;
    }
    for (let corner = 0; corner <= corners; corner++) {
      const turn = angle + (2 * Math.PI * corner) / corners;
      context[corner === 0 ? "moveTo" : "lineTo"](x + radius * Math.sin(turn), y - radius * Math.cos(turn));
    }
  }

  /**
   * Adds the outline of a cell to the path.
   * @param {Point} centre
   * @param {number} inset In pixels.
   */
  cell([x, y], inset) {
    const half = Math.max(0.5, this.size / 2 - inset);
    if (this.hex) this.polygon([x, y], 2 * half * HEX_RADIUS, 6);
    else this.context.rect(x - half, y - half, 2 * half, 2 * half);
  }

  /**
   * @param {Point} centre
   * @param {string} colour
   * @param {number} inset
   */
  fillCell(centre, colour, inset) {
    this.context.beginPath();
    this.cell(centre, inset);
    this.fill(colour);
  }

  /** @param {string} colour */
  fill(colour) {
    this.context.fillStyle = colour;
    this.context.fill();
  }

  /**
   * @param {string} colour
   * @param {number} width
   * @param {number[]} dashes
   */
  stroke(colour, width, dashes = []) {
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    this.context.setLineDash(dashes);
    this.context.stroke();
  }

  /**
   * @param {Point} from
   * @param {Point} to
   */
  line(from, to) {
    this.context.moveTo(...from);
    this.context.lineTo(...to);
  }

  /**
   * @param {Point} centre
   * @param {Look} look
   */
  symbol(centre, { symbol, glyph, ink }) {
    if (glyph !== undefined && this.fitGlyph(glyph, centre, ink)) return;
    if (symbol === undefined || this.size < 7) return;
    const { corners, solid } = SYMBOLS[symbol % SYMBOLS.length];
    const radius = Math.min(this.size * 0.17, 4 + this.size * 0.06) * (corners === 0 ? 1 : 1.3);
    this.context.beginPath();
    this.polygon(centre, radius, corners);
    if (solid) this.fill(ink);
    else this.stroke(ink, Math.max(1, radius * 0.36));
  }

  /**
   * Writes a sign of a character or so, which may be larger than a number is.
   * @param {string} glyph
   * @param {Point} centre
   * @param {string} colour
   * @returns {boolean} Whether it was written.
   */
  fitGlyph(glyph, centre, colour) {
    const pixels = Math.floor(Math.min(this.size * 0.62, LARGEST_GLYPH * this.textScale));
    if (columns(glyph) > 2 || pixels <= LARGEST_TEXT) return this.fitText(glyph, centre, colour, pixels);
    this.text(glyph, centre, colour, pixels, "center");
    return true;
  }

  /**
   * Writes text as large as fits, or not at all if that would be too small to read.
   * @param {string} text
   * @param {Point} centre
   * @param {string} colour
   * @param {number} height The most that it may be, in pixels.
   * @param {number} width
   * @returns {boolean} Whether it was written.
   */
  fitText(text, centre, colour, height, width = this.size * 0.86) {
    const grown = Math.min(height * Math.min(this.textScale, MOST_GROWTH), LARGEST_TEXT * this.textScale);
    const pixels = Math.floor(Math.min(grown, width / (0.62 * columns(text))));
    if (pixels >= SMALLEST_TEXT) this.text(text, centre, colour, pixels, "center");
    return pixels >= SMALLEST_TEXT;
  }

  /**
   * @param {string} text
   * @param {Point} at
   * @param {string} colour
   * @param {number} pixels
   * @param {CanvasTextAlign} align
   */
  text(text, [x, y], colour, pixels, align) {
    const font = `500 ${pixels}px ${FONT}`;
    if (font !== this.font) this.context.font = this.font = font;
    this.context.textAlign = align;
    this.context.fillStyle = colour;
    this.context.fillText(text, x, y + pixels * 0.36);
  }

  /**
   * A letter on a disc.
   * @param {string} letter
   * @param {Point} centre
   * @param {number} radius
   * @param {{fill: string, ink: string}} look
   */
  badge(letter, centre, radius, { fill, ink }) {
    this.context.beginPath();
    this.polygon(centre, radius, 0);
    this.fill(fill);
    this.fitText(letter, centre, ink, radius * 1.35, radius * 2);
  }

  /**
   * A tile, drawn small in the corner of its cell.
   * @param {Point} centre
   * @param {Look} look
   */
  token([x, y], look) {
    if (this.size < 9) return;
    const [corner, small] = [this.size * (this.hex ? 0.24 : 0.32), new Pen(this.context, this.size * 0.32, this.hex)];
    small.fillCell([x + corner, y + corner], look.fill, 0);
    new Pen(this.context, this.size * (look.glyph === undefined ? 0.5 : 0.36), this.hex).symbol(
      [x + corner, y + corner],
      look,
    );
    // The smaller pen may have set a font of its own.
    this.font = "";
  }

  /**
   * The sign that a cell's value has just changed.
   * @param {Point} centre
   * @param {string} colour
   */
  changeMark([x, y], colour) {
    const [edge, side] = [this.size * (this.hex ? 0.32 : 0.5) - 0.5, Math.min(10, this.size * 0.28)];
    this.context.beginPath();
    this.context.moveTo(x + edge, y - edge);
    this.context.lineTo(x + edge, y - edge + side);
    this.context.lineTo(x + edge - side, y - edge);
    this.fill(colour);
  }

  /**
   * The sign that a cell was in the way.
   * @param {Point} centre
   * @param {string} colour
   * @param {string} halo
   */
  cross([x, y], colour, halo) {
    const arm = Math.max(3, this.size * 0.2);
    this.context.beginPath();
    this.line([x - arm, y - arm], [x + arm, y + arm]);
    this.line([x - arm, y + arm], [x + arm, y - arm]);
    this.stroke(halo, arm * 0.5 + 3);
    this.stroke(colour, arm * 0.5);
  }
}
