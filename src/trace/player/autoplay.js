// Plays a replay unasked, over and over, until the reader takes over.

import { firstDrawn } from "player/events.js";

/** @import { Frame } from "player/timeline.js" */
/** @import { Transport } from "player/transport.js" */

/** In frames a second, from the menu of speeds. The eye follows nothing faster than the last. */
const PACES = [2, 5, 15];
/** The slowest pace is taken that plays the whole replay within so many seconds. */
const LONGEST_LOOP = 25;

/**
 * @param {Transport} transport
 * @param {() => void} takenOver
 */
export function autoplay(transport, takenOver) {
  transport.loop(PACES.find((pace) => transport.last / pace <= LONGEST_LOOP) ?? Math.max(...PACES));
  const listening = new AbortController();
  const stop = (/** @type {Event} */ { target }) => {
    listening.abort();
    // The Pause button is about to pause it, and would start it again if it had stopped already.
    if (target instanceof Node && transport.playButton.contains(target)) transport.isLooping = false;
    else if (transport.isLooping) transport.go(transport.index);
    takenOver();
  };
  for (const type of ["pointerdown", "keydown", "wheel", "focusin", "click"]) {
    window.addEventListener(type, stop, { signal: listening.signal });
  }
}

/**
 * The frame that stands for a replay which may not move: a step from the middle on that changes the board. One
 * that shows a search is best, and then one of a rule.
 * @param {Frame[]} frames
 * @returns {number}
 */
export function tellingFrame(frames) {
  const changing = frames.filter(
    ({ event, patch }) => event.event === "step" && patch.strips.length + patch.pieces.length > 0,
  );
  const later = changing.slice(Math.floor(changing.length / 2));
  const isRule = (/** @type {Frame} */ { event }) => "type" in event && event.type === "rule";
  const telling = later.find(({ event }) => firstDrawn(event) !== undefined) ?? later.find(isRule) ?? later.at(0);
  return telling === undefined ? frames.length - 1 : frames.indexOf(telling);
}
