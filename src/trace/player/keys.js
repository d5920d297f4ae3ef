// Decides whether a key belongs to the control that has the focus, or to the player.

/** @typedef {Record<string, (() => void) | undefined>} Shortcuts By `KeyboardEvent.key`, with letters in lower case. */

const ACROSS = ["ArrowLeft", "ArrowRight"];
const DOWN = ["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End"];

/** @param {(event: KeyboardEvent) => Shortcuts} shortcuts */
export function listenForKeys(shortcuts) {
  let pointing = false;
  let focusedByPointer = false;
  window.addEventListener("pointerdown", () => (pointing = focusedByPointer = true), { capture: true });
  window.addEventListener("keydown", () => (pointing = false), { capture: true });
  window.addEventListener("focusin", () => (focusedByPointer = pointing));
  window.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]") !== null) return;
    const { target } = event;
    if (target instanceof HTMLElement && keeps(target, event.key, focusedByPointer)) return;
    if (target instanceof HTMLElement && event.key === "Escape") target.blur();
    const action = shortcuts(event)[keyName(event)];
    if (action === undefined) return;
    event.preventDefault();
    action();
  });
}

/**
 * The speed menu keeps no arrows: they work it only while it is open, when the page does not see them.
 * @param {HTMLElement} control
 * @param {string} key
 * @param {boolean} focusedByPointer
 * @returns {boolean}
 */
function keeps(control, key, focusedByPointer) {
  // After a click on a button, Space still plays.
  if (key === " ") return !focusedByPointer && control.matches("button, select, summary, [type=checkbox]");
  if (control.matches("[type=range]:not(#scrubber)")) return ACROSS.includes(key) || DOWN.includes(key);
  if (!control.matches(".scrolls")) return false;
  return DOWN.includes(key) || (ACROSS.includes(key) && control.scrollWidth > control.clientWidth);
}

/**
 * @param {KeyboardEvent} event
 * @returns {string} Where the keyboard is set to another script, such as Hangul, the Latin letter on the key.
 */
function keyName({ key, code }) {
  if (/^[ -~]$/.test(key)) return key.toLowerCase();
  return /^Key([A-Z])$/.exec(code)?.[1].toLowerCase() ?? key;
}
