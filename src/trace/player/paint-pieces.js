// Paints pieces as shapes, with their number, facing and marks, and where they have just been.
// Its twin for SVG is `figure/paint_pieces.rs`.

import { pieceName } from "player/events.js";
import { paintCovered } from "player/paint-cells.js";
import { css, mix } from "player/palette.js";

/** @import { Kind, Piece, Start } from "player/events.js" */
/** @import { Point } from "player/layout.js" */
/** @import { Look, Palette } from "player/palette.js" */
/** @import { Pen } from "player/pen.js" */
/** @import { Picture } from "player/picture.js" */
/** @import { StatedLook } from "player/start.js" */

/** Below this many pixels to a cell there may be hundreds of pieces, and their corners cannot be seen. */
const SMALLEST_ROUNDED = 12;
/** Below this many pixels to a cell, a piece of one cell has no room to show what it hides. */
const SMALLEST_WITH_TOKEN = 36;
// Those of the ends of a chain, in cells.
const HEAD_RADIUS = 0.43;
const TAIL_RADIUS = 0.19;

/**
 * Unless the trace says how a piece looks, kinds differ in colour and in letter. Where there is one kind, its
 * pieces differ in colour, and need no letter unless a layer has numbers too.
 * @param {Palette} palette
 * @param {Start} start
 * @param {{kind: string, number: number} & StatedLook} piece
 * @returns {Look & {text: string}}
 */
export function pieceLook(palette, start, { kind, number, color, symbol }) {
  const { kinds, layers } = start;
  const index = kinds.length === 1 ? number - 1 : kinds.findIndex(({ name }) => name === kind);
  const lettered = kinds.length > 1 || layers.some(({ type }) => type === "int");
  return {
    ...(palette.colour(color) ?? palette.hue(index, namedColours(start))),
    text: symbol ?? (lettered ? initials(kind, kinds) : "") + number,
  };
}

/** @type {WeakMap<Start, (string | undefined)[]>} */
const NAMED = new WeakMap();

/**
 * @param {Start} start
 * @returns {(string | undefined)[]} The colours that its kinds and layers have by name.
 */
function namedColours(start) {
  const all = () => [...start.kinds, ...start.layers].flatMap(({ looks = [] }) => looks.map(({ color }) => color));
  const colours = NAMED.get(start) ?? [...new Set(all())];
  NAMED.set(start, colours);
  return colours;
}

/**
 * @param {string} kind
 * @param {Kind[]} kinds
 * @returns {string} The shortest start of a kind's name that no other has.
 */
function initials(kind, kinds) {
  let start = "";
  for (const letter of kind) {
    const longer = start + letter;
    if (!kinds.some(({ name }) => name !== kind && name.startsWith(longer))) return longer;
    start = longer;
  }
  return kind;
}

/** @param {Picture} picture */
export function paintPieces(picture) {
  const { board, subject, pen, palette } = picture;
  const { frame, hiddenKinds, overlay } = subject;
  const isShown = (/** @type {Piece} */ { kind, cells }) =>
    !hiddenKinds.has(kind) && cells.every((cell) => board.hasFace(cell));
  const changed = new Map(frame.event.event === "start" ? [] : frame.patch.pieces);
  for (const earlier of changed.values()) {
    if (earlier === undefined || !isShown(earlier)) continue;
    pen.context.beginPath();
    for (const cell of earlier.cells) pen.polygon(picture.centre(cell), pen.size * 0.3, 0);
    pen.stroke(css(mix(pieceLook(palette, board.start, earlier).rgb, palette.ink, 0.25)), 1.25, [2, 3]);
  }
  const pieces = [...board.pieces.values()].filter(isShown);
  pieces.sort((a, b) => b.cells.length - a.cells.length || a.number - b.number);
  /** @type {Map<string, Piece[]>} One-cell pieces that share a cell are drawn smaller, side by side. */
  const crowds = new Map();
  for (const piece of pieces) {
    if (piece.cells.length !== 1) continue;
    const crowd = crowds.get(String(piece.at)) ?? [];
    crowds.set(String(piece.at), crowd);
    crowd.push(piece);
  }
  for (const piece of pieces) {
    const crowd = (piece.cells.length === 1 && crowds.get(String(piece.at))) || [piece];
    const lit = changed.has(pieceName(piece));
    const faded =
      overlay !== undefined && !lit && piece.cells.every((cell) => overlay.at(board.slot(cell)) === undefined);
    paintPiece(picture, piece, { lit, faded, place: crowd.indexOf(piece), of: crowd.length });
  }
}

