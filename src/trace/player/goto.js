// Says which step and round are shown, and asks for another to go to.

import { find } from "player/dom.js";
import { say } from "player/language.js";
import { lastRound } from "player/rounds.js";
import { frameLabel } from "player/steps.js";

/** @import { Addresses } from "player/address.js" */
/** @import { Loop, Rounds } from "player/rounds.js" */
/** @import { Frame } from "player/timeline.js" */

/** @typedef {"step" | "round"} Unit */

export class GoTo {
  /**
   * @param {Frame[]} frames
   * @param {Addresses} addresses
   * @param {Rounds} rounds
   * @param {(index: number) => void} go
   */
  constructor(frames, addresses, rounds, go) {
    this.frames = frames;
    this.addresses = addresses;
    this.rounds = rounds;
    this.go = go;
    this.index = 0;
    this.dialog = find("goto", HTMLDialogElement);
    this.problem = find("goto-problem", HTMLElement);
    this.fields = { step: find("goto-step", HTMLInputElement), round: find("goto-round", HTMLInputElement) };
    this.loopMenu = find("goto-loop", HTMLSelectElement);
    for (const name of loopNames(rounds.loops)) this.loopMenu.add(new Option(name));
    this.loopMenu.addEventListener("change", () => this.showRanges());
    find("goto-rounds", HTMLElement).hidden = rounds.loops.length === 0;
    find("goto-loops", HTMLElement).hidden = rounds.loops.length < 2;
    find("jump", HTMLButtonElement).addEventListener("click", () => this.open("step"));
    // These are no forms, since a sandboxed frame may not submit one.
    for (const unit of /** @type {Unit[]} */ (["step", "round"])) {
      find(`goto-${unit}-go`, HTMLButtonElement).addEventListener("click", () => this.submit(unit));
      this.fields[unit].addEventListener("keydown", (event) => {
        if (event.key !== "Enter") return;
        event.preventDefault();
        this.submit(unit);
      });
    }
  }

  /** @param {number} index */
  show(index) {
    this.index = index;
    const round = this.rounds.byFrame[index];
    const step = say("stepOf", { step: this.addresses.of(index), last: this.addresses.lastStep });
    find("position", HTMLElement).textContent = step;
    find("round", HTMLElement).textContent =
      round === undefined ? "" : say("roundOf", { round: round.number, last: lastRound(round.loop) });
    find("scrubber", HTMLElement).setAttribute("aria-valuetext", `${step}: ${frameLabel(this.frames[index].event)[1]}`);
  }

  /** @param {Unit} unit The field to start in. */
  open(unit) {
    const { loops } = this.rounds;
    const here = loops.filter(({ scene }) => scene === this.frames[this.index].scene);
    const nearest = here.findLast(({ rounds }) => rounds[0].first <= this.index) ?? here[0];
    this.loopMenu.selectedIndex = Math.max(0, loops.indexOf(nearest));
    for (const field of Object.values(this.fields)) field.value = "";
    this.showRanges();
    this.dialog.showModal();
    this.fields[loops.length === 0 ? "step" : unit].focus({ preventScroll: true });
  }

  showRanges() {
    const { firstStep, lastStep } = this.addresses;
    const loop = this.rounds.loops.at(this.loopMenu.selectedIndex);
    this.fields.step.placeholder = range(Math.min(firstStep, lastStep), lastStep);
    if (loop !== undefined) this.fields.round.placeholder = range(loop.rounds[0].number, lastRound(loop));
    this.complain(undefined, "");
  }

  /** @param {Unit} unit */
  submit(unit) {
    const field = this.fields[unit];
    const text = field.value.normalize("NFKC").replace(/[\s,#]/g, "");
    const found = unit === "step" ? this.addresses.find(text) : this.findRound(text);
    if (typeof found === "number") {
      this.dialog.close();
      this.go(found);
    } else {
      this.complain(field, found ?? say(unit === "step" ? "noSuchStep" : "noSuchRound", { range: field.placeholder }));
      field.focus({ preventScroll: true });
      field.select();
    }
  }

  /**
   * @param {string} text
   * @returns {number | string | undefined} The round's first frame, or why a round that was run has none.
   */
  findRound(text) {
    if (!/^\d+$/.test(text)) return undefined;
    const { rounds } = this.rounds.loops[this.loopMenu.selectedIndex];
    const next = rounds.findIndex(({ number }) => number >= Number(text));
    if (rounds[next]?.number === Number(text)) return rounds[next].first;
    if (next <= 0) return undefined;
    return say("emptyRound", { round: text, before: rounds[next - 1].number, after: rounds[next].number });
  }

  /**
   * @param {HTMLInputElement | undefined} culprit
   * @param {string} text
   */
  complain(culprit, text) {
    this.problem.textContent = text;
    for (const field of Object.values(this.fields)) field.setAttribute("aria-invalid", String(field === culprit));
  }
}

/**
 * @param {number} first
 * @param {number} last
 * @returns {string}
 */
function range(first, last) {
  return first === last ? String(first) : say("range", { first, last });
}

/**
 * @param {Loop[]} loops
 * @returns {string[]} Such as "Case 2, loop 1 (turn)".
 */
function loopNames(loops) {
  let place = 0;
  return loops.map(({ scene, variable }, index) => {
    place = loops[index - 1]?.scene === scene ? place + 1 : 1;
    const { start } = scene.board;
    const sceneName = start.case === undefined && start.part === undefined ? undefined : frameLabel(start)[1];
    if (sceneName !== undefined && place === 1 && loops[index + 1]?.scene !== scene) return sceneName;
    const name =
      sceneName === undefined
        ? say("loop", { number: place })
        : say("loopOfScene", { scene: sceneName, number: place });
    return variable === undefined ? name : `${name} (${variable})`;
  });
}
