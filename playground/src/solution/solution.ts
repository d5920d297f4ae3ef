// Runs a pasted solution in a worker. This is the only file of this folder that the page calls.
//
// `worker.ts` is the other end, and `run.ts` keeps the record of one run in either language.

import type { Finished, Language, RunRequest } from "./contract";
import { BuildError, emptyResult, type Command, type Reply } from "./messages";

export { BuildError };

/** How long after its time limit a worker may take to end a run itself. Only Python can do so in a loop. */
const GRACE_SECONDS: Record<Language, number> = { python: 1, javascript: 0.05 };

/** Python takes seconds to load, so a worker that was idle when its search ended is kept for the next. */
let sparePython: Worker | undefined;

export class Solution {
  /** It has built the source. There is none after a run that has spoilt it. */
  private worker: Worker | undefined;
  private isBusy = false;
  /** A worker never gives memory back. */
  private hasFilledMemory = false;

  private constructor(
    private readonly language: Language,
    private readonly source: string,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener("abort", this.release.bind(this), { once: true });
  }

  /**
   * Rejects with a `BuildError` for a syntax error, with the signal's reason if that is aborted, and with another
   * error if the language cannot be loaded. Aborting the signal is also what frees the worker.
   */
  static async build(language: Language, source: string, signal: AbortSignal): Promise<Solution> {
    signal.throwIfAborted();
    const solution = new Solution(language, source, signal);
    await solution.startWorker();
    signal.throwIfAborted();
    return solution;
  }

  /** One run at a time. It rejects only if a worker fails or cannot be replaced. */
  async run(request: RunRequest): Promise<Finished> {
    if (!this.worker && !this.signal.aborted) await this.startWorker();
    const start = performance.now();
    let latest = emptyResult("timedOut");
    const seconds = request.seconds + GRACE_SECONDS[this.language];
    const reply = await this.ask({ kind: "run", request }, seconds, (finished) => (latest = finished));
    if (this.signal.aborted) return emptyResult("interrupted");
    if (reply?.kind !== "finished" || !reply.isReusable) this.terminate();
    if (reply?.kind === "finished") {
      this.hasFilledMemory ||= reply.finished.ending === "outOfMemory";
      return reply.finished;
    }
    if (reply?.kind === "broken") throw new Error(reply.message);
    // It may have ended, and then have caught the exception that was to stop it.
    return latest.ending === "timedOut" ? { ...latest, seconds: (performance.now() - start) / 1000 } : latest;
  }

  private async startWorker(): Promise<void> {
    if (this.language === "python") [this.worker, sparePython] = [sparePython, undefined];
    this.worker ??= new Worker(new URL(`${this.language}-worker.js`, document.baseURI), { type: "module" });
    const reply = await this.ask({ kind: "build", source: this.source });
    if (reply?.kind === "buildError") {
      this.release();
      throw new BuildError(reply.message, reply.line);
    }
    if (reply?.kind === "broken") {
      this.terminate();
      throw new Error(reply.message);
    }
  }

  /** There is no reply if the time passes or the signal is aborted. */
  private async ask(
    command: Command,
    seconds?: number,
    onProgress?: (finished: Finished) => void,
  ): Promise<Reply | undefined> {
    const { worker, signal } = this;
    if (!worker) return undefined;
    const listening = new AbortController();
    const options = { signal: listening.signal };
    let timer: number | undefined;
    this.isBusy = true;
    const reply = await new Promise<Reply | undefined>((resolve) => {
      const giveUp = (): void => {
        resolve(undefined);
      };
      const onMessage = ({ data }: MessageEvent<Reply>): void => {
        if (data.kind === "progress") onProgress?.(data.finished);
        else resolve(data);
      };
      const onError = (event: Event): void => {
        const message = event instanceof ErrorEvent ? event.message : `cannot load ${this.language}-worker.js`;
        resolve({ kind: "broken", message });
      };
      worker.addEventListener("message", onMessage, options);
      worker.addEventListener("error", onError, options);
      signal.addEventListener("abort", giveUp, options);
      if (seconds !== undefined) timer = window.setTimeout(giveUp, seconds * 1000);
      worker.postMessage(command);
    });
    this.isBusy = false;
    clearTimeout(timer);
    listening.abort();
    return reply;
  }

  private release(): void {
    if (this.language === "python" && !this.isBusy && !this.hasFilledMemory && !sparePython) {
      [sparePython, this.worker] = [this.worker, undefined];
    }
    this.terminate();
  }

  private terminate(): void {
    this.worker?.terminate();
    this.worker = undefined;
  }
}