/**
 * @param {Picture} picture
 * @param {Piece} piece
 * @param {{lit: boolean, faded: boolean, place: number, of: number}} manner
 */
function paintPiece(picture, piece, { lit, faded, place, of }) {
  const { pen, palette, board } = picture;
  const kind = board.start.kinds.find(({ name }) => name === piece.kind);
  const across = Math.ceil(Math.sqrt(of));
  const size = Math.max(2.5, pen.size / across);
  const [shiftX, shiftY] = [
    (place % across) - (across - 1) / 2,
    Math.floor(place / across) - (Math.ceil(of / across) - 1) / 2,
  ];
  const [x, y] = picture.centre(piece.at);
  /** @type {Point} */
  const anchor = [x + shiftX * size, y + shiftY * size];
  const points = of > 1 ? [anchor] : piece.cells.map((cell) => picture.centre(cell));
  const look = pieceLook(palette, board.start, piece);
  const body = faded ? mix(look.rgb, palette.cell, 0.68) : look.rgb;
  const ink = faded ? css(palette.faint) : look.ink;
  const rim = lit ? Math.max(1.25, Math.min(2.5, size * 0.07)) : Math.min(1, size * 0.06);
  const outline = css(lit ? palette.ink : mix(body, piece.color === "black" ? palette.ink : [0, 0, 0], 0.25));
  /** @type {[colour: string, grow: number][]} */
  const coats = [
    [outline, 2 * rim],
    [css(body), 0],
  ];
  const plain = size < SMALLEST_ROUNDED && !lit && !pen.hex && !kind?.chain && points.length > 1;
  if (plain) paintPlainBody(picture, points, size, css(body));
  for (const [colour, grow] of plain ? [] : coats) {
    if (kind?.chain) {
      paintChain(picture, points, size, colour, grow);
    } else {
      bodyPath(picture, points, size);
      pen.fill(colour);
      pen.stroke(colour, size * (points.length === 1 ? 0.78 : 0.44) + grow);
    }
  }
  const marks = piece.marks ?? [];
  const labelled = new Set([piece.at, ...marks.map(({ at }) => at)].map(String));
  for (const cell of kind?.chain ? [] : piece.cells)
    if (points.length > 1 || (place === of - 1 && pen.size >= SMALLEST_WITH_TOKEN))
      paintCovered(picture, cell, ink, labelled.has(String(cell)));
  // Where there is little room, a mark says well enough which way a piece faces.
  const angle =
    kind?.turns && size >= (marks.length > 0 ? 30 : 12)
      ? picture.layout.panelOf(piece.at).angle(piece.facing)
      : undefined;
  const parts = new Map((piece.parts ?? []).map((part) => [String(part.at), part]));
  const head = kind?.chain ? parts.get(String(piece.at)) : undefined;
  const headLook = faded ? undefined : palette.colour(head?.color);
  if (headLook !== undefined) pen.badge("", anchor, size * HEAD_RADIUS, headLook);
  const headInk = headLook?.ink ?? ink;
  if (angle !== undefined) paintFacing(pen, anchor, size, angle, headInk);
  const [height, width] = [size * (angle === undefined ? 0.5 : 0.36), size * (points.length > 2 ? 0.95 : 0.7)];
  if (!pen.fitText(head?.symbol ?? look.text, anchor, headInk, height, width) && board.start.kinds.length > 1)
    pen.fitText(initials(piece.kind, board.start.kinds), anchor, headInk, size * 0.6, size);
  for (const cell of kind?.chain ? piece.cells.slice(1) : []) {
    const { color, symbol = piece.symbol ?? "" } = parts.get(String(cell)) ?? {};
    const own = faded ? undefined : palette.colour(color);
    if (symbol !== "" || own) pen.badge(symbol, picture.centre(cell), size * 0.24, own ?? { fill: css(body), ink });
  }
  for (const { name, at } of marks) {
    const { color, symbol = [...name][0].toUpperCase() } = parts.get(String(at)) ?? {};
    pen.badge(symbol, picture.centre(at), size * 0.29, palette.colour(color) ?? { fill: ink, ink: css(body) });
  }
}

