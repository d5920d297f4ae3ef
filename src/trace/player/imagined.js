// Lays a plan or a what-if out as frames: its moves, and then what is worked out from the board that they leave.

import { allNotes } from "player/events.js";
import { say } from "player/language.js";

/** @import { Finding, Move, Note, PlanNote, WhatIfNote } from "player/events.js" */

/**
 * @typedef {object} Placing
 * @property {"move"} event
 * @property {PlanNote | WhatIfNote} whole
 * @property {Finding | undefined} cause The choice that picked the what-if out.
 * @property {string} title Its name in the list of steps.
 * @property {string} progress Where it stands in the whole.
 */

/** @typedef {Move & Placing} Imagined */

/**
 * @param {PlanNote | WhatIfNote} whole
 * @param {Note | undefined} previous The note before it.
 * @returns {Imagined[]}
 */
export function imaginedFrames(whole, previous) {
  const isPlan = whole.note === "plan";
  const [name, noun] = isPlan ? [whole.name, say("plan")] : [say("whatIf"), say("whatIf")];
  const cause = !isPlan && previous?.note === "aggregate" && holds(previous, whole) ? previous : undefined;
  /** @type {Pick<Placing, "event" | "whole" | "cause">} */
  const shared = { event: "move", whole, cause };
  const frames = whole.moves.flatMap((move, index) => {
    const title = `${name} ${index + 1}`;
    const place = say("moveIn", { number: index + 1, count: whole.moves.length, whole: noun });
    const made = { ...move, ...shared, title, progress: place };
    const search = allNotes(move.notes).findLast((note) => "reached" in note);
    if (search === undefined) return [made];
    // A search makes sense only on the board that it ran on, which the move may then change past recognition.
    const looking = {
      ...made,
      changes: {},
      title: `${title}: ${search.name}`,
      progress: say("beforeMove", { move: place }),
    };
    return [looking, { ...made, notes: [] }];
  });
  if (whole.notes === undefined) return frames;
  const { type, name: code, lines, arguments: bindings, notes } = whole;
  const ending = { type, name: code, lines, arguments: bindings, notes, changes: {} };
  return [
    ...frames,
    { ...ending, ...shared, title: say("resultTitle", { name }), progress: say("resultOf", { whole: noun }) },
  ];
}

/**
 * An aggregate's example follows its note. One that the example's what-if merely comes after has chosen nothing.
 * @param {Finding} aggregate
 * @param {WhatIfNote} whatIf
 * @returns {boolean}
 */
function holds({ text }, { arguments: bindings = [] }) {
  return bindings.some(({ value }) => text.includes(value));
}
