// The list of steps. Only the rows in view exist, so a list of any length scrolls at once.

import { element, find } from "player/dom.js";
import { bindingsText } from "player/events.js";

/** @import { Call } from "player/events.js" */
/** @import { Frame } from "player/timeline.js" */

/** The height of `.row` in style.css. */
const ROW_HEIGHT = 26;

/**
 * @param {Call} call
 * @returns {string}
 */
function argumentValues(call) {
  return (call.arguments ?? []).map(({ value }) => value).join(", ");
}

/**
 * What a frame is called: its number or sign, its name, and a detail.
 * @param {Frame["event"]} event
 * @returns {[string, string, string]}
 */
export function frameLabel(event) {
  switch (event.event) {
    case "start":
      if (event.case !== undefined) return ["", `Case ${event.case}`, ""];
      return ["", event.part === undefined ? "Start" : `Part ${event.part}`, ""];
    case "step":
      if (event.type === "statement") return [String(event.step), event.name, ""];
      return [
        String(event.step),
        event.name,
        [argumentValues(event) || bindingsText(event.loops?.slice(-1)), event.alternative?.name]
          .filter(Boolean)
          .join(" · "),
      ];
    case "failure":
      return ["✗", event.name, argumentValues(event)];
    case "move":
      return ["◇", `${event.plan.name} ${event.number}`, argumentValues(event) || event.name];
    case "undo": {
      const [first, last] = event.steps;
      return ["↶", first === last ? `Undo step ${first}` : `Undo steps ${first}–${last}`, ""];
    }
    case "cycle":
      return ["↻", event.laps === 0 ? "Repeated" : `Skip ${event.laps} laps`, `passes ${event.passes.join(" and ")}`];
    case "cut":
      return ["…", "Cut short", ""];
    default:
      return ["!", "Error", event.code];
  }
}

export class StepList {
  /**
   * @param {Frame[]} frames
   * @param {(index: number) => void} choose
   */
  constructor(frames, choose) {
    this.frames = frames;
    this.current = 0;
    this.list = find("steps", HTMLElement);
    this.rows = find("rows", HTMLElement);
    this.rows.style.height = `${frames.length * ROW_HEIGHT}px`;
    this.list.addEventListener("scroll", () => this.fill());
    new ResizeObserver(() => this.fill()).observe(this.list);
    this.rows.addEventListener("click", (event) => {
      choose(Math.floor((event.clientY - this.rows.getBoundingClientRect().top) / ROW_HEIGHT));
    });
  }

  /** @param {number} index */
  show(index) {
    this.current = index;
    const { scrollTop, clientHeight } = this.list;
    const top = index * ROW_HEIGHT;
    if (top < scrollTop || top + 2 * ROW_HEIGHT > scrollTop + clientHeight)
      this.list.scrollTop = top - clientHeight / 2;
    this.fill();
  }

  fill() {
    const first = Math.floor(this.list.scrollTop / ROW_HEIGHT);
    const rows = this.frames
      .slice(first, first + Math.ceil(this.list.clientHeight / ROW_HEIGHT) + 1)
      .map(({ event }, offset) => {
        const [sign, name, detail] = frameLabel(event);
        const title = element("span", "type" in event && event.type === "statement" ? "statement" : "name", name);
        if ("within" in event) title.style.marginLeft = `${Math.min(event.within?.length ?? 0, 6) * 10}px`;
        const row = element(
          "div",
          `row ${event.event}`,
          element("span", "number", sign),
          title,
          element("span", "detail", detail),
        );
        row.style.top = `${(first + offset) * ROW_HEIGHT}px`;
        row.role = "option";
        row.ariaSelected = String(first + offset === this.current);
        return row;
      });
    this.rows.replaceChildren(...rows);
  }
}
