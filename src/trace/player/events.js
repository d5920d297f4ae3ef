// The events of a trace, as docs/tracing.md defines them, and how the page stores them.

/** @typedef {import("player/start.js").Start} Start */
/** @typedef {import("player/start.js").World} World */
/** @typedef {import("player/start.js").Layer} Layer */
/** @typedef {import("player/start.js").Tile} Tile */
/** @typedef {import("player/start.js").Kind} Kind */

/** @typedef {[row: number, column: number, face?: number]} Cell */
/** @typedef {number | string} Value */
/** @typedef {[first: number, last: number]} Lines */
/** @typedef {{name: string, value: string}} Binding */
/** @typedef {{at: Cell, values: Value[]}} Strip */
/** @typedef {"north" | "east" | "south" | "west"} Side */
/** @typedef {{first: Cell, last: Cell, side: Side}} Edge */
/** @typedef {{at: Cell, side: string, standing: boolean}} Fence */
/** @typedef {{name: string, rows: number, columns: number}} Face */

/**
 * @typedef {object} Piece
 * @property {string} kind
 * @property {number} number
 * @property {Cell} at
 * @property {Cell[]} cells
 * @property {string} facing
 * @property {{name: string, at: Cell}[]} [marks]
 * @property {Binding[]} [fields]
 * @property {string} [color]
 * @property {string} [symbol]
 * @property {{at: Cell, color?: string, symbol?: string}[]} [parts]
 */

/** @typedef {Pick<Piece, "kind" | "number" | "at" | "facing" | "fields">} LastState */

/**
 * @typedef {object} Changes
 * @property {{layer: string, strips: Strip[]}[]} [layers]
 * @property {Piece[]} [pieces]
 * @property {{kind: string, number: number}[]} [removed]
 * @property {LastState[]} [last_states]
 * @property {Binding[]} [variables]
 * @property {Fence[]} [fences]
 * @property {string} [unprinted]
 * @property {string} [printed]
 */

/** @typedef {{type: "rule" | "alternative" | "query" | "statement", name: string, lines: Lines, arguments?: Binding[]}} Call */
/** @typedef {{text: string, line: number, cell?: Cell}} Reason */
/** @typedef {{index: number, values: Binding[]}} Carried */
/** @typedef {{path: Cell[], length: number, cost: number, tie_break?: string, distances?: Value[], carried?: Carried[]}} Route */
/** @typedef {Call & {loops?: Binding[], notes?: Note[], changes: Changes}} Move */
/** @typedef {Call & {note: "fired" | "undone", notes?: Note[]}} FiredNote */
/** @typedef {Call & {note: "failed", reason: Reason, notes?: Note[]}} FailedNote */
/** @typedef {Call & {note: "search" | "regions", text: string, reached: Strip[], route?: Route, ways?: number | string}} SearchNote */
/** @typedef {Call & {note: "plan", text: string, moves: Move[], notes?: Note[]}} PlanNote */
/** @typedef {Call & {note: "what_if", text: string, before?: Changes, moves: Move[], notes?: Note[]}} WhatIfNote */
/** @typedef {Call & {note: "aggregate" | "memo", text: string, tie_break?: string, chosen?: Cell[], values?: Strip[]}} Finding */
/** @typedef {{note: "remark", text: string}} Remark */
/** @typedef {FiredNote | FailedNote | SearchNote | PlanNote | WhatIfNote | Finding | Remark} Note */
/** @typedef {SearchNote | Finding} DrawnNote One that can be laid over the board. */

/** @typedef {{event: "header", version: number, puzzle: string, source: string}} Header */

