// Paints what a step has to say: the cells that it changed, a search's distances and route, the cells that were
// chosen, and what was in the way.
// Its twins for SVG are `figure/paint_route.rs` and `figure/paint_stops.rs`.

import { allNotes, bindingsText, isFinding, obstacles } from "player/events.js";
import { HINGE } from "player/layout.js";
import { reachLook, SMALLEST_DRAWN_CELL } from "player/paint-cells.js";
import { css } from "player/palette.js";

/** @import { Route } from "player/events.js" */
/** @import { Point } from "player/layout.js" */
/** @import { Overlay } from "player/overlay.js" */
/** @import { Picture } from "player/picture.js" */

/** A route whose carried values change more often than this would be hidden by their tags. */
const MOST_TAGS = 8;
const LONGEST_TAG = 28;

/** @param {Picture} picture */
export function paintChanges(picture) {
  const { frame, styles } = picture.subject;
  if (frame.event.event === "start" || picture.pen.size < 2 * SMALLEST_DRAWN_CELL) return;
  const colour = css(picture.palette.ink, 0.7);
  for (const { layer, strip } of frame.patch.strips) {
    if (!styles.some((style) => style.layer.name === layer)) continue;
    const [row, first, face] = strip.at;
    for (let column = first; column < first + strip.values.length; column++) {
      if (!picture.board.hasFace([row, column, face])) continue;
      picture.pen.changeMark(picture.centre([row, column, face]), colour);
    }
  }
}

/** @param {Picture} picture */
export function paintSearch(picture) {
  const { overlay } = picture.subject;
  const route = overlay?.shownRoute();
  paintChosen(picture);
  if (route !== undefined) paintRoute(picture, route);
  if (overlay !== undefined && picture.pen.size >= 15)
    paintDistances(picture, overlay, new Set(route?.path.map((cell) => picture.board.slot(cell))));
  if (route !== undefined && picture.pen.size >= 26) paintCarried(picture, route);
}

/**
 * Outlines the cells of each item that won a `min` or a `max`, or decided some other aggregate.
 * @param {Picture} picture
 */
function paintChosen(picture) {
  const { pen, palette, board } = picture;
  const { event } = picture.subject.frame;
  const findings = allNotes("notes" in event ? event.notes : []).filter(isFinding);
  const width = Math.max(1.5, Math.min(4, pen.size * 0.08));
  pen.context.beginPath();
  for (const cell of findings.flatMap(({ chosen }) => chosen ?? [])) {
    if (board.hasFace(cell)) pen.cell(picture.centre(cell), width / 2);
  }
  pen.stroke(css(palette.cell), width + 2);
  pen.stroke(css(palette.route), width);
}

/**
 * Tags each cell of a route at which what it carries changes.
 * @param {Picture} picture
 * @param {Route} route
 */
function paintCarried(picture, { path, carried = [] }) {
  const { pen, palette, board } = picture;
  if (carried.length > MOST_TAGS) return;
  for (const { index, values } of carried.filter(({ index }) => board.hasFace(path[index]))) {
    const [[x, y], text] = [picture.centre(path[index]), bindingsText(values)];
    const short = text.length > LONGEST_TAG ? `${text.slice(0, LONGEST_TAG - 1)}…` : text;
    paintTag(picture, short, [x, y + pen.size * 0.42], 7, { fill: css(palette.ink), ink: css(palette.cell) });
  }
}

/**
 * Writes a text on a badge that is as wide as it needs.
 * @param {Picture} picture
 * @param {string} text
 * @param {Point} centre
 * @param {number} radius
 * @param {{fill: string, ink: string}} look
 */
function paintTag({ pen }, text, [x, y], radius, { fill, ink }) {
  const pixels = Math.floor(radius * 1.45);
  const half = Math.max(radius, 0.29 * pixels * text.length + radius / 2);
  pen.context.beginPath();
  pen.context.roundRect(x - half, y - radius, 2 * half, 2 * radius, radius);
  pen.fill(fill);
  pen.text(text, [x, y], ink, pixels, "center");
}

