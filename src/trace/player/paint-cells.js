// Paints what lies on the cells: the ground, the layers, and how far a search reached.
// Its twin for SVG is `figure/paint_cells.rs`.

import { along, css, mix } from "player/palette.js";

/** @import { Board } from "player/board.js" */
/** @import { Cell, Value } from "player/events.js" */
/** @import { Panel, Point } from "player/layout.js" */
/** @import { LayerStyle, Look } from "player/palette.js" */
/** @import { Picture } from "player/picture.js" */

/** Below this many pixels to a cell, a face is painted as a bitmap. */
export const SMALLEST_DRAWN_CELL = 4;

/** @param {Picture} picture */
export function paintCells(picture) {
  for (const panel of picture.panels) {
    if (picture.pen.size < SMALLEST_DRAWN_CELL) paintBitmap(picture, panel);
    else paintDrawn(picture, panel);
  }
}

/**
 * @param {Picture} picture
 * @param {number} slot
 * @returns {Look | undefined}
 */
export function reachLook({ subject: { overlay }, palette }, slot) {
  const value = overlay?.at(slot);
  if (overlay === undefined || value === undefined) return undefined;
  return overlay.note.note === "regions"
    ? palette.wash(value)
    : along(palette.reach, value / Math.max(1, overlay.most));
}

/**
 * @param {Board} board
 * @param {LayerStyle} style
 * @param {number} slot
 * @returns {Value}
 */
function valueAt(board, { layer }, slot) {
  return board.layer(layer.name)[slot];
}

/**
 * @param {Picture} picture
 * @param {Cell} cell
 * @param {number} slot
 * @returns {LayerStyle[]} Those of the layers that have something to show on a cell.
 */
function shownAt({ board, subject }, cell, slot) {
  return subject.styles.filter((style) => {
    const value = valueAt(board, style, slot);
    return value !== style.ground && (value !== style.layer.empty || board.inWorld(cell));
  });
}

/**
 * @param {Picture} picture
 * @param {Panel} panel
 */
function paintDrawn(picture, panel) {
  const { pen, board, palette, subject } = picture;
  const inset = pen.size < 9 ? 0.25 : 0.5;
  const [ground, outside] = [css(palette.cell), css(mix(palette.page, palette.grid, 0.45))];
  // A tinted ground could be taken for what a search has reached.
  const tinted = subject.styles.filter(({ groundLook }) => groundLook !== undefined && subject.overlay === undefined);
  if (!panel.hex) paintGround(picture, panel);
  picture.eachCell(panel, (cell, centre, slot) => {
    if (!board.inWorld(cell)) {
      pen.fillCell(centre, outside, inset * 2);
    } else if (panel.hex) {
      pen.fillCell(centre, css(palette.grid), -inset);
      pen.fillCell(centre, ground, inset);
    }
    if (slot < 0) return;
    for (const style of board.inWorld(cell) ? tinted : []) {
      const tint = style.groundLook?.fill;
      if (tint !== undefined && valueAt(board, style, slot) === style.ground) pen.fillCell(centre, tint, inset);
    }
    const shown = shownAt(picture, cell, slot);
    const reach = reachLook(picture, slot);
    if (reach !== undefined) pen.fillCell(centre, reach.fill, inset);
    if (reach !== undefined && shown.every((style) => style.text(valueAt(board, style, slot)) === undefined)) {
      // The distance takes the middle of the cell, and what lies there shrinks to a corner.
      return paintToken(picture, shown, centre, slot);
    }
    shown.forEach((style, index) => {
      // Layers that share a cell, with each other or with a search, lie one within another.
      const depth = index + (reach === undefined ? 0 : 1);
      const look = style.look(valueAt(board, style, slot));
      if (look !== undefined) pen.fillCell(centre, look.fill, inset + Math.min(depth, 3) * pen.size * 0.11);
    });
    if (shown.length > 0) labelCell(picture, shown, centre, slot);
  });
}

/**
 * @param {Picture} picture
 * @param {Panel} panel
 */
function paintGround(picture, panel) {
  const { pen, palette } = picture;
  const { left, top, right, bottom } = picture.pixelBox(panel.box(panel.inner()));
  pen.context.beginPath();
  pen.context.rect(left, top, right - left, bottom - top);
  pen.fill(css(palette.cell));
  pen.context.beginPath();
  for (let x = left; x < right + 1; x += pen.size) pen.line([x, top], [x, bottom]);
  for (let y = top; y < bottom + 1; y += pen.size) pen.line([left, y], [right, y]);
  pen.stroke(css(palette.grid), pen.size < 9 ? 0.5 : 1);
}

