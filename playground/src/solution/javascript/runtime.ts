// Runs JavaScript that was written for Node, on the browser's own engine. `node/` stands in for Node's modules.

import { encode } from "../bytes";
import type { Run } from "../run";
import { isStackOverflow } from "../stack";
import type { Runtime } from "../worker";
import { compile, type Program } from "./compile";
import { EventLoop } from "./event-loop";
import { SavedGlobals } from "./globals";
import { Buffer } from "./node/buffer";
import { createEnvironment } from "./node/environment";
import { EventEmitter } from "./node/events";
import { traceback } from "./traceback";

/** What V8 says when one string, array or collection cannot grow. */
const OUT_OF_MEMORY = /^(Invalid string length|Array buffer allocation failed|(Map|Set) maximum size exceeded)/;

// A solution may replace the global.
const NativePromise = Promise;

export class JavaScript implements Runtime {
  private source = "";
  private program: Program | undefined;
  private globals: SavedGlobals | undefined;
  private run: Run | undefined;

  constructor() {
    addEventListener("error", (event) => {
      if (!this.run) return;
      event.preventDefault();
      this.crash(event.error);
    });
    addEventListener("unhandledrejection", (event) => {
      event.preventDefault();
      if (event.reason instanceof Marker) event.reason.arrive();
      else this.crash(event.reason);
    });
  }

  build(source: string): void {
    this.source = source;
    this.program = compile(source);
  }

  async execute(run: Run): Promise<boolean> {
    this.globals ??= new SavedGlobals([Buffer, EventEmitter]);
    this.run = run;
    const loop = new EventLoop();
    const { globals, scope, process } = createEnvironment(run, loop);
    Object.assign(globalThis, globals);
    let task: (() => unknown) | undefined = this.program?.bind(undefined, scope);
    while (!run.isOver()) {
      try {
        if (task) task();
        else process.exit();
      } catch (thrown) {
        this.crash(thrown);
      }
      await promisesSettled();
      task = loop.next();
    }
    this.run = undefined;
    return this.globals.restore();
  }

  private crash(thrown: unknown): void {
    const { run } = this;
    if (!run || run.isOver()) return;
    if (isStackOverflow(thrown)) run.noteSmallStack();
    run.write("errors", encode(traceback(thrown, this.source)));
    if (thrown instanceof RangeError && OUT_OF_MEMORY.test(thrown.message)) run.end("outOfMemory");
    else run.end("exited", 1);
  }
}

class Marker extends Error {
  constructor(readonly arrive: () => void) {
    super();
  }
}

/**
 * Waits until the solution's promises have gone as far as they can, and any rejection that it did not handle has
 * been heard of. The browser reports those in order, so the wait ends with the report of one that is made here.
 */
async function promisesSettled(): Promise<void> {
  // A rejection among the microtasks comes after the first marker.
  for (let round = 0; round < 2; round++) {
    await new NativePromise<void>((resolve) => void NativePromise.reject(new Marker(resolve)));
  }
}
