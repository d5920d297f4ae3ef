// Folds away the end of a long list.

import { element } from "player/dom.js";
import { say } from "player/language.js";

/** So many more items of a folded list are made at each press, so that a very long one opens at once. */
const UNFOLDED_AT_ONCE = 500;

/**
 * The first items of a list, and then one with a button, "and 16 more", that gives way to the rest.
 * @template Item
 * @param {Item[]} items
 * @param {number} shown
 * @param {(item: Item) => HTMLElement} listItem
 * @returns {HTMLElement[]}
 */
export function folded(items, shown, listItem) {
  // A button in place of just one item would save no room.
  if (items.length <= shown + 1) return items.map((item) => listItem(item));
  const button = element("button", "more", say("andMore", { count: items.length - shown }));
  const fold = element("li", "fold", button);
  button.addEventListener("click", () => {
    const rest = folded(items.slice(shown), UNFOLDED_AT_ONCE, listItem);
    const pane = fold.closest(".scrolls");
    fold.replaceWith(...rest);
    if (pane instanceof HTMLElement) pane.focus({ preventScroll: true });
    pane?.scrollBy(0, rest[0].getBoundingClientRect().top - pane.getBoundingClientRect().top);
  });
  return [...items.slice(0, shown).map((item) => listItem(item)), fold];
}
