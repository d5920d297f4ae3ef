// The list of steps. Only the rows in view exist, so a list of any length scrolls at once.

import { element, find } from "player/dom.js";
import { bindingsText } from "player/events.js";
import { say } from "player/language.js";

/** @import { Call } from "player/events.js" */
/** @import { Round, Rounds } from "player/rounds.js" */
/** @import { Frame } from "player/timeline.js" */

/** Browsers lay out nothing much taller than this many pixels, so a longer list scrolls faster than its bar. */
const TALLEST = 8_000_000;

/**
 * @param {Call} call
 * @returns {string}
 */
function argumentValues(call) {
  return (call.arguments ?? []).map(({ value }) => value).join(", ");
}

/**
 * What a frame is called: its number or sign, its name, a detail, and the alternative that fired.
 * @param {Frame["event"]} event
 * @returns {[sign: string, name: string, detail: string, alternative?: string]}
 */
export function frameLabel(event) {
  switch (event.event) {
    case "start":
      if (event.case !== undefined) return ["", say("case", { number: event.case }), ""];
      return ["", event.part === undefined ? say("start") : say("part", { number: event.part }), ""];
    case "step":
      if (event.type === "statement") return [String(event.step), event.name, ""];
      return [
        String(event.step),
        event.name,
        // The outermost loop's variable is in the heading of the round.
        argumentValues(event) || bindingsText(event.loops?.slice(1).slice(-1)),
        event.alternative?.name,
      ];
    case "failure":
      return ["✗", event.name, argumentValues(event)];
    case "move":
      return ["◇", event.title, event.type === "rule" ? event.name : argumentValues(event) || event.name];
    case "setup":
      return ["=", event.name, ""];
    case "undo": {
      const [first, last] = event.steps;
      return ["↶", say(first === last ? "undoStep" : "undoSteps", { first, last }), ""];
    }
    case "cycle": {
      const [first, second] = event.passes;
      return ["↻", event.laps === 0 ? say("repeated") : say("skipLaps", event), say("passes", { first, second })];
    }
    case "cut":
      return ["…", say("cutShort"), ""];
    default:
      return ["!", say("error"), event.code];
  }
}

export class StepList {
  /**
   * @param {Frame[]} frames
   * @param {Rounds} rounds
   * @param {(index: number) => void} choose
   */
  constructor(frames, rounds, choose) {
    this.frames = frames;
    this.rounds = rounds;
    this.current = 0;
    /** @type {number[]} The frame on each line of the list. A round's heading has that of the line below it. */
    this.frameOn = [];
    /** The line of each frame. */
    this.lineOf = frames.map(({ event }, index) => {
      if (event.event !== "start" && rounds.byFrame[index] !== rounds.byFrame[index - 1]) this.frameOn.push(index);
      return this.frameOn.push(index) - 1;
    });
    this.list = find("steps", HTMLElement);
    this.rows = find("rows", HTMLElement);
    this.rowHeight = 1;
    /** Pixels of the list to one of scrolling. */
    this.gearing = 1;
    this.list.addEventListener("scroll", () => this.fill());
    new ResizeObserver(() => this.measure()).observe(this.list);
    this.rows.addEventListener("click", (event) => {
      const down = event.clientY - this.list.getBoundingClientRect().top + this.list.scrollTop * this.gearing;
      choose(this.frameOn[Math.floor(down / this.rowHeight)] ?? frames.length - 1);
    });
  }

  /** Fits the list to its pane, and to the size of text. */
  measure() {
    this.rowHeight = Math.round(parseFloat(getComputedStyle(this.rows).lineHeight));
    const [height, { clientHeight }] = [this.frameOn.length * this.rowHeight, this.list];
    this.rows.style.height = `${Math.min(height, TALLEST)}px`;
    this.gearing = height > TALLEST ? (height - clientHeight) / (TALLEST - clientHeight) : 1;
    this.show(this.current);
  }

  /** @param {number} index */
  show(index) {
    this.current = index;
    const { list, rowHeight, gearing } = this;
    const [top, scrolled] = [this.lineOf[index] * rowHeight, list.scrollTop * gearing];
    if (top - rowHeight < scrolled || top + 2 * rowHeight > scrolled + list.clientHeight)
      list.scrollTop = (top - (list.clientHeight - rowHeight) / 2) / gearing;
    list.setAttribute("aria-activedescendant", `frame-${index}`);
    this.fill();
  }

  fill() {
    const { rowHeight, list } = this;
    const scrolled = list.scrollTop * this.gearing;
    const first = Math.max(0, Math.floor(scrolled / rowHeight));
    /** @type {[HTMLElement[], HTMLElement[]]} */
    const [rows, headings] = [[], []];
    this.frameOn.slice(first, first + Math.ceil(list.clientHeight / rowHeight) + 1).forEach((index, offset) => {
      const isRow = this.lineOf[index] === first + offset;
      const made = isRow ? this.row(index) : roundHeading(this.rounds.byFrame[index]);
      made.style.top = `${list.scrollTop + (first + offset) * rowHeight - scrolled}px`;
      made.style.height = `${rowHeight}px`;
      (isRow ? rows : headings).push(made);
    });
    this.rows.replaceChildren(...rows, ...headings);
  }

  /**
   * @param {number} index
   * @returns {HTMLElement}
   */
  row(index) {
    const [{ event }, round] = [this.frames[index], this.rounds.byFrame[index]];
    const [sign, name, detail, alternative] = frameLabel(event);
    const title = element("span", "type" in event && event.type === "statement" ? "statement" : "name", name);
    if ("within" in event) title.style.marginLeft = `${Math.min(event.within?.length ?? 0, 6) * 0.75}em`;
    const row = element(
      "div",
      `row ${event.event}`,
      element("span", "number", sign),
      title,
      element("span", "detail", detail),
    );
    if (alternative !== undefined) row.append(element("span", "alternative", alternative));
    row.id = `frame-${index}`;
    row.title = [name, detail, alternative].filter(Boolean).join(" · ");
    const spoken = [round && say("numberedRound", round), event.event === "failure" ? say("failed") : sign, row.title];
    const aria = {
      label: spoken.filter(Boolean).join(", "),
      selected: index === this.current,
      posinset: index + 1,
      setsize: this.frames.length,
    };
    row.setAttribute("role", "option");
    for (const [name, value] of Object.entries(aria)) row.setAttribute(`aria-${name}`, String(value));
    return row;
  }
}

/**
 * @param {Round | undefined} round Nothing where a loop has ended.
 * @returns {HTMLElement}
 */
function roundHeading(round) {
  const heading = element(
    "div",
    "round",
    element("b", "", round === undefined ? say("afterLoop") : say("numberedRound", round)),
  );
  // A variable that only counts the rounds would say the same again.
  if (round?.binding !== undefined && round.binding.value !== String(round.number)) {
    heading.title = bindingsText([round.binding]);
    heading.append(element("span", "detail", heading.title));
  }
  // Each row's own name gives its round.
  heading.setAttribute("aria-hidden", "true");
  return heading;
}
