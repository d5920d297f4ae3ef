// Says in words what a frame is, and why it happened.

import { changesInWords } from "player/changes.js";
import { element, find } from "player/dom.js";
import { bindingsText, callText, isFinding, stripsOf } from "player/events.js";
import { folded } from "player/folding.js";
import { say } from "player/language.js";
import { frameLabel } from "player/steps.js";

/** @import { Call, DrawnNote, Note, Route } from "player/events.js" */
/** @import { Board } from "player/board.js" */
/** @import { Imagined } from "player/imagined.js" */
/** @import { Overlay } from "player/overlay.js" */
/** @import { Frame } from "player/timeline.js" */

const SIGNS = {
  fired: "✓",
  failed: "✗",
  undone: "↶",
  search: "◎",
  regions: "◎",
  plan: "◇",
  what_if: "◇",
  aggregate: "★",
  memo: "★",
  remark: "…",
  change: "→",
};
/** Beyond this many in one frame, changes are folded away. */
const CHANGES_SHOWN = 12;
/** The same for the changes to what a route carries. */
const CARRIED_SHOWN = 6;
const LONGEST_CODE = 32;

/**
 * @typedef {object} Searches
 * @property {Overlay | undefined} overlay The note that the board shows.
 * @property {(note: DrawnNote | undefined) => void} choose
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
    const verdict = event.event === "failure" ? [element("span", "verdict", `✗ ${say("failed")}`)] : [];
    heading.replaceChildren(element("h2", "", path, callText(event)), ...verdict, ...chips(loops));
  } else if (event.event === "move") {
    const verdict = element("span", "verdict", `◇ ${event.progress}`);
    heading.replaceChildren(element("h2", "", event.name), verdict, ...chips(event.arguments), ...chips(event.loops));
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
  const { event, scene } = frame;
  const noteItems = (/** @type {Note[] | undefined} */ notes) =>
    (notes ?? []).map((note) => noteItem(note, searches, scene.board));
  /** @type {HTMLElement[]} */
  const items = [];
  if (event.event === "setup") {
    items.push(...noteItems(event.notes));
  } else if (event.event === "step" || event.event === "failure") {
    items.push(...noteItems(event.notes));
    if (event.event === "failure") items.push(item("failed", event.name, event.reason.text));
    else if (items.length === 0 && event.type === "rule") items.push(item("fired", event.name, ""));
  } else if (event.event === "move") {
    items.push(...noteItems(event.notes), ...setting(event));
  } else if (event.event === "start") {
    items.push(item("remark", "", say("nothingRunYet")));
  } else if (event.event === "undo") {
    items.push(item("undone", "", event.text));
  } else if (event.event === "cycle") {
    items.push(item("remark", "", event.text));
  } else if (event.event === "cut") {
    items.push(item("remark", "", event.message));
  } else {
    items.push(item("failed", (event.within ?? []).map(callText).join(" › "), event.message));
  }
  if (event.event !== "start") {
    items.push(...folded(changesInWords(frame), CHANGES_SHOWN, (words) => item("change", ...words)));
  }
  const list = find("reasons", HTMLElement);
  list.dataset.ifEmpty = say("nothingToExplain");
  list.replaceChildren(...items);
}

/**
 * @param {Imagined} event
 * @returns {HTMLElement[]} What the frame is a part of.
 */
function setting({ whole, cause }) {
  const name = whole.note === "plan" ? whole.name : callText(whole);
  const told = item(whole.note, name, say("imagined", whole));
  return cause === undefined ? [told] : [item("aggregate", noteName(cause), cause.text), told];
}

/**
 * @param {Note & Call} note
 * @returns {string} The code of an aggregate is cut short, since its line is lit in the rules.
 */
function noteName(note) {
  if (note.note === "memo") return note.name;
  const isLong = note.note === "aggregate" && note.name.length > LONGEST_CODE;
  return callText(isLong ? { ...note, name: `${note.name.slice(0, LONGEST_CODE - 1).trimEnd()}…` } : note);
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
 * @param {Board} board
 * @param {string} [told] The reason that the note round it gives, which is not given again.
 * @returns {HTMLElement}
 */
function noteItem(note, searches, board, told = "") {
  if (note.note === "remark") return remarkItem(note.text);
  const text =
    "reason" in note ? note.reason.text : "text" in note ? note.text : note.note === "undone" ? say("undone") : "";
  const made = item(note.note, noteName(note), text === told ? "" : text);
  const words = made.children[1];
  const route = "route" in note ? note.route : undefined;
  const tieBreak = isFinding(note) ? note.tie_break : route?.tie_break;
  if (tieBreak !== undefined) words.append(element("div", "tie-break", tieBreak));
  if (route?.carried !== undefined) words.append(carriedList(route, board));
  if ("reached" in note || (isFinding(note) && stripsOf(note).length > 0)) words.append(controlsOf(note, searches));
  if ("moves" in note) {
    if (note.moves.length > 0) words.append(element("div", "faint", say("movesComeBefore")));
  } else if ("notes" in note) {
    words.append(element("ul", "", ...(note.notes ?? []).map((inner) => noteItem(inner, searches, board, text))));
  }
  return made;
}

/**
 * A remark that counts the notes past a step's limit cannot open on them, so it opens on the way to see them.
 * @param {string} text
 * @returns {HTMLElement}
 */
function remarkItem(text) {
  const made = item("remark", "", text);
  const count = /^and (\d+) more$/.exec(text)?.[1];
  if (count !== undefined) {
    const summary = element("summary", "more", say("andMore", { count }));
    made.children[1].replaceChildren(element("details", "", summary, say("onlyCounted")));
  }
  return made;
}

/**
 * @param {Route} route
 * @param {Board} board
 * @returns {HTMLElement} Each place at which what the route carries changes.
 */
function carriedList({ path, distances = [], carried = [] }, board) {
  const places = folded(carried, CARRIED_SHOWN, ({ index, values }) => {
    const place = element(
      "span",
      "faint",
      say("carriedAt", { distance: distances[index], cell: board.cellName(path[index]) }),
    );
    return element("li", "", place, element("div", "", bindingsText(values)));
  });
  return element("ul", "carried", ...places);
}

/**
 * @param {DrawnNote} note
 * @param {Searches} searches
 * @returns {HTMLElement}
 */
function controlsOf(note, { overlay, choose, repaint }) {
  const shown = overlay?.note === note;
  const button = element("button", "small", say(shown ? "hide" : "show"));
  button.addEventListener("click", () => choose(shown ? undefined : note));
  const controls = element("div", "controls", button);
  if (shown && note.note === "search" && overlay.most > 0) {
    const within = () => say("within", { distance: overlay.limit });
    const [slider, label] = [element("input", "spread"), element("span", "faint", within())];
    Object.assign(slider, { type: "range", min: "0", max: String(overlay.most), ariaLabel: say("distanceShown") });
    slider.value = String(overlay.limit);
    slider.addEventListener("input", () => {
      overlay.limit = slider.valueAsNumber;
      label.textContent = within();
      repaint();
    });
    controls.append(slider, label);
  }
  return controls;
}