/** @typedef {Call & {within?: Call[], called_at?: number, loops?: Binding[], round?: number, notes?: Note[]}} Action */
/** @typedef {Call & {event: "setup", notes: Note[]}} Setup */
/** @typedef {Action & {event: "step", step: number, alternative?: Call, changes: Changes}} Step */
/** @typedef {Action & {event: "failure", reason: Reason}} Failure */
/** @typedef {{event: "undo", steps: [number, number], text: string, changes: Changes}} Undo */
/** @typedef {{event: "cycle", passes: [number, number], laps: number | string, line: number, text: string}} Cycle */
/** @typedef {{event: "skip", changes: Changes}} Skip */
/** @typedef {{event: "cut", message: string}} Cut */
/** @typedef {{event: "error", code: string, message: string, line?: number, within?: Call[], loops?: Binding[], changes: Changes}} Fault */
/** @typedef {{event: "end", steps: number, finished: boolean}} End */
/** @typedef {Header | Start | Setup | Step | Failure | Undo | Cycle | Skip | Cut | Fault | End} TraceEvent */

/**
 * Reads a text that was compressed with zlib and written in Base64.
 * @param {string} stored
 * @returns {Promise<string>}
 */
export function unpack(stored) {
  const binary = atob(stored.trim());
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(inflated).text();
}

/**
 * @param {string} stored JSON Lines, as `unpack` reads them.
 * @returns {Promise<TraceEvent[]>}
 */
export async function unpackEvents(stored) {
  const lines = (await unpack(stored)).split("\n");
  return lines.filter((line) => line !== "").map((line) => JSON.parse(line));
}

/**
 * Every note of a tree, each before those that it holds. Those within a plan or a what-if speak of another board,
 * and are left out.
 * @param {Note[] | undefined} notes
 * @returns {Note[]}
 */
export function allNotes(notes) {
  return (notes ?? []).flatMap((note) => [
    note,
    ...("notes" in note && !("moves" in note) ? allNotes(note.notes) : []),
  ]);
}

/**
 * @param {Note} note
 * @returns {note is Finding}
 */
export function isFinding(note) {
  return note.note === "aggregate" || note.note === "memo";
}

/**
 * @param {Note} note
 * @returns {Strip[]} The values that it lays over the board.
 */
export function stripsOf(note) {
  if ("reached" in note) return note.reached;
  return isFinding(note) ? (note.values ?? []) : [];
}

/**
 * The note that the board shows until the reader chooses another: the last search, or else the first choice among
 * cells, or else the last note that has any. Once pieces have moved, the numbers on their old cells would mislead.
 * @param {{event: string, notes?: Note[], changes?: Changes}} event
 * @returns {DrawnNote | undefined}
 */
export function firstDrawn(event) {
  const notes = allNotes(event.notes);
  const movesPieces = event.changes?.pieces !== undefined || event.changes?.removed !== undefined;
  const findings = notes.filter(isFinding).filter(({ values }) => values !== undefined && !movesPieces);
  return notes.findLast((note) => "reached" in note) ?? findings.find(({ chosen }) => chosen) ?? findings.at(-1);
}

/**
 * The cells that were in the way of whatever failed.
 * @param {{event: string, reason?: Reason, notes?: Note[]}} event
 * @returns {Cell[]}
 */
export function obstacles(event) {
  const reasons = [event, ...allNotes(event.notes)].map((failed) => ("reason" in failed ? failed.reason : undefined));
  return reasons.flatMap((reason) => (reason?.cell === undefined ? [] : [reason.cell]));
}

/**
 * @param {Binding[] | undefined} bindings
 * @returns {string}
 */
export function bindingsText(bindings) {
  return (bindings ?? []).map(({ name, value }) => `${name} = ${value}`).join(", ");
}

/**
 * @param {Call} call
 * @returns {string}
 */
export function callText(call) {
  const bindings = bindingsText(call.arguments);
  if (call.type === "rule" || call.type === "query") return `${call.name}(${bindings})`;
  return bindings === "" ? call.name : `${call.name} [${bindings}]`;
}

/**
 * @param {{kind: string, number: number}} piece
 * @returns {string}
 */
export function pieceName(piece) {
  return `${piece.kind} ${piece.number}`;
}
