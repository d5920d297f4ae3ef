// Says in words what a frame changed on the board.

/** @import { Board } from "player/board.js" */
/** @import { Piece } from "player/events.js" */
/** @import { Frame } from "player/timeline.js" */

/** Beyond this many in one frame, pieces are only counted. */
const MOST_PIECES_TOLD = 12;

/**
 * @param {Frame} frame One that has been applied, so that its patch holds the earlier values.
 * @returns {[subject: string, change: string][]}
 */
export function changesInWords({ patch, scene: { board } }) {
  /** @type {Map<string, number>} */
  const written = new Map();
  for (const { layer, strip } of patch.strips) written.set(layer, (written.get(layer) ?? 0) + strip.values.length);
  /** @type {[string, string][]} */
  const told = [...written].map(([layer, count]) => [layer, count === 1 ? "1 cell changes" : `${count} cells change`]);
  for (const [name, earlier] of patch.pieces.slice(0, MOST_PIECES_TOLD)) {
    const piece = board.pieces.get(name);
    told.push([name, piece === undefined ? "removed" : pieceChange(board, earlier, piece)]);
  }
  if (patch.pieces.length > MOST_PIECES_TOLD) told.push(["", `and ${patch.pieces.length - MOST_PIECES_TOLD} more`]);
  return told;
}

/**
 * @param {Board} board
 * @param {Piece | undefined} earlier
 * @param {Piece} piece
 * @returns {string}
 */
function pieceChange(board, earlier, piece) {
  if (earlier === undefined) return `placed at ${board.cellName(piece.at)}`;
  const aspects = [
    ["", board.cellName(earlier.at), board.cellName(piece.at)],
    ["length ", earlier.cells.length, piece.cells.length],
    ["facing ", earlier.facing, piece.facing],
    ...(piece.fields ?? []).map(({ name, value }, index) => [`${name} `, earlier.fields?.[index].value, value]),
  ];
  const changed = aspects.filter(([, was, now]) => was !== now);
  return changed.map(([aspect, was, now]) => `${aspect}${was} → ${now}`).join(", ") || "covers other cells";
}
