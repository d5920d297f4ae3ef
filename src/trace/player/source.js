// Shows the rules file, and highlights the lines that fired, failed or made a call.

import { element, find } from "player/dom.js";
import { allNotes } from "player/events.js";

/** @import { Frame } from "player/timeline.js" */

/** Keywords are contextual, so only those that open a line or are followed by an operand are coloured. */
const KEYWORDS =
  "adding|after|alike|and|assume|blocked|bound|break|by|carry|cases|continue|count ways|def|distinct|else|endless|ensure|facing|fold|for|from|generate|goal|holding|if|in|input|is|join|layer|legend|let|longest way|mark|match|maximize|memo|minimize|modulo|move|not|or|parts|piece|place|plan|print|priority|push|record|regions|remove|repeat|rule|run|search|shape|solid|step|take(?= +from)|tiles|times|to|together|try|turn|until|usually|var|when|while|within|world";
const TOKEN = new RegExp(
  String.raw`(?<picture>^\s*\|.*)|(?<comment>#.*)|(?<text>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')` +
    String.raw`|(?<![\p{L}\p{N}_])(?:(?<literal>\d[\d_]*)|(?<!\w\.)(?<keyword>${KEYWORDS})(?=$| (?![-+*/<>=!]=? )))`,
  "gu",
);

/**
 * @param {string} line
 * @returns {HTMLElement}
 */
function coloured(line) {
  const code = element("code", "");
  let done = 0;
  for (const match of line.matchAll(TOKEN)) {
    const [kind] = Object.entries(match.groups ?? {}).find(([, text]) => text !== undefined) ?? [""];
    code.append(line.slice(done, match.index), element("span", kind, match[0]));
    done = match.index + match[0].length;
  }
  code.append(line.slice(done));
  return code;
}

/**
 * How each line of the file took part in a frame. A later entry wins.
 * @param {Frame["event"]} event
 * @returns {[number, string][]}
 */
function litLines(event) {
  if (event.event === "error") return event.line === undefined ? [] : [[event.line, "failed"]];
  if (event.event === "cycle") return [[event.line, "calling"]];
  if (event.event === "start" || event.event === "undo" || event.event === "cut") return [];
  /** @type {[number, string][]} */
  const lit = [];
  if ("called_at" in event && event.called_at !== undefined) lit.push([event.called_at, "calling"]);
  for (const note of allNotes(event.notes)) {
    if (note.note === "failed") lit.push([note.reason.line, "failed"]);
    else if ("text" in note && "lines" in note) lit.push([note.lines[0], "calling"]);
  }
  if (event.event === "failure") return [...lit, [event.reason.line, "failed"]];
  const [first, last] = (event.event === "step" ? (event.alternative ?? event) : event).lines;
  for (let line = last; line >= first; line--) lit.push([line, line === first ? "fired first" : "fired"]);
  return lit;
}

export class Source {
  /** @param {string} text */
  constructor(text) {
    this.pane = find("source", HTMLElement);
    this.lines = text
      .trimEnd()
      .split(/\r\n|\r|\n/)
      .map((line, index) => element("div", "line", element("span", "number", String(index + 1)), coloured(line)));
    const listing = element("div", "listing");
    for (const line of this.lines) listing.append(line);
    this.pane.replaceChildren(listing);
    /** @type {HTMLElement[]} */
    this.lit = [];
    new ResizeObserver(() => this.reveal()).observe(this.pane);
  }

  /** @param {Frame} frame */
  show(frame) {
    for (const line of this.lit) line.className = "line";
    this.lit = litLines(frame.event).flatMap(([number, how]) => {
      const line = this.lines[number - 1];
      if (line === undefined) return [];
      line.className = `line ${how}`;
      return [line];
    });
    this.reveal();
  }

  /** Scrolls to the lines that are lit, unless they are in view. */
  reveal() {
    const line = this.lit.at(-1);
    if (line === undefined) return;
    const { scrollTop, clientHeight } = this.pane;
    const last = this.lit.find(({ classList }) => classList.contains("fired")) ?? line;
    const height = last.offsetTop + last.offsetHeight - line.offsetTop;
    if (line.offsetTop < scrollTop || line.offsetTop + height > scrollTop + clientHeight) {
      this.pane.scrollTop = line.offsetTop - Math.max(0, (clientHeight - height) / 3);
    }
  }
}
