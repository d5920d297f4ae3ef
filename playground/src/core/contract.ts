// What the page asks of the Rust core, and what it hears back. `src/playground/` is the other side.

import type { Finished, RunRequest } from "../solution/contract";

/** A puzzle of the library, as one judge sets it. */
export interface Entry {
  /** What opens it, here and on the command line. */
  id: string;
  name: string;
  title: string;
  koreanTitle: string | null;
  isLessSure: boolean;
}

export interface Example {
  name: string;
  input: string;
}

export interface Opened {
  entry: Entry;
  rules: string;
  examples: Example[];
}

/** The rules, and how they are run. */
export interface Job {
  name: string;
  rules: string;
  multi: boolean;
  seconds: number;
}

export interface Problem {
  isError: boolean;
  text: string;
}

/** If there is no value, some problem is an error. */
export interface Outcome<Value> {
  value: Value | null;
  problems: Problem[];
}

export type Size = "small" | "mid" | "max";

export type Stage =
  | { stage: "searching"; input: number; done: number }
  | { stage: "shrinking"; bytes: number }
  | { stage: "diagnosing" | "confirming" | "watching" };

export type Report = {
  /** How many inputs the solution answered rightly. */
  passed: number;
  isInterrupted: boolean;
  multi: boolean;
  notes: string[];
} & (
  | { ending: "noDifference"; coverage: string }
  | { ending: "counterexample"; input: string; verdict: string }
  | { ending: "tooSlow" | "unanswered"; input: string }
);

// These are the Language Server Protocol's, as far as the editor reads them.

export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Markup {
  value: string;
}

export interface Diagnostic {
  range: Range;
  severity: number;
  message: string;
}

export interface Completion {
  label: string;
  kind: number;
  detail?: string;
  documentation?: Markup;
}

/** The parameters and the result of each request. A replay is a trace, packed as the player takes it. */
export interface Methods {
  search: [{ query: string }, Entry[]];
  open: [{ id: string }, Opened | null];
  answer: [{ job: Job; input: string }, Outcome<string>];
  replay: [{ job: Job; input: string }, Outcome<string>];
  draw: [{ job: Job; seed: number; size: Size }, Outcome<string>];
  stress: [{ job: Job; seed: number; solution: { name: string; text: string } }, Outcome<Report>];
  diagnostics: [{ rules: string }, Diagnostic[]];
  hover: [{ rules: string; position: Position }, { contents: Markup; range: Range } | null];
  completions: [{ rules: string; position: Position }, Completion[]];
  formatting: [{ rules: string }, { newText: string }[] | null];
}

/** A request is the name of one method, with its parameters. */
export type ToCore = { request: Record<string, unknown> } | { reply: Finished | Omit<Opened, "entry"> };

/** After a `panic` the core is of no more use. */
export type FromCore = { done: unknown } | { progress: Stage } | { run: RunRequest } | { panic: string };

/** Asks for the rules and the examples of the library's puzzle of this name. The worker itself replies. */
export interface Load {
  load: string;
}
