// Paints what a step has to say: the cells that it changed, a search's distances and route, and what was in the way.

import { allNotes } from "player/events.js";
import { HINGE } from "player/layout.js";
import { SMALLEST_DRAWN_CELL } from "player/paint-cells.js";
import { along, css } from "player/palette.js";

/** @import { Route } from "player/events.js" */
/** @import { Overlay, Picture } from "player/picture.js" */

/** @param {Picture} picture */
export function paintChanges(picture) {
  const { frame, styles } = picture.subject;
  if (frame.event.event === "start" || picture.pen.size < 2 * SMALLEST_DRAWN_CELL) return;
  const colour = css(picture.palette.ink, 0.7);
  for (const { layer, strip } of frame.patch.strips) {
    if (!styles.some((style) => style.layer.name === layer)) continue;
    const [row, first, face] = strip.at;
    for (let column = first; column < first + strip.values.length; column++) {
      picture.pen.changeMark(picture.centre([row, column, face]), colour);
    }
  }
}

/** @param {Picture} picture */
export function paintSearch(picture) {
  const { overlay } = picture.subject;
  if (overlay === undefined) return;
  const { route } = overlay.note;
  const routed = route !== undefined && overlay.limit === overlay.most;
  if (picture.pen.size >= 15)
    paintDistances(picture, overlay, new Set(routed ? route.path.map((cell) => picture.board.slot(cell)) : []));
  if (routed) paintRoute(picture, route);
}

/**
 * @param {Picture} picture
 * @param {Overlay} overlay
 * @param {Set<number>} onRoute
 */
function paintDistances(picture, overlay, onRoute) {
  const { pen, board, palette, subject } = picture;
  const covered = new Set([...board.pieces.values()].flatMap(({ cells }) => cells.map((cell) => board.slot(cell))));
  for (const panel of picture.panels) {
    picture.eachCell(panel, (_, [x, y], slot) => {
      const value = overlay.at(slot);
      if (value === undefined) return;
      const busy =
        covered.has(slot) || subject.styles.some(({ layer }) => board.layer(layer.name)[slot] !== layer.empty);
      const ink =
        overlay.note.note === "regions"
          ? css(palette.ink)
          : along(palette.reach, value / Math.max(1, overlay.most)).ink;
      const corner = pen.size * (pen.hex ? 0.2 : 0.29);
      if (busy)
        pen.fitText(String(value), [x - corner, y - corner], css(palette.ink), pen.size * 0.24, pen.size * 0.45);
      else if (onRoute.has(slot))
        pen.fitText(String(value), [x - corner, y - corner], ink, pen.size * 0.24, pen.size * 0.45);
      else pen.fitText(String(value), [x, y], ink, Math.max(8, pen.size * 0.36));
    });
  }
}

/**
 * A step that leaps, over a seam or a wrap, is a dotted arc.
 * @param {Picture} picture
 * @param {Route} route
 */
function paintRoute(picture, { path }) {
  const { pen, palette } = picture;
  const points = path.map((cell) => picture.centre(cell));
  if (points.length === 0) return;
  const width = Math.max(1.5, Math.min(6, pen.size * 0.16));
  const [colour, halo] = [css(palette.route), css(palette.cell)];
  for (const leaps of [true, false]) {
    pen.context.beginPath();
    for (let index = 1; index < points.length; index++) {
      const [from, to] = [points[index - 1], points[index]];
      if (picture.within(from, to, 1 + HINGE) === leaps) continue;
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
  pen.polygon(points[points.length - 1], Math.max(4, pen.size * 0.44), 0);
  pen.stroke(colour, width * 0.7);
}

/** @param {Picture} picture */
export function paintObstacles(picture) {
  const { event } = picture.subject.frame;
  if (event.event !== "step" && event.event !== "failure") return;
  for (const failed of [event, ...allNotes(event.notes)]) {
    const cell = "reason" in failed ? failed.reason.cell : undefined;
    if (cell !== undefined)
      picture.pen.cross(picture.centre(cell), css(picture.palette.bad), css(picture.palette.cell));
  }
}