/**
 * Rectangles are many times quicker to draw than a path.
 * @param {Picture} picture
 * @param {Point[]} points
 * @param {number} size
 * @param {string} colour
 */
function paintPlainBody({ pen: { context } }, points, size, colour) {
  const [has, side] = [coverage(points, size), size * 0.86];
  context.fillStyle = colour;
  for (const [x, y] of points) {
    const [width, height] = [has(x + size, y) ? size + 1 : side, has(x, y + size) ? size + 1 : side];
    context.fillRect(x - side / 2, y - side / 2, width, side);
    if (height > side) context.fillRect(x - side / 2, y - side / 2, has(x + size, y + size) ? width : side, height);
  }
}

/**
 * @param {Point[]} points
 * @param {number} size
 * @returns {(x: number, y: number) => boolean} Whether one of the points is at a place.
 */
function coverage(points, size) {
  const [originX, originY] = points[0];
  const key = (/** @type {number} */ x, /** @type {number} */ y) =>
    Math.round((2 * (x - originX)) / size) * 2 ** 24 + Math.round((2 * (y - originY)) / size);
  const taken = new Set(points.map(([x, y]) => key(x, y)));
  return (x, y) => taken.has(key(x, y));
}

/**
 * A path that, stroked thickly with round joins, is the body: a square on each cell, bridged to its neighbours.
 * @param {Picture} picture
 * @param {Point[]} points
 * @param {number} size
 */
function bodyPath({ pen }, points, size) {
  pen.context.beginPath();
  if (points.length === 1) {
    pen.polygon(points[0], 0.01, 0);
    return;
  }
  const half = size * 0.2;
  const has = coverage(points, size);
  for (const [x, y] of points) {
    if (pen.hex) {
      pen.polygon([x, y], half, 6);
      for (const across of [-0.5, 0.5, 1]) {
        /** @type {Point} */
        const next = [x + across * size, y + (across === 1 ? 0 : size * Math.sin(Math.PI / 3))];
        if (has(...next)) pen.line([x, y], next);
      }
      continue;
    }
    const [east, south] = [has(x + size, y), has(x, y + size)];
    pen.context.rect(x - half, y - half, 2 * half + (east ? size : 0), 2 * half);
    if (south) pen.context.rect(x - half, y - half, 2 * half, 2 * half + size);
    if (east && south && has(x + size, y + size)) pen.context.rect(x, y, size, size);
  }
}

/**
 * Beads on a string. The head is the largest, and the chain tapers to its tail.
 * @param {Picture} picture
 * @param {Point[]} points From the head.
 * @param {number} size
 * @param {string} colour
 * @param {number} grow In pixels.
 */
function paintChain(picture, points, size, colour, grow) {
  const { pen } = picture;
  const last = points.length - 1;
  for (const isTail of [false, true]) {
    pen.context.beginPath();
    for (let index = 1; index <= last; index++) {
      const isLinked = picture.within(points[index], points[index - 1], Math.SQRT2);
      if (isLinked && isTail === (index === last)) pen.line(points[index - 1], points[index]);
    }
    pen.stroke(colour, size * (isTail ? 0.2 : 0.46) + grow);
  }
  pen.context.beginPath();
  points.forEach((point, index) => {
    const radius = index === 0 ? HEAD_RADIUS : index === last ? TAIL_RADIUS : 0.31;
    pen.polygon(point, size * radius + grow / 2, 0);
  });
  pen.fill(colour);
}

/**
 * @param {Pen} pen
 * @param {Point} centre
 * @param {number} size
 * @param {number} angle
 * @param {string} colour
 */
function paintFacing(pen, [x, y], size, angle, colour) {
  const reach = size * 0.28;
  pen.context.beginPath();
  pen.polygon([x + reach * Math.sin(angle), y - reach * Math.cos(angle)], size * 0.1, 3, angle);
  pen.fill(colour);
}
