// Shows the rules file, and highlights the lines that fired, failed or made a call.

import { element, find } from "player/dom.js";
import { allNotes } from "player/events.js";
import { tokens } from "player/tokens.js";

/** @import { Frame } from "player/timeline.js" */

/**
 * @param {string} line
 * @returns {HTMLElement}
 */
function coloured(line) {
  const code = element("code", "");
  let done = 0;
  for (const { kind, from, to } of tokens(line)) {
    code.append(line.slice(done, from), element("span", kind, line.slice(from, to)));
    done = to;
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
