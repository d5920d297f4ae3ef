// Moves from cell to cell as they lie on the screen, across the gaps between faces and levels too.

import { clamp } from "player/dom.js";
import { turned } from "player/layout.js";

/** @import { Cell } from "player/events.js" */
/** @import { Layout, Panel, Point } from "player/layout.js" */

/**
 * @param {Layout} layout
 * @param {Cell} cell
 * @returns {boolean}
 */
export function isLaidOut(layout, cell) {
  const panel = layout.panelOf(cell);
  return panel !== undefined && String(confined(panel, cell)) === String(cell);
}

/**
 * @param {Layout} layout
 * @param {Point} point
 * @returns {Cell}
 */
export function nearestCell(layout, point) {
  return cheapest(layout, point, Math.hypot) ?? confined(layout.panels[0], [0, 0]);
}

/**
 * @param {Layout} layout
 * @param {Cell} cell
 * @param {Point} way One unit along an axis of the screen.
 * @returns {Cell} The same cell, if there is none that way.
 */
export function nextCell(layout, cell, way) {
  const panel = layout.panelOf(cell);
  const [across, down] = turned(way, -panel.turns);
  /** @type {Cell} */
  const beside = [cell[0] + down, cell[1] + across, panel.face];
  if (isLaidOut(layout, beside)) return beside;
  const cost = (/** @type {number} */ x, /** @type {number} */ y) => {
    const [ahead, aside] = [x * way[0] + y * way[1], Math.abs(x * way[1] + y * way[0])];
    return ahead > 0.75 ? ahead + 2 * aside : Infinity;
  };
  return cheapest(layout, layout.centre(cell), cost) ?? cell;
}

/**
 * Takes from each face the cell that is nearest to a point, and chooses among those.
 * @param {Layout} layout
 * @param {Point} point
 * @param {(x: number, y: number) => number} cost Of a cell's offset from the point; infinite to rule it out.
 * @returns {Cell | undefined}
 */
function cheapest(layout, point, cost) {
  let [best, least] = [/** @type {Cell | undefined} */ (undefined), Infinity];
  for (const panel of layout.panels) {
    const cell = confined(panel, panel.cellAt(point));
    const [x, y] = layout.centre(cell);
    const price = cost(x - point[0], y - point[1]);
    if (price < least) [best, least] = [cell, price];
  }
  return best;
}

/**
 * @param {Panel} panel
 * @param {Cell} cell
 * @returns {Cell}
 */
function confined({ extent: { top, left, bottom, right }, face }, [row, column]) {
  return [clamp(row, top, bottom), clamp(column, left, right), face];
}
