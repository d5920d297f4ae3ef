// Paints the shape of the world: borders, names, coordinates, joins and fences.
// Its twin for SVG is `figure/paint_world.rs`.

import { say } from "player/language.js";
import { HEX_RADIUS, HINGE, SIDES } from "player/layout.js";
import { css } from "player/palette.js";

/** @import { Edge } from "player/events.js" */
/** @import { Panel, Point } from "player/layout.js" */
/** @import { Picture } from "player/picture.js" */

/** @param {Picture} picture */
export function paintWorld(picture) {
  const { layout, pen, palette } = picture;
  for (const [edge] of layout.hinges) {
    pen.context.beginPath();
    const [near, far] = [edgeEnds(picture, edge, 0.5), edgeEnds(picture, edge, 0.5 + HINGE)];
    for (const corner of [near[0], near[1], far[1], far[0]]) pen.context.lineTo(...corner);
    pen.fill(css(palette.grid, 0.5));
  }
  for (const panel of picture.panels) {
    if (!panel.hex) paintBorder(picture, panel);
    if (layout.panels.length === 1) paintCoordinates(picture, panel);
    else paintName(picture, panel);
  }
  layout.seams.forEach((join, index) => {
    const look = palette.hue(index);
    for (const edge of join) {
      pen.context.beginPath();
      pen.line(...edgeEnds(picture, edge, 0.5));
      pen.stroke(look.fill, Math.min(3.5, 1 + pen.size * 0.1));
      const radius = badgeRadius(picture);
      const [[x1, y1], [x2, y2]] = edgeEnds(picture, edge, 0.5 + (radius + 1) / pen.size);
      pen.badge(String.fromCharCode(65 + (index % 26)), [(x1 + x2) / 2, (y1 + y2) / 2], radius, look);
    }
  });
  paintFences(picture);
}

/**
 * @param {Picture} picture
 * @returns {number} The size of the letters that pair the edges of a seam.
 */
function badgeRadius({ pen }) {
  return Math.min(8 * pen.textScale, Math.max(6, pen.size * 0.35));
}

/**
 * The two ends of a line that runs beside an edge.
 * @param {Picture} picture
 * @param {Edge} edge
 * @param {number} distance From the middles of the edge's cells, outward.
 * @returns {[Point, Point]}
 */
function edgeEnds(picture, edge, distance) {
  const [outX, outY] = picture.layout.panelOf(edge.first).outward(edge);
  const [a, b] = [picture.layout.centre(edge.first), picture.layout.centre(edge.last)];
  const [alongX, alongY] = [Math.abs(outY) / 2, Math.abs(outX) / 2];
  const [x, y] = [outX * distance, outY * distance];
  return [
    picture.pixel([Math.min(a[0], b[0]) - alongX + x, Math.min(a[1], b[1]) - alongY + y]),
    picture.pixel([Math.max(a[0], b[0]) + alongX + x, Math.max(a[1], b[1]) + alongY + y]),
  ];
}

/**
 * An edge that can be crossed is dashed.
 * @param {Picture} picture
 * @param {Panel} panel
 */
function paintBorder(picture, panel) {
  const { pen, palette } = picture;
  const { left, top, right, bottom } = picture.pixelBox(panel.box(panel.inner()));
  /** @type {Point[]} */
  const corners = [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
  const crossed = [...(panel.world.open ?? []), ...(panel.world.wraps ?? []), ...(panel.world.endless ?? [])];
  SIDES.forEach((side, index) => {
    pen.context.beginPath();
    pen.line(corners[(index + panel.turns) % 4], corners[(index + panel.turns + 1) % 4]);
    pen.stroke(css(palette.faint, 0.8), pen.size < 4 ? 0.5 : 1.25, crossed.includes(side) ? [3, 5] : []);
  });
}

/**
 * @param {Picture} picture
 * @param {Panel} panel
 */
function paintName(picture, panel) {
  const { left, top, right } = picture.pixelBox(panel.box());
  if (right - left < 36) return;
  const { world, face } = panel;
  const name = world.lattice === "cubic" ? say("level", { number: picture.board.level(face) }) : world.faces[face].name;
  const pixels = Math.min(11 * picture.pen.textScale, Math.max(9, (right - left) / 8));
  const { layout } = picture;
  const crowned = layout.seams
    .flat()
    .some((edge) => layout.panelOf(edge.first) === panel && panel.endsAt(edge) && panel.outward(edge)[1] < 0);
  const rise = pixels * 0.7 + (crowned ? 2 * badgeRadius(picture) + 2 : 0);
  picture.pen.text(name, [(left + right) / 2, top - rise], css(picture.palette.faint), pixels, "center");
}

/**
 * @param {Picture} picture
 * @param {Panel} panel
 */
function paintCoordinates(picture, panel) {
  const { pen, palette, board } = picture;
  const { left, top } = picture.pixelBox(panel.box());
  const cells = panel.inner();
  const ends = [...board.numbers([cells.top, cells.left]), ...board.numbers([cells.bottom, cells.right])];
  const pixels = 10 * pen.textScale;
  const room = pixels * (0.8 * Math.max(...ends.map((end) => String(end).length)) + 0.4);
  const every = [1, 2, 5, 10, 20, 50, 100, 200, 500].find((count) => count * pen.size >= room) ?? 1000;
  const colour = css(palette.faint);
  const toMultiple = (/** @type {number} */ number) => Math.ceil(number / every) * every - number;
  const firstRow = cells.top + toMultiple(panel.world.labels?.y_up ? -ends[0] : ends[0]);
  for (let row = firstRow; row <= cells.bottom; row += every) {
    const [number] = board.numbers([row, cells.left]);
    pen.text(String(number), [left - 7, picture.centre([row, cells.left])[1]], colour, pixels, "right");
  }
  for (let column = cells.left + toMultiple(ends[1]); column <= cells.right; column += every) {
    const [, number] = board.numbers([cells.top, column]);
    pen.text(String(number), [picture.centre([cells.top, column])[0], top - 1.1 * pixels], colour, pixels, "center");
  }
}

/**
 * A fence toward another level is a short bar in the cell: high if it is above, and low if below.
 * @param {Picture} picture
 */
function paintFences(picture) {
  const { pen, palette, board, layout } = picture;
  pen.context.beginPath();
  for (const { at, side } of board.fences.values()) {
    if (!board.hasFace(at)) continue;
    const inPlane = layout.panelOf(at).angle(side);
    const angle = inPlane ?? (side === "up" ? 0 : Math.PI);
    const [out, half] = inPlane === undefined ? [0.3, 0.15] : [0.5, (pen.hex ? HEX_RADIUS : 1) / 2];
    const [[x, y], sin, cos] = [picture.centre(at), pen.size * Math.sin(angle), pen.size * Math.cos(angle)];
    pen.line(
      [x + out * sin - half * cos, y - out * cos - half * sin],
      [x + out * sin + half * cos, y - out * cos + half * sin],
    );
  }
  pen.stroke(css(palette.ink), Math.max(1.5, Math.min(5, pen.size * 0.13)));
}
