// The first screen of a counterexample's page: the input, the two answers, and the first difference.

import { element, find } from "player/dom.js";
import { language, quoting, say } from "player/language.js";

/** @import { Host } from "player/host.js" */

/**
 * @typedef {object} Verdict
 * @property {string} headline
 * @property {"wrongAnswer" | "crash" | "timeout" | "memory" | "tooMuchOutput" | null} [fault] If the solution has one.
 * @property {string[]} [notes] Sentences about the answers.
 * @property {string} [history] How the input was found, in a sentence.
 * @property {string} input
 * @property {string} expected
 * @property {string} actual
 * @property {string | null} errors The end of the solution's standard error.
 * @property {{name: string, text: string} | null} source
 * @property {Difference | null} difference
 */

/**
 * In its sentences, code is between backticks.
 * @typedef {object} Difference
 * @property {string} headline
 * @property {string} explanation
 * @property {string | null} caveat
 * @property {Boards | null} boards
 * @property {string[]} values
 * @property {Writes} writes
 * @property {string} address Its place in the replay.
 * @property {string} reasons
 */

/** @typedef {{lines: number[], are_there: boolean}} Writes The lines that wrote where it is wrong, or else beside it. */
/** @typedef {{expected: string, actual: string, differs: boolean}} Comparison */
/** @typedef {{title: string, rows: number[], columns: number[], cells: Comparison[][]}} Boards */

/** Of a longer answer or input, only so many lines are made into elements. */
const MOST_LINES = 2000;

/**
 * Fills the verdict in, and shows it whenever the host's address names no step.
 * @param {Verdict} verdict
 * @param {string} puzzle
 * @param {Host} host
 */
export function showVerdict(verdict, puzzle, host) {
  const { input, expected, actual, notes = [], history, errors, source, difference } = verdict;
  document.title = say("counterexampleTitle", { puzzle });
  const wrong = differingLines(expected, actual);
  const answers = element(
    "div",
    "cards three",
    card(say("input"), listing(input)),
    card(say("expected"), listing(expected, wrong, "right")),
    card(say("yours"), listing(actual, wrong, "wrong")),
  );
  const replay = difference === null ? link("#0", say("watch")) : toDifference(difference);
  const details = [
    ...(errors === null ? [] : [card(say("endOfErrors"), listing(errors))]),
    ...(difference?.reasons ? [card(say("whyRulesDid"), listing(difference.reasons))] : []),
    ...(source === null ? [] : [sourceCard(source, difference?.writes ?? { lines: [], are_there: true })]),
  ];
  const article = find("verdict", HTMLElement);
  article.replaceChildren(
    element(
      "div",
      "sheet",
      element("header", "", ...outcome(verdict), ...(history ? [sentence("p", "history faint", history)] : [])),
      answers,
      ...notes.map((note) => sentence("p", "note", note)),
      replay,
      element("div", "cards", ...details),
    ),
  );
  find("to-replay", HTMLAnchorElement).href = `#${difference?.address ?? 0}`;
  find("views", HTMLElement).hidden = false;
  find("masthead", HTMLElement).classList.add("has-views");
  host.onNavigate(() => chooseView(host.address(), true));
  chooseView(host.address(), !host.isEmbedded);
}

/**
 * @param {Verdict} verdict
 * @returns {HTMLElement[]} A heading. The headline is English, so in another language it only adds its details.
 */
function outcome({ headline, fault }) {
  if (language === "en" || !fault) return [sentence("h2", "outcome", `✗ ${headline}`)];
  const heading = element("h2", "outcome", `✗ ${say(fault)}`);
  return fault === "wrongAnswer" ? [heading] : [heading, sentence("p", "", headline)];
}

/**
 * @param {string} address
 * @param {boolean} takesFocus
 */
function chooseView(address, takesFocus) {
  const isReplay = /^\d/.test(address);
  const article = find("verdict", HTMLElement);
  article.hidden = isReplay;
  find("player", HTMLElement).hidden = !isReplay;
  find("to-verdict", HTMLElement).ariaCurrent = isReplay ? null : "page";
  find("to-replay", HTMLElement).ariaCurrent = isReplay ? "page" : null;
  if (isReplay) return;
  if (takesFocus) article.focus({ preventScroll: true });
  for (const pane of article.querySelectorAll(".text-lines")) {
    const marked = pane.querySelector(".wrong, .right");
    if (marked instanceof HTMLElement) pane.scrollTop = marked.offsetTop - pane.clientHeight / 3;
  }
}

/**
 * @param {Difference} difference
 * @returns {HTMLElement}
 */
