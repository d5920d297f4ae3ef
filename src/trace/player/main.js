// Reads the trace that the page holds, and ties the parts of the player together.

import { showState } from "player/details.js";
import { find } from "player/dom.js";
import { allNotes, unpackEvents } from "player/events.js";
import { showLegend } from "player/legend.js";
import { LayerStyle, Palette } from "player/palette.js";
import { Overlay } from "player/picture.js";
import { showHeading, showReasons } from "player/reasons.js";
import { Source } from "player/source.js";
import { Stage } from "player/stage.js";
import { frameLabel, StepList } from "player/steps.js";
import { Timeline } from "player/timeline.js";
import { Transport } from "player/transport.js";

/** @import { Header, SearchNote, TraceEvent } from "player/events.js" */

class Player {
  /**
   * @param {Header} header
   * @param {TraceEvent[]} events
   */
  constructor(header, events) {
    this.timeline = new Timeline(events);
    const { frames } = this.timeline;
    this.frame = frames[0];
    this.palette = new Palette();
    /** @type {LayerStyle[]} */
    this.styles = [];
    /** @type {Set<string>} */
    this.hidden = new Set();
    /** @type {Overlay | undefined} */
    this.overlay = undefined;
    this.stage = new Stage();
    this.source = new Source(header.source);
    this.transport = new Transport(frames, (index) => this.show(index));
    this.steps = new StepList(frames, (index) => this.transport.go(index));
    this.help = find("help", HTMLDialogElement);
    this.restyle();

    const { event: ending } = frames[frames.length - 1];
    if (ending.event === "cut") showNotice(ending.message);
    if (ending.event === "error") showNotice(`The run ends in an error: ${ending.message}`);
    find("theme", HTMLButtonElement).addEventListener("click", () => this.switchTheme());
    find("keys", HTMLButtonElement).addEventListener("click", () => this.help.showModal());
    this.help.addEventListener("click", () => this.help.close());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.recolour());
    window.addEventListener("keydown", (event) => this.press(event));
    window.addEventListener("hashchange", () => this.followAddress());
    this.followAddress();
  }

  /** An address that ends in `#12` opens at step 12. */
  followAddress() {
    const wanted = Number(location.hash.slice(1));
    this.transport.go(this.timeline.frames.findIndex(({ event }) => event.event === "step" && event.step === wanted));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || this.help.open) return;
    // A control that the keyboard has reached keeps the keys that work it.
    const focused = (/** @type {string} */ selector) =>
      event.target instanceof Element && event.target.matches(selector);
    if (event.key === " " && focused("select, :is(button, [type=checkbox]):focus-visible")) return;
    if (event.key.startsWith("Arrow") && focused("select, .spread")) return;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ...this.transport.keys(event),
      "+": () => this.stage.zoom(1.5),
      "=": () => this.stage.zoom(1.5),
      "-": () => this.stage.zoom(1 / 1.5),
      0: () => this.stage.fit(),
      t: () => this.switchTheme(),
      "?": () => this.help.showModal(),
    };
    const action = actions[event.key];
    if (action === undefined) return;
    event.preventDefault();
    action();
  }

  /** @param {number} index */
  show(index) {
    const { scene } = this.frame;
    this.frame = this.timeline.seek(index);
    if (this.frame.scene !== scene) this.restyle();
    const { event } = this.frame;
    find("position", HTMLElement).textContent =
      event.event === "step" ? `Step ${event.step} of ${this.timeline.lastStep}` : positionName(event);
    showHeading(this.frame);
    showState(this.frame);
    this.showSearch(allNotes("notes" in event ? event.notes : []).findLast((note) => "reached" in note));
    this.steps.show(index);
    this.source.show(this.frame);
  }

  /** @param {SearchNote | undefined} note */
  showSearch(note) {
    this.overlay = note === undefined ? undefined : new Overlay(note, this.frame.scene.board);
    showReasons(this.frame, {
      overlay: this.overlay,
      choose: (other) => this.showSearch(other),
      repaint: () => this.paint(),
    });
    this.paint();
  }

  paint() {
    const { frame, overlay, palette, hidden } = this;
    const styles = this.styles.filter(({ layer }) => !hidden.has(layer.name));
    this.stage.show({ frame, overlay, palette, styles, hiddenKinds: hidden });
  }

  restyle() {
    const { board, ranges } = this.frame.scene;
    const taken = { symbols: 0, ramps: 0 };
    // Tiles are the ground, so they lie under the other layers.
    const layers = board.start.layers.toSorted((a, b) => Number(b.type === "tiles") - Number(a.type === "tiles"));
    this.styles = layers.map(
      (layer) => new LayerStyle(layer, ranges.get(layer.name) ?? { least: 0, most: 0 }, this.palette, taken),
    );
    showLegend(this.frame.scene, this.styles, this.palette, this.hidden, () => this.paint());
  }

  switchTheme() {
    const { style } = document.documentElement;
    const dark =
      style.colorScheme === "" ? matchMedia("(prefers-color-scheme: dark)").matches : style.colorScheme === "dark";
    style.colorScheme = dark ? "light" : "dark";
    this.recolour();
  }

  recolour() {
    this.palette = new Palette();
    this.restyle();
    this.paint();
  }
}

/**
 * @param {import("player/timeline.js").Frame["event"]} event
 * @returns {string}
 */
function positionName(event) {
  if (event.event === "failure") return "A failure";
  return event.event === "move" ? "In a plan" : frameLabel(event)[1];
}

/** @param {string} text */
function showNotice(text) {
  const notice = find("notice", HTMLElement);
  notice.textContent = text;
  notice.hidden = false;
}

async function open() {
  const events = await unpackEvents(find("trace", HTMLElement).textContent ?? "");
  const [header] = events;
  if (header.event !== "header") throw new Error("the trace has no header");
  document.title = `${header.puzzle} · rulesim replay`;
  find("puzzle", HTMLElement).textContent = header.puzzle;
  find("summary", HTMLElement).textContent = /^\s*##\s*(.*)/.exec(header.source)?.[1] ?? "";
  return new Player(header, events);
}

open().catch((error) => {
  showNotice(`This replay cannot be shown: ${error}`);
  throw error;
});