/**
 * @param {Picture} picture
 * @param {Overlay} overlay
 * @param {Set<number>} onRoute
 */
function paintDistances(picture, overlay, onRoute) {
  const { pen, board, subject } = picture;
  // Among a layer's numbers, a distance in the middle of a cell would pass for one of them.
  const amidNumbers = pen.size >= 26 && subject.styles.some(({ layer }) => typeof layer.empty === "number");
  const covered = new Set([...board.pieces.values()].flatMap(({ cells }) => cells.map((cell) => board.slot(cell))));
  for (const panel of picture.panels) {
    picture.eachCell(panel, (_, [x, y], slot) => {
      const [text, look] = [overlay.label(slot), reachLook(picture, slot)];
      if (text === undefined || look === undefined) return;
      const isWritten = subject.styles.some((style) => style.text(board.layer(style.layer.name)[slot]) !== undefined);
      if (!amidNumbers && !covered.has(slot) && !isWritten && !onRoute.has(slot)) {
        pen.fitText(text, [x, y], look.ink, Math.max(8, pen.size * 0.36));
      } else if (pen.size >= 26) {
        const [corner, radius] = [pen.size * (pen.hex ? 0.22 : 0.3), Math.max(6, Math.min(10, pen.size * 0.17))];
        if (text.length <= 2) pen.badge(text, [x - corner, y - corner], radius, look);
        else if (text.length * radius < 1.2 * pen.size)
          paintTag(picture, text, [x - corner / 2, y - corner], radius * 0.85, look);
      }
    });
  }
}

/**
 * A step across a join or a wrap is drawn as a dotted arc.
 * @param {Picture} picture
 * @param {Route} route
 */
function paintRoute(picture, { path }) {
  const { pen, palette } = picture;
  const points = path.filter((cell) => picture.board.hasFace(cell)).map((cell) => picture.centre(cell));
  if (points.length === 0) return;
  const width = Math.max(1.5, Math.min(6, pen.size * 0.16));
  const ring = Math.max(4, pen.size * 0.44);
  const [colour, halo] = [css(palette.route), css(palette.cell)];
  for (const leaps of [true, false]) {
    pen.context.beginPath();
    for (let index = 1; index < points.length; index++) {
      const from = points[index - 1];
      if (picture.within(from, points[index], 1 + HINGE) === leaps) continue;
      const to = index === points.length - 1 ? shortOf(from, points[index], ring) : points[index];
      const bow = leaps ? 0.3 : 0;
      pen.context.moveTo(...from);
      pen.context.quadraticCurveTo(
        (from[0] + to[0]) / 2 - bow * (to[1] - from[1]),
        (from[1] + to[1]) / 2 + bow * (to[0] - from[0]),
        ...to,
      );
    }
    if (!leaps) pen.stroke(halo, width + 2);
    pen.stroke(colour, leaps ? width * 0.6 : width, leaps ? [0.1, width * 1.6] : []);
  }
  pen.context.beginPath();
  pen.polygon(points[0], width * 1.2, 0);
  pen.fill(colour);
  pen.context.beginPath();
  pen.polygon(points[points.length - 1], ring, 0);
  pen.stroke(colour, width * 0.7);
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} gap
 * @returns {Point} Where a line that stops short of its end does so.
 */
function shortOf([x1, y1], [x2, y2], gap) {
  const share = Math.min(1, gap / Math.hypot(x2 - x1, y2 - y1));
  return [x2 + (x1 - x2) * share, y2 + (y1 - y2) * share];
}

/** @param {Picture} picture */
export function paintObstacles(picture) {
  const { pen, palette, subject } = picture;
  for (const cell of obstacles(subject.frame.event).filter((cell) => picture.board.hasFace(cell)))
    pen.cross(picture.centre(cell), css(palette.bad), css(palette.cell));
}
