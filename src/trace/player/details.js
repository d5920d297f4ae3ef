// Shows the variables and the output so far.

import { element, find } from "player/dom.js";

/** @import { Binding } from "player/events.js" */
/** @import { Frame } from "player/timeline.js" */

/** Only the end of a longer output is shown. */
const LONGEST_OUTPUT = 10_000;

/** @param {Frame} frame */
export function showState({ event, scene, patch }) {
  const { board } = scene;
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
  const isLong = (/** @type {Binding} */ { value }) => Number(value.length > 12);
  const constants = board.start.constants
    .toSorted((a, b) => isLong(a) - isLong(b))
    .map(({ name, value }) =>
      Object.assign(element("div", "variable constant", element("dt", "", name), element("dd", "", value)), {
        title: value,
      }),
    );
  find("variables", HTMLElement).replaceChildren(...variables, ...constants);
  find("state", HTMLElement).hidden = scene.variables.size + constants.length === 0;
  const output = find("output", HTMLElement);
  const printed = (board.output.length > LONGEST_OUTPUT ? "…" : "") + board.output.slice(-LONGEST_OUTPUT);
  if (printed === output.textContent) return;
  output.textContent = printed;
  find("printed", HTMLElement).hidden = printed === "";
  output.scrollTop = output.scrollHeight;
}
