// Lets another page show the player in a sandboxed frame. docs/replays.md describes the messages.

/** @import { Host } from "player/host.js" */
/** @import { Language } from "player/language.js" */

/** @typedef {"light" | "dark"} Theme */

/**
 * The parent's first message. A later one has only a `theme`.
 * @typedef {object} Opening
 * @property {string} trace
 * @property {string | null} verdict
 * @property {Language} language
 * @property {Theme} theme
 * @property {boolean} play
 * @property {string} address
 */

/** @typedef {{player: "ready"} | {player: "shown"} | {player: "rested", address: string}} PlayerMessage */

/** @returns {Promise<Host>} It waits for the parent to send a trace. */
export async function embeddingHost() {
  document.documentElement.classList.add("embedded");
  const { trace, verdict, language, play, address: first } = await opening();
  // The frame's own address never changes: that would add to the parent's history, and could scroll the parent.
  let address = first;
  /** @type {(() => void)[]} */
  const listeners = [];
  const replaceAddress = (/** @type {string} */ next) => {
    address = next;
    post({ player: "rested", address });
  };
  window.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    if (link === null) return;
    event.preventDefault();
    replaceAddress(link.hash.slice(1));
    for (const listener of listeners) listener();
  });
  return {
    isEmbedded: true,
    trace,
    verdict,
    language,
    play,
    address: () => address,
    replaceAddress,
    onNavigate: (listener) => listeners.push(listener),
    shown: () => post({ player: "shown" }),
  };
}

/** @returns {Promise<Opening>} The first message with a trace. The theme follows every message, then and later. */
function opening() {
  return new Promise((resolve) => {
    window.addEventListener("message", ({ source, data }) => {
      if (source !== window.parent) return;
      if (data?.theme === "light" || data?.theme === "dark") document.documentElement.dataset.theme = data.theme;
      if (typeof data?.trace === "string") resolve(data);
    });
    post({ player: "ready" });
  });
}

/** @param {PlayerMessage} message */
function post(message) {
  // Any page may embed the player, and is told only about the trace that it sent.
  window.parent.postMessage(message, "*");
}
