// Shows the variables and the output so far.

import { element, find } from "player/dom.js";
import { say } from "player/language.js";

/** @import { Binding } from "player/events.js" */
/** @import { Frame, Scene } from "player/timeline.js" */

/** Only so many characters at the end of a longer output are shown, until more are asked for. */
const OUTPUT_SHOWN = 10_000;
/** A constant of more characters is cut short until it is opened. */
const CONSTANT_SHOWN = 22;

export class Details {
  constructor() {
    this.list = find("variables", HTMLElement);
    this.output = find("output", HTMLElement);
    this.earlier = find("earlier", HTMLButtonElement);
    /** @type {Scene | undefined} */
    this.scene = undefined;
    this.outputShown = OUTPUT_SHOWN;
    this.earlier.addEventListener("click", () => {
      this.outputShown *= 10;
      this.showOutput();
      this.output.scrollTop = 0;
      this.output.focus({ preventScroll: true });
    });
    // A pane that was hidden could not be scrolled to its end.
    let wasHidden = true;
    new ResizeObserver(() => {
      if (wasHidden) this.output.scrollTop = this.output.scrollHeight;
      wasHidden = this.output.clientHeight === 0;
    }).observe(this.output);
  }

  /** @param {Frame} frame */
  show({ event, scene, patch }) {
    const { board } = scene;
    // The constants stay from frame to frame, so one that has been opened stays open.
    if (scene !== this.scene) {
      const isLong = (/** @type {Binding} */ { value }) => Number(value.length > 12);
      this.list.replaceChildren(...board.start.constants.toSorted((a, b) => isLong(a) - isLong(b)).map(constant));
    }
    this.scene = scene;
    const earlier = new Map(event.event === "start" ? [] : patch.variables);
    const variables = [...scene.variables].flatMap((name) => {
      const [value, was] = [board.variables.get(name), earlier.get(name)];
      if (value === undefined) return [];
      const change = was === undefined ? [] : [element("span", "faint", `${was} → `)];
      return [
        element(
          "div",
          earlier.has(name) ? "variable changed" : "variable",
          element("dt", "", name),
          element("dd", "", ...change, value),
        ),
      ];
    });
    for (const stale of this.list.querySelectorAll(".variable:not(.constant)")) stale.remove();
    this.list.prepend(...variables);
    find("state", HTMLElement).hidden = scene.variables.size + board.start.constants.length === 0;
    this.showOutput();
  }

  showOutput() {
    const whole = this.scene?.board.output ?? "";
    const printed = whole.slice(-this.outputShown);
    this.earlier.hidden = printed.length === whole.length;
    this.earlier.textContent = say("earlierCharacters", { count: whole.length - printed.length });
    if (printed === this.output.textContent) return;
    this.output.textContent = printed;
    find("printed", HTMLElement).hidden = printed === "";
    this.output.scrollTop = this.output.scrollHeight;
  }
}

/**
 * @param {Binding} binding
 * @returns {HTMLElement}
 */
function constant({ name, value }) {
  const [letters, shown] = [[...value], element("span", "", value)];
  const definition = element("dd", "", shown);
  if (letters.length > CONSTANT_SHOWN) {
    const button = element("button", "more");
    const setOpen = (/** @type {boolean} */ open) => {
      shown.textContent = open ? value : `${letters.slice(0, CONSTANT_SHOWN - 1).join("")}…`;
      button.textContent = say(open ? "less" : "more");
      button.setAttribute("aria-label", say(open ? "showLess" : "showMore", { name }));
      button.setAttribute("aria-expanded", String(open));
    };
    button.addEventListener("click", () => setOpen(button.getAttribute("aria-expanded") === "false"));
    setOpen(false);
    definition.append(" ", button);
  }
  return element("div", "variable constant", element("dt", "", name), definition);
}
