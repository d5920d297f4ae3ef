// What the player is given by whatever holds it. Here that is the browser; in embedding.js it is another page.

import { find } from "player/dom.js";

/** @import { Language } from "player/language.js" */

/**
 * @typedef {object} Host
 * @property {boolean} isEmbedded
 * @property {string} trace Packed, as `unpack` reads it.
 * @property {string | null} verdict Packed too.
 * @property {Language} language
 * @property {boolean} play Whether to play unasked.
 * @property {() => string} address What a page keeps after `#`.
 * @property {(address: string) => void} replaceAddress Adds nothing to the history, and calls no listener.
 * @property {(listener: () => void) => void} onNavigate Listens for the reader's going to another address.
 * @property {() => void} shown To be called once there is something to see.
 */

/** @returns {Host} That of a page which holds its own trace. */
export function standaloneHost() {
  return {
    isEmbedded: false,
    trace: find("trace", HTMLElement).textContent,
    verdict: find("stored-verdict", HTMLElement).textContent || null,
    language: /^ko\b/i.test(navigator.language) ? "ko" : "en",
    play: false,
    address: () => location.hash.slice(1),
    replaceAddress,
    onNavigate: (listener) => window.addEventListener("hashchange", listener),
    shown: () => {},
  };
}

/** @param {string} address */
function replaceAddress(address) {
  // In a frame, a bare `#12` would be relative to the page around it.
  const [page] = location.href.split("#");
  try {
    history.replaceState(history.state, "", `${page}#${address}`);
  } catch (error) {
    // Some browsers let no sandboxed frame change its address, which no one sees there.
    if (!(error instanceof DOMException && error.name === "SecurityError")) throw error;
  }
}
