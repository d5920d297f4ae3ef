// Says the player's own words in the reader's language.

import { element } from "player/dom.js";
import { WORDS } from "player/words.js";

/** @typedef {"en" | "ko"} Language */
/** @typedef {keyof typeof WORDS} Phrase */

/**
 * The names that a text has in braces.
 * @template {string} Text
 * @typedef {Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Blanks<Rest> : never} Blanks
 */

/**
 * A value for each blank that a phrase has in any language, or no argument if it has none.
 * @template {Phrase} Key
 * @typedef {[Blanks<WORDS[Key][Language]>] extends [never]
 *   ? []
 *   : [Record<Blanks<WORDS[Key][Language]>, string | number>]} Filling
 */

/** @type {Language} */
export let language = "en";

/**
 * Chooses the language, and fills in page.html, which names phrases: `data-say` for an element's text, with keys
 * between backticks, and `data-label` and `data-title` for its `aria-label` and `title`.
 * @param {Language} chosen
 */
export function speak(chosen) {
  document.documentElement.lang = language = chosen;
  const text = (/** @type {string} */ phrase) => WORDS[/** @type {Phrase} */ (phrase)][language];
  for (const part of document.body.querySelectorAll("[data-say], [data-label], [data-title]")) {
    const { say, label, title } = /** @type {HTMLElement} */ (part).dataset;
    if (say !== undefined) part.replaceChildren(...quoting("kbd", text(say)));
    if (label !== undefined) part.setAttribute("aria-label", text(label));
    if (title !== undefined) part.setAttribute("title", text(title));
  }
}

/**
 * @template {Phrase} Key
 * @param {Key} phrase
 * @param {Filling<Key>} filling
 * @returns {string}
 */
export function say(phrase, ...filling) {
  const [values = {}] = /** @type {Record<string, string | number>[]} */ (filling);
  return WORDS[phrase][language].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * @param {"kbd" | "code"} tag For what is between backticks.
 * @param {string} sentence
 * @returns {(Node | string)[]}
 */
export function quoting(tag, sentence) {
  return sentence.split("`").map((part, index) => (index % 2 === 0 ? part : element(tag, "", part)));
}
