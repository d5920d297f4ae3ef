// The record of one run, inside the worker: what it reads and prints, its limits, and how it ends.

import { Capture, decode, encode } from "./bytes";
import type { Finished, RunRequest } from "./contract";
import { isOutput } from "./names";

const KEPT_ERRORS = 64 << 10;
/** The page hears of each of the first writes, and after those at intervals. */
const REPORTED_WRITES = 4;
const REPORT_INTERVAL_MS = 100;

const AT_HOME = "Run `rulesim stress` on your own machine";
const now = Date.now;

export class Run {
  readonly input: Uint8Array;
  /** The report of `watch.py`. */
  variables = "";
  /** Gives the name and the contents of each file that the solution has written. */
  writtenFiles: () => [string, Uint8Array][] = () => [];

  private readonly start = now();
  private readonly deadline: number;
  private readonly output: Capture;
  private readonly errors: Capture;
  private readonly notes = new Set<string>();
  private readonly filesRead = new Set<string>();
  private hasReadStdin = false;
  private ended: Pick<Finished, "ending" | "code" | "seconds"> | undefined;
  private writes = 0;
  private lastReport = this.start;

  constructor(
    readonly request: RunRequest,
    /** The solution's command-line arguments. */
    readonly args: string[],
    private readonly onProgress: (finished: Finished) => void,
  ) {
    this.input = encode(request.input);
    this.deadline = this.start + request.seconds * 1000;
    this.output = new Capture(request.outputLimit + 1);
    this.errors = request.errors === "discard" ? new Capture(0) : new Capture(KEPT_ERRORS, request.errors);
  }

  /** Whether the run has ended. Asking ends it if its time has passed. */
  isOver(): boolean {
    if (now() > this.deadline) this.end("timedOut");
    return this.ended !== undefined;
  }

  /** Only the first ending counts, and nothing that is printed after it. */
  end(ending: Finished["ending"], code = 0): void {
    const time = now();
    const seconds = (time - this.start) / 1000;
    this.ended ??= time > this.deadline ? { ending: "timedOut", code: 0, seconds } : { ending, code, seconds };
  }

  write(stream: "output" | "errors", bytes: Uint8Array): void {
    if (this.isOver()) return;
    this[stream].append(bytes);
    if (this.output.size > this.request.outputLimit) this.end("tooMuchOutput");
    else if (++this.writes <= REPORTED_WRITES || now() - this.lastReport > REPORT_INTERVAL_MS) this.report();
  }

  readStdin(): void {
    if (this.hasReadStdin) return;
    this.hasReadStdin = true;
    this.report();
  }

  /** Records that the input was read under this name. */
  readFile(name: string): void {
    if (this.filesRead.has(name)) return;
    this.filesRead.add(name);
    this.report();
  }

  noteMissing(what: string): void {
    this.notes.add(`the solution needs ${what}, which the playground does not have. ${AT_HOME} to test it.`);
  }

  noteSmallStack(): void {
    this.notes.add(
      "the solution filled the browser's stack, which is much smaller than a judge's. Unless its recursion is " +
        `endless, the browser is to blame. ${AT_HOME} to tell.`,
    );
  }

  /** Tells the page what to answer if it hears no more. */
  report(): void {
    this.onProgress(this.result());
    this.lastReport = now();
  }

  result(): Finished {
    const finished: Finished = {
      ...(this.ended ?? { ending: "timedOut", code: 0, seconds: this.request.seconds }),
      output: decode(this.output.contents()),
      errors: decode(this.errors.contents()),
      readStdin: this.hasReadStdin,
      readInput: this.hasReadStdin || this.filesRead.size > 0,
      variables: this.variables,
      notes: [...this.notes],
    };
    if (this.args.length > 0) {
      finished.notes.push("the solution takes its input's file name as an argument, so it was given one.");
    } else if (!this.hasReadStdin) {
      for (const name of this.filesRead) {
        finished.notes.push(`the solution opens \`${name}\`, so it got each input there. A judge has no such file.`);
      }
    }
    if (this.ended && finished.output.trim() === "") this.takeOutputFromFile(finished);
    return finished;
  }

  private takeOutputFromFile(finished: Finished): void {
    const file = this.writtenFiles().find(([name, bytes]) => isOutput(name) && bytes.length > 0);
    if (!file) return;
    const [name, bytes] = file;
    finished.notes.push(
      `the solution writes to \`${name}\`, so that was taken as its output. A judge reads no such file.`,
    );
    finished.output = decode(bytes.subarray(0, this.request.outputLimit + 1));
    if (bytes.length > this.request.outputLimit) finished.ending = "tooMuchOutput";
  }
}