/**
 * Writes the value of each layer that has one on a cell, one above another.
 * @param {Picture} picture
 * @param {LayerStyle[]} shown
 * @param {Point} centre
 * @param {number} slot
 * @param {string} [colour]
 */
function labelCell({ pen, board }, shown, [x, y], slot, colour) {
  const values = shown.map((style) => valueAt(board, style, slot));
  const topmost = shown[shown.length - 1].look(values[shown.length - 1]);
  const labelled = shown.flatMap((style, index) => {
    const [look, text] = [style.look(values[index]), style.text(values[index])];
    return look !== undefined && (text !== undefined || look.symbol !== undefined) ? [{ look, text }] : [];
  });
  const height = pen.size * (labelled.length > 1 ? 0.66 / labelled.length : pen.size < 24 ? 0.45 : 0.38);
  labelled.forEach(({ look, text }, index) => {
    /** @type {Point} */
    const at = [x, y + (index - (labelled.length - 1) / 2) * height];
    const ink = colour ?? topmost?.ink ?? look.ink;
    const written = labelled.length > 1 ? (text ?? look.glyph) : look.glyph === undefined ? text : undefined;
    if (written === undefined) pen.symbol(at, { ...look, ink });
    else if (!pen.fitText(written, at, ink, height)) pen.symbol(at, { ...look, ink, glyph: undefined });
  });
}

/**
 * @param {Picture} picture
 * @param {LayerStyle[]} shown
 * @param {Point} centre
 * @param {number} slot
 */
function paintToken({ pen, board }, shown, centre, slot) {
  const topmost = shown.at(-1);
  if (topmost === undefined) return;
  const value = valueAt(board, topmost, slot);
  const look = topmost.look(value);
  if (look !== undefined) pen.token(centre, { ...look, glyph: look.glyph ?? topmost.text(value) });
}

/**
 * Shows faintly what a piece hides of a cell.
 * @param {Picture} picture
 * @param {Cell} cell
 * @param {string} ink
 * @param {boolean} labelled Whether the piece writes there itself, and leaves only a corner.
 */
export function paintCovered(picture, cell, ink, labelled) {
  const { pen, board } = picture;
  const slot = board.slot(cell);
  const shown = slot < 0 ? [] : shownAt(picture, cell, slot);
  if (shown.length === 0) return;
  if (labelled) return paintToken(picture, shown, picture.centre(cell), slot);
  pen.context.globalAlpha = 0.45;
  labelCell(picture, shown, picture.centre(cell), slot, ink);
  pen.context.globalAlpha = 1;
}

/**
 * @param {Picture} picture
 * @param {Panel} panel
 */
function paintBitmap(picture, panel) {
  const { pen, board, palette, subject } = picture;
  const cells = panel.inner();
  const [rows, columns] = [cells.bottom - cells.top + 1, cells.right - cells.left + 1];
  const isEndless = panel.world.endless !== undefined;
  const image = new ImageData(columns, rows);
  const layers = subject.styles.map((style) => ({ style, values: board.layer(style.layer.name) })).reverse();
  const ground = subject.styles.find(({ groundLook }) => groundLook)?.groundLook?.rgb ?? palette.cell;
  for (let row = 0, byte = 0; row < rows; row++) {
    const first = board.slot([cells.top + row, cells.left, panel.face]);
    for (let column = 0; column < columns; column++, byte += 4) {
      const slot = isEndless ? board.slot([cells.top + row, cells.left + column, panel.face]) : first + column;
      let look = reachLook(picture, slot);
      for (const { style, values } of layers) look ??= style.look(values[slot]);
      const rgb = look?.rgb ?? ground;
      image.data[byte] = rgb[0];
      image.data[byte + 1] = rgb[1];
      image.data[byte + 2] = rgb[2];
      image.data[byte + 3] = 255;
    }
  }
  const bitmap = new OffscreenCanvas(columns, rows);
  bitmap.getContext("2d")?.putImageData(image, 0, 0);
  const { left, top, right, bottom } = picture.pixelBox(panel.box(cells));
  const [width, height] = panel.turns % 2 === 0 ? [right - left, bottom - top] : [bottom - top, right - left];
  pen.context.save();
  pen.context.imageSmoothingEnabled = pen.size < 1;
  pen.context.translate((left + right) / 2, (top + bottom) / 2);
  pen.context.rotate((panel.turns * Math.PI) / 2);
  pen.context.drawImage(bitmap, -width / 2, -height / 2, width, height);
  pen.context.restore();
}
