// Node's `readline` and `readline/promises`, for input that is not a terminal.

import type { Callback } from "../event-loop";
import { EventEmitter, iterate } from "./events";
import { Readable, type Writable } from "./streams";

interface Options {
  input: Readable;
  output?: Writable;
  prompt?: string;
}

class Interface extends EventEmitter {
  readonly #output: Writable | undefined;
  #prompt: string;
  #onAnswer: Callback | undefined;
  #lines: AsyncGenerator | undefined;
  #isClosed = false;

  constructor({ input, output, prompt = "> " }: Options) {
    super();
    this.#output = output;
    this.#prompt = prompt;
    let unfinished = "";
    input.on("data", (chunk) => {
      if (this.#isClosed) return;
      const lines = String(chunk).split(/\r\n?|\n/);
      unfinished = lines.pop() ?? "";
      // As in Node, the lines of a chunk all come at once, even after `close`.
      for (const line of lines) this.#deliver(line);
    });
    input.on("end", () => {
      if (unfinished && !this.#isClosed) this.#deliver(unfinished);
      this.close();
    });
  }

  /** Without a callback it gives a promise. */
  question(query: string, callback?: unknown): Promise<unknown> | undefined {
    this.#output?.write(query);
    if (typeof callback !== "function") return new Promise((resolve) => (this.#onAnswer = resolve));
    this.#onAnswer = callback as Callback;
    return undefined;
  }

  setPrompt(prompt: string): void {
    this.#prompt = prompt;
  }

  prompt(): void {
    this.#output?.write(this.#prompt);
  }

  pause(): this {
    return this;
  }

  resume(): this {
    return this;
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.emit("close");
  }

  [Symbol.asyncIterator](): AsyncGenerator {
    return (this.#lines ??= iterate(this, "line", "close"));
  }

  #deliver(line: string): void {
    const onAnswer = this.#onAnswer;
    this.#onAnswer = undefined;
    if (onAnswer) onAnswer(line);
    else this.emit("line", line);
  }
}

export function createInterface(input: Readable | Options, output?: Writable): Interface {
  return new Interface(input instanceof Readable ? { input, output } : input);
}
