// Groups frames into rounds: the passes of the outermost loops of `run`.

/** @import { Action, Binding } from "player/events.js" */
/** @import { Frame, Scene } from "player/timeline.js" */

/** @typedef {{scene: Scene, variable: string | undefined, rounds: Round[]}} Loop */

/**
 * @typedef {object} Round
 * @property {number} number From 1 in each loop. A round that shows nothing leaves a gap.
 * @property {number} first The index of its first frame.
 * @property {Loop} loop
 * @property {Binding | undefined} binding The loop's variable in this round.
 */

/** These speak of what came before them. Any other frame, such as a plan's move, leads up to the next action. */
const SEQUELS = new Set(["undo", "cycle", "cut", "error"]);

export class Rounds {
  /** @param {Frame[]} frames */
  constructor(frames) {
    /** @type {Loop[]} */
    this.loops = [];
    /** @type {(Round | undefined)[]} The round of each frame. */
    this.byFrame = [];
    frames.forEach(({ event, scene }, index) => {
      let round;
      if (event.event === "step" || event.event === "failure") round = this.admit(event, scene);
      else if (SEQUELS.has(event.event)) round = this.byFrame.at(-1);
      else if (event.event !== "start" && event.event !== "setup") return;
      while (this.byFrame.length <= index) this.byFrame.push(round);
    });
  }

  /**
   * @param {Action} action
   * @param {Scene} scene
   * @returns {Round | undefined} The round that it goes on with, or begins.
   */
  admit({ round: number, loops: [binding] = [] }, scene) {
    if (number === undefined) return undefined;
    const latest = this.loops.at(-1)?.rounds.at(-1);
    const alike = latest !== undefined && latest.loop.scene === scene && latest.loop.variable === binding?.name;
    if (alike && number === latest.number && this.byFrame.at(-1) === latest) return latest;
    const loop = alike && number > latest.number ? latest.loop : { scene, variable: binding?.name, rounds: [] };
    if (loop.rounds.length === 0) this.loops.push(loop);
    const round = { number, first: this.byFrame.length, loop, binding };
    loop.rounds.push(round);
    return round;
  }

  /**
   * @param {number} index
   * @param {1 | -1} way
   * @returns {number | undefined} The nearest frame that way which begins a round.
   */
  nextStart(index, way) {
    for (let other = index + way; other >= 0 && other < this.byFrame.length; other += way) {
      if (this.byFrame[other]?.first === other) return other;
    }
    return undefined;
  }
}

/**
 * @param {Loop} loop
 * @returns {number}
 */
export function lastRound({ rounds }) {
  return rounds[rounds.length - 1].number;
}
