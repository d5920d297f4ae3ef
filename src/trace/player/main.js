// Reads the trace that the host gives, and ties the parts of the player together.

import { AddressBar, Addresses } from "player/address.js";
import { Appearance } from "player/appearance.js";
import { autoplay, tellingFrame } from "player/autoplay.js";
import { Caption } from "player/caption.js";
import { Details } from "player/details.js";
import { find, keepingFocus } from "player/dom.js";
import { embeddingHost } from "player/embedding.js";
import { firstDrawn, unpack, unpackEvents } from "player/events.js";
import { GoTo } from "player/goto.js";
import { standaloneHost } from "player/host.js";
import { listenForKeys } from "player/keys.js";
import { say, speak } from "player/language.js";
import { showLegend } from "player/legend.js";
import { Overlay } from "player/overlay.js";
import { LayerStyle, Palette } from "player/palette.js";
import { arrangePanes } from "player/panes.js";
import { showHeading, showReasons } from "player/reasons.js";
import { Rounds } from "player/rounds.js";
import { Source } from "player/source.js";
import { Stage } from "player/stage.js";
import { StepList } from "player/steps.js";
import { Timeline } from "player/timeline.js";
import { Transport } from "player/transport.js";
import { showVerdict } from "player/verdict.js";

/** @import { DrawnNote, Header, TraceEvent } from "player/events.js" */
/** @import { Host } from "player/host.js" */
/** @import { Shortcuts } from "player/keys.js" */

class Player {
  /**
   * @param {Header} header
   * @param {TraceEvent[]} events
   * @param {Host} host
   */
  constructor(header, events, host) {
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
    this.details = new Details();
    this.caption = new Caption();
    this.appearance = new Appearance(!host.isEmbedded, () => this.redraw());
    this.rounds = new Rounds(frames);
    const addresses = new Addresses(frames);
    const go = (/** @type {number} */ index) => this.transport.go(index);
    const addressBar = new AddressBar(addresses, host, go);
    /** @type {Transport} */
    this.transport = new Transport(
      frames,
      (index) => this.show(index),
      (index) => addressBar.show(index),
    );
    this.steps = new StepList(frames, this.rounds, go);
    this.goTo = new GoTo(frames, addresses, this.rounds, go);
    // Columns of step numbers are as wide as the largest, so nothing shifts as they grow.
    find("player", HTMLElement).style.setProperty("--digits", String(String(addresses.lastStep).length));
    arrangePanes();
    this.restyle();

    const { event: ending } = frames[frames.length - 1];
    if (ending.event === "cut") showNotice(ending.message);
    if (ending.event === "error") showNotice(say("endsInError", ending));
    for (const id of ["keys", "board-help"]) find(id, HTMLButtonElement).addEventListener("click", showHelp);
    for (const dialog of document.querySelectorAll("dialog")) {
      // What a dialog holds covers it, so a click on the dialog itself is one on its backdrop.
      dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
      dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
    }
    listenForKeys((event) => this.keys(event));
    this.begin(host, addressBar);
  }

  /**
   * @param {Host} host
   * @param {AddressBar} addressBar
   */
  begin(host, addressBar) {
    const { transport } = this;
    const plays = host.play && transport.last > 0 && !find("player", HTMLElement).hidden;
    const holdsStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const showsTelling = plays && holdsStill && host.address() === "";
    transport.open(showsTelling ? tellingFrame(transport.frames) : addressBar.named());
    if (plays && !holdsStill) autoplay(transport, () => addressBar.write(transport.index));
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {Shortcuts}
   */
  keys(event) {
    const ofThePage = { ...this.appearance.keys(), "?": showHelp };
    // While something else is shown in the player's place, the keys that scroll are left to it.
    if (find("player", HTMLElement).clientWidth === 0) return ofThePage;
    const { transport, rounds } = this;
    const toRound = (/** @type {1 | -1} */ way) =>
      transport.go(rounds.nextStart(transport.index, way) ?? transport.index);
    return {
      ...ofThePage,
      ...transport.keys(event),
      ...this.stage.keys(event),
      "<": () => toRound(-1),
      ">": () => toRound(1),
      g: () => this.goTo.open("step"),
      r: () => this.goTo.open("round"),
    };
  }

  /** @param {number} index */
  show(index) {
    const { scene } = this.frame;
    this.frame = this.timeline.seek(index);
    if (this.frame.scene !== scene) this.restyle();
    const { event } = this.frame;
    this.goTo.show(index);
    showHeading(this.frame);
    this.details.show(this.frame);
    this.showSearch(firstDrawn(event));
    find("reasons", HTMLElement).scrollTop = 0;
    this.caption.refresh();
    this.steps.show(index);
    this.source.show(this.frame);
  }

  /** @param {DrawnNote | undefined} note */
  showSearch(note) {
    this.overlay = note === undefined ? undefined : new Overlay(note, this.frame.scene.board);
    keepingFocus(find("reasons", HTMLElement), () =>
      showReasons(this.frame, {
        overlay: this.overlay,
        choose: (other) => this.showSearch(other),
        repaint: () => this.paint(),
      }),
    );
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

  /** Follows a change of theme, or of the size of text. */
  redraw() {
    this.palette = new Palette();
    this.restyle();
    this.paint();
    this.steps.measure();
  }
}

function showHelp() {
  find("help", HTMLDialogElement).showModal();
}

/** @param {string} text */
function showNotice(text) {
  const notice = find("notice", HTMLElement);
  notice.textContent = text;
  notice.hidden = false;
}

/** @param {Host} host */
async function open(host) {
  const events = await unpackEvents(host.trace);
  const [header] = events;
  if (header.event !== "header") throw new Error("the trace has no header");
  document.title = say("replayTitle", header);
  find("puzzle", HTMLElement).textContent = header.puzzle;
  const summary = find("summary", HTMLElement);
  summary.title = summary.textContent = /^\s*##\s*(.*)/.exec(header.source)?.[1] ?? "";
  if (host.verdict !== null) showVerdict(JSON.parse(await unpack(host.verdict)), header.puzzle, host);
  return new Player(header, events, host);
}

async function main() {
  const own = standaloneHost();
  const host = own.trace === "" && window.parent !== window ? await embeddingHost() : own;
  try {
    speak(host.language);
    await open(host);
  } catch (error) {
    showNotice(say("cannotShow", { error: String(error) }));
    find("player", HTMLElement).hidden = true;
    throw error;
  } finally {
    host.shown();
  }
}

main();
