// Says in words what a frame changed on the board.

import { pieceName } from "player/events.js";
import { say } from "player/language.js";

/** @import { Board } from "player/board.js" */
/** @import { Piece } from "player/events.js" */
/** @import { Frame } from "player/timeline.js" */

/**
 * @param {Frame} frame One that has been applied, so that its patch holds the earlier values.
 * @returns {[subject: string, change: string][]}
 */
export function changesInWords({ event, patch, scene: { board } }) {
  /** @type {Map<string, number>} */
  const written = new Map();
  for (const { layer, strip } of patch.strips) written.set(layer, (written.get(layer) ?? 0) + strip.values.length);
  /** @type {[string, string][]} */
  const told = [...written].map(([layer, count]) => [
    layer,
    count === 1 ? say("cellChanges") : say("cellsChange", { count }),
  ]);
  const lastStates = "changes" in event ? (event.changes.last_states ?? []) : [];
  const lastOf = new Map(lastStates.map((last) => [pieceName(last), last]));
  for (const [name, earlier] of patch.pieces) {
    const [piece, last] = [board.pieces.get(name), lastOf.get(name)];
    if (piece !== undefined) told.push([name, pieceChange(board, earlier, piece)]);
    else if (earlier === undefined || last === undefined) told.push([name, say("removed")]);
    else told.push([name, say("thenRemoved", { change: pieceChange(board, earlier, { ...earlier, ...last }) })]);
  }
  return told;
}

/**
 * @param {Board} board
 * @param {Piece | undefined} earlier
 * @param {Piece} piece
 * @returns {string}
 */
function pieceChange(board, earlier, piece) {
  if (earlier === undefined) return say("placedAt", { cell: board.cellName(piece.at) });
  const aspects = [
    ["", board.cellName(earlier.at), board.cellName(piece.at)],
    [`${say("length")} `, earlier.cells.length, piece.cells.length],
    [`${say("facing")} `, earlier.facing, piece.facing],
    ...(piece.fields ?? []).map(({ name, value }, index) => [`${name} `, earlier.fields?.[index].value, value]),
  ];
  const changed = aspects.filter(([, was, now]) => was !== now);
  return changed.map(([aspect, was, now]) => `${aspect}${was} → ${now}`).join(", ") || say("coversOtherCells");
}
