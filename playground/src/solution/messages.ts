// What passes between the page and a solution's worker.

import type { Finished, RunRequest } from "./contract";

export type Command = { kind: "build"; source: string } | { kind: "run"; request: RunRequest };

export type Reply =
  | { kind: "built" }
  | { kind: "buildError"; message: string; line: number | undefined }
  /** The worker itself has failed, and the solution is not to blame. */
  | { kind: "broken"; message: string }
  /** The result of the run if the page has to terminate the worker. */
  | { kind: "progress"; finished: Finished }
  | { kind: "finished"; finished: Finished; isReusable: boolean };

/** The source is not a program of its language. */
export class BuildError extends Error {
  override name = "BuildError";

  constructor(
    message: string,
    /** Counted from 1. */
    readonly line: number | undefined,
  ) {
    super(message);
  }
}

/** The result of a run that has done nothing. */
export function emptyResult(ending: Finished["ending"]): Finished {
  return {
    ending,
    code: 0,
    output: "",
    errors: "",
    seconds: 0,
    readStdin: false,
    readInput: false,
    variables: "",
    notes: [],
  };
}
