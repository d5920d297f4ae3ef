// Play, pause, step, scrub and speed, by pointer and by key.

import { clamp, find } from "player/dom.js";
import { say } from "player/language.js";

/** @import { Shortcuts } from "player/keys.js" */
/** @import { Frame } from "player/timeline.js" */

/** Milliseconds for which a loop stays on the last frame. */
const PAUSE_AT_END = 2000;

export class Transport {
  /**
   * @param {Frame[]} frames
   * @param {(index: number) => void} show Called at most once for each paint of the screen.
   * @param {(index: number) => void} rest Called when it pauses at a frame, as opposed to playing through it.
   */
  constructor(frames, show, rest) {
    this.frames = frames;
    this.show = show;
    this.rest = rest;
    this.last = frames.length - 1;
    this.index = 0;
    this.shown = -1;
    this.scheduled = false;
    /** @type {number | undefined} While playing, the time at which the current frame was due. */
    this.due = undefined;
    /** Whether playing goes on from the last frame to the first. */
    this.isLooping = false;
    this.scrubber = find("scrubber", HTMLInputElement);
    this.speed = find("speed", HTMLSelectElement);
    for (const option of this.speed.options) option.text = say("perSecond", { steps: option.value });
    this.playButton = find("play", HTMLButtonElement);
    this.scrubber.max = String(this.last);
    this.scrubber.addEventListener("input", () => this.go(this.scrubber.valueAsNumber));
    const buttons = {
      first: () => this.go(0),
      back: () => this.go(this.index - 1),
      play: () => this.toggle(),
      forward: () => this.go(this.index + 1),
      last: () => this.go(this.last),
    };
    for (const [id, action] of Object.entries(buttons)) find(id, HTMLButtonElement).addEventListener("click", action);
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {Shortcuts}
   */
  keys({ shiftKey }) {
    const stride = shiftKey ? 10 : 1;
    const [back, forward] = [() => this.go(this.index - stride), () => this.go(this.index + stride)];
    return {
      " ": () => this.toggle(),
      ArrowLeft: back,
      ArrowUp: back,
      ArrowRight: forward,
      ArrowDown: forward,
      ",": back,
      ".": forward,
      PageUp: () => this.go(this.index - 100),
      PageDown: () => this.go(this.index + 100),
      Home: () => this.go(0),
      End: () => this.go(this.last),
      n: () => this.goToSame(1),
      p: () => this.goToSame(-1),
      "[": () => this.changeSpeed(-1),
      "]": () => this.changeSpeed(1),
    };
  }

  /**
   * Shows the first frame at once, since a hidden page is given no animation frames.
   * @param {number} index
   */
  open(index) {
    this.index = index;
    this.draw();
  }

  /** @param {number} speed One of those in the menu. */
  loop(speed) {
    this.speed.value = String(speed);
    this.isLooping = true;
    this.due = performance.now();
    this.draw();
    this.schedule();
  }

  /**
   * Pauses at a frame.
   * @param {number} index
   */
  go(index) {
    this.due = undefined;
    this.isLooping = false;
    this.index = clamp(index, 0, this.last);
    this.schedule();
  }

  /**
   * Goes to the next frame, either way, that comes from the same line of the file and ends the same way.
   * @param {1 | -1} way
   */
  goToSame(way) {
    const signature = (/** @type {Frame} */ { event }) => `${event.event} ${"lines" in event ? event.lines[0] : ""}`;
    const wanted = signature(this.frames[this.index]);
    let index = this.index + way;
    while (index >= 0 && index <= this.last && signature(this.frames[index]) !== wanted) index += way;
    if (index >= 0 && index <= this.last) this.go(index);
  }

  /** @param {1 | -1} way */
  changeSpeed(way) {
    this.speed.selectedIndex = clamp(this.speed.selectedIndex + way, 0, this.speed.length - 1);
  }

  toggle() {
    this.isLooping = false;
    if (this.due === undefined && this.index === this.last) this.index = 0;
    this.due = this.due === undefined ? performance.now() : undefined;
    this.schedule();
  }

  schedule() {
    if (!this.scheduled) requestAnimationFrame(() => this.tick());
    this.scheduled = true;
  }

  tick() {
    this.scheduled = false;
    if (this.due !== undefined) this.advance(this.due);
    if (this.due === undefined) this.rest(this.index);
    else this.schedule();
    this.draw();
  }

  /** @param {number} due */
  advance(due) {
    const wraps = this.isLooping && this.index === this.last;
    const period = wraps ? PAUSE_AT_END : 1000 / Number(this.speed.value);
    // A page that was in the background carries on from where it was.
    const since = Math.max(due, performance.now() - Math.max(period, 250));
    const passed = Math.floor((performance.now() - since) / period + 1e-6);
    this.index = wraps && passed > 0 ? 0 : Math.min(this.index + passed, this.last);
    this.due = this.index === this.last && !this.isLooping ? undefined : since + passed * period;
  }

  draw() {
    const playing = this.due !== undefined;
    this.playButton.classList.toggle("playing", playing);
    this.playButton.setAttribute("aria-label", say(playing ? "pause" : "play"));
    find("position", HTMLElement).setAttribute("aria-live", playing ? "off" : "polite");
    if (this.shown === this.index) return;
    this.shown = this.index;
    this.scrubber.value = String(this.index);
    this.scrubber.style.setProperty("--played", String(this.index / Math.max(1, this.last)));
    this.show(this.index);
  }
}
