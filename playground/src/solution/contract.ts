// What the core asks of a solution, and what it hears back. `src/stress/solution/browser.rs` has the same types.

export type Language = "python" | "javascript";

export interface RunRequest {
  input: string;
  /** The run is ended after this long. */
  seconds: number;
  /** The run is ended once it has printed more than this many bytes on standard output. */
  outputLimit: number;
  /** Which 64 KiB of standard error are kept. */
  errors: "discard" | "start" | "end";
  /** How closely the variables are watched. Only Python's can be. */
  watch: "brief" | "full" | null;
}

export interface Finished {
  ending: "exited" | "timedOut" | "outOfMemory" | "tooMuchOutput" | "interrupted";
  /** The exit code, if it has exited. An uncaught error gives 1. */
  code: number;
  output: string;
  errors: string;
  seconds: number;
  readStdin: boolean;
  /** Whether it read the input by any means: standard input or a file. */
  readInput: boolean;
  /** The report of `watch.py`, or nothing. */
  variables: string;
  /** What the user should know of how it was run, each a sentence that starts in lower case. */
  notes: string[];
}