function toDifference({ headline, explanation, caveat, boards, values, address }) {
  const section = element(
    "section",
    "difference",
    element("h3", "", say("firstDifference")),
    sentence("h2", "", headline),
    sentence("p", "", explanation),
  );
  if (caveat !== null) section.append(sentence("p", "faint", caveat));
  if (boards !== null) {
    const own = board(boards, "actual", quoting("code", say("yourBoard", { name: boards.title })));
    section.append(element("div", "boards", board(boards, "expected", [say("rulesBoard")]), own));
    if (boards.cells.flat().some((cell) => cell.expected === "?" && cell.actual !== "?")) {
      section.append(element("p", "faint", say("notCompared")));
    }
  }
  section.append(element("ul", "", ...values.map((value) => sentence("li", "", value))));
  section.append(link(`#${address}`, say("seeMoment")));
  return section;
}

/**
 * @param {Boards} boards
 * @param {"expected" | "actual"} side
 * @param {(Node | string)[]} title
 * @returns {HTMLElement}
 */
function board({ rows, columns, cells }, side, title) {
  const heading = (/** @type {number} */ number, /** @type {string} */ scope) =>
    Object.assign(element("th", "", String(number)), { scope });
  const cell = (/** @type {Comparison} */ comparison) =>
    comparison.differs
      ? element(
          "td",
          side === "actual" ? "wrong" : "right",
          comparison[side],
          element("span", "spoken", ` ${say("differs")}`),
        )
      : element("td", ["0", "·", "?"].includes(comparison[side]) ? "faint" : "", comparison[side]);
  const table = element(
    "table",
    "",
    element("tr", "", element("th", ""), ...columns.map((column) => heading(column, "col"))),
    ...cells.map((row, index) => element("tr", "", heading(rows[index], "row"), ...row.map(cell))),
  );
  return element("figure", "", element("figcaption", "", ...title), scrolling(element("div", "", table)));
}

/**
 * @param {{name: string, text: string}} source
 * @param {Writes} writes
 * @returns {HTMLElement}
 */
function sourceCard({ name, text }, { lines, are_there }) {
  const marked = new Set(lines.map((number) => number - 1));
  const pane = listing(text, marked, "wrong");
  pane.classList.add("numbered");
  const made = card(name, pane);
  made.classList.add("own-source");
  const key = say(are_there ? "wroteThere" : "wroteBeside");
  if (lines.length > 0) made.firstElementChild?.append(` · ${key}`);
  return made;
}

/**
 * @param {string} title
 * @param {HTMLElement} body
 * @returns {HTMLElement}
 */
function card(title, body) {
  body.ariaLabel = title;
  return element("section", "card", element("h3", "", title), body);
}

/**
 * @param {string} text
 * @param {Set<number>} [marked] Indices of lines.
 * @param {string} [mark] Their class.
 * @returns {HTMLElement}
 */
function listing(text, marked = new Set(), mark = "") {
  const lines = linesOf(text);
  const shown = lines.slice(0, MOST_LINES).map((line, index) => element("div", marked.has(index) ? mark : "", line));
  if (lines.length === 0) shown.push(element("div", "faint", say("nothing")));
  if (lines.length > MOST_LINES)
    shown.push(element("div", "faint", say("andMoreLines", { count: lines.length - MOST_LINES })));
  return scrolling(element("div", "text-lines", element("div", "", ...shown)));
}

/**
 * @param {HTMLElement} pane
 * @returns {HTMLElement} The same, which the keyboard can now reach and scroll.
 */
function scrolling(pane) {
  pane.classList.add("scrolls");
  return Object.assign(pane, { tabIndex: 0, role: "group" });
}

/**
 * @param {string} text
 * @returns {string[]}
 */
function linesOf(text) {
  return text.trim() === "" ? [] : text.trimEnd().split(/\r\n|\r|\n/);
}

/**
 * @param {string} expected
 * @param {string} actual
 * @returns {Set<number>}
 */
function differingLines(expected, actual) {
  const [one, other] = [linesOf(expected), linesOf(actual)];
  const indices = [...(one.length > other.length ? one : other).keys()];
  return new Set(indices.filter((index) => one[index]?.trimEnd() !== other[index]?.trimEnd()));
}

/**
 * @param {"h2" | "p" | "li"} tag
 * @param {string} className
 * @param {string} text One of the verdict's own sentences, which are always English.
 * @returns {HTMLElement}
 */
function sentence(tag, className, text) {
  return Object.assign(element(tag, className, ...quoting("code", text)), { lang: "en" });
}

/**
 * @param {string} href
 * @param {string} text
 * @returns {HTMLElement}
 */
function link(href, text) {
  return Object.assign(element("a", "onward", text, " →"), { href });
}
