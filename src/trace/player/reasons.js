// Says in words what a frame is, and why it happened.

import { changesInWords } from "player/changes.js";
import { element, find } from "player/dom.js";
import { callText } from "player/events.js";
import { frameLabel } from "player/steps.js";

/** @import { Call, Note, SearchNote } from "player/events.js" */
/** @import { Overlay } from "player/picture.js" */
/** @import { Frame } from "player/timeline.js" */

const SIGNS = { fired: "✓", failed: "✗", undone: "↶", search: "◎", regions: "◎", plan: "◇", remark: "…", change: "→" };

/**
 * @typedef {object} Searches
 * @property {Overlay | undefined} overlay The search that the board shows.
 * @property {(note: SearchNote | undefined) => void} choose
 * @property {() => void} repaint
 */

/** @param {Frame} frame */
export function showHeading({ event }) {
  const heading = find("heading", HTMLElement);
  const chips = (/** @type {Call["arguments"]} */ bindings) =>
    (bindings ?? []).map(({ name, value }) => element("span", "chip", element("span", "faint", `${name} `), value));
  heading.className = event.event;
  if (event.event === "step" || event.event === "failure") {
    const path = element("span", "faint", (event.within ?? []).map(({ name }) => `${name} › `).join(""));
    const loops = event.loops?.filter(
      (it) => !event.arguments?.some(({ name, value }) => it.name === name && it.value === value),
    );
    const verdict = event.event === "failure" ? [element("span", "verdict", "✗ failed")] : [];
    heading.replaceChildren(element("h2", "", path, callText(event)), ...verdict, ...chips(loops));
  } else if (event.event === "move") {
    const verdict = element("span", "verdict", `◇ move ${event.number} of ${event.plan.moves.length} in the plan`);
    heading.replaceChildren(element("h2", "", event.name), verdict, ...chips(event.arguments));
  } else {
    const loops = event.event === "error" ? chips(event.loops) : [];
    heading.replaceChildren(element("h2", "", frameLabel(event)[1]), ...loops);
  }
}

/**
 * @param {Frame} frame
 * @param {Searches} searches
 */
export function showReasons(frame, searches) {
  const { event } = frame;
  /** @type {HTMLElement[]} */
  const items = [];
  if (event.event === "step" || event.event === "failure") {
    items.push(...(event.notes ?? []).map((note) => noteItem(note, searches)));
    if (event.event === "failure") items.push(item("failed", event.name, event.reason.text));
    else if (items.length === 0 && event.type === "rule") items.push(item("fired", event.name, ""));
  } else if (event.event === "move") {
    items.push(
      item(
        "plan",
        event.plan.name,
        `${event.plan.text}. Its moves are imagined, and the board is put back after them.`,
      ),
    );
  } else if (event.event === "start") {
    items.push(item("remark", "", "The input has been read, and no rule has run yet."));
  } else if (event.event === "undo") {
    items.push(item("undone", "", event.text));
  } else if (event.event === "cycle") {
    items.push(item("remark", "", event.text));
  } else if (event.event === "cut") {
    items.push(item("remark", "", event.message));
  } else {
    items.push(item("failed", (event.within ?? []).map(callText).join(" › "), event.message));
  }
  if (event.event !== "start") items.push(...changesInWords(frame).map((words) => item("change", ...words)));
  find("reasons", HTMLElement).replaceChildren(...items);
}

/**
 * @param {keyof SIGNS} kind
 * @param {string} name
 * @param {string} text
 * @returns {HTMLElement}
 */
function item(kind, name, text) {
  const words = element("div", "", element("b", "", name), name !== "" && text !== "" ? `: ${text}` : text);
  return element("li", kind, element("span", "sign", SIGNS[kind]), words);
}

/**
 * @param {Note} note
 * @param {Searches} searches
 * @param {string} [told] The reason that the note round it gives, which is not given again.
 * @returns {HTMLElement}
 */
function noteItem(note, searches, told = "") {
  if (note.note === "remark") return item("remark", "", note.text);
  const text =
    "reason" in note
      ? note.reason.text
      : "text" in note
        ? note.text
        : note.note === "undone"
          ? "fired, and was undone"
          : "";
  const made = item(note.note, callText(note), text === told ? "" : text);
  const words = made.children[1];
  if ("reached" in note) words.append(...searchControls(note, searches));
  if ("notes" in note) {
    words.append(element("ul", "", ...(note.notes ?? []).map((inner) => noteItem(inner, searches, text))));
  }
  return made;
}

/**
 * @param {SearchNote} note
 * @param {Searches} searches
 * @returns {HTMLElement[]}
 */
function searchControls(note, { overlay, choose, repaint }) {
  const shown = overlay?.note === note;
  const button = element("button", "small", shown ? "Hide" : "Show");
  button.addEventListener("click", () => choose(shown ? undefined : note));
  const controls = element("div", "controls", button);
  if (shown && note.note === "search" && overlay.most > 0) {
    const [slider, label] = [element("input", "spread"), element("span", "faint", `within ${overlay.limit}`)];
    Object.assign(slider, { type: "range", min: "0", max: String(overlay.most), ariaLabel: "Distance shown" });
    slider.value = String(overlay.limit);
    slider.addEventListener("input", () => {
      overlay.limit = slider.valueAsNumber;
      label.textContent = `within ${overlay.limit}`;
      repaint();
    });
    controls.append(slider, label);
  }
  const tieBreak = note.route?.tie_break;
  return tieBreak === undefined ? [controls] : [element("div", "faint", tieBreak), controls];
}
