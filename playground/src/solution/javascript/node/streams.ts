// Standard input and output, and files, as Node's streams.

import type { Callback, EventLoop } from "../event-loop";
import { asRequested, toBytes, type Buffer, type Encoding } from "./buffer";
import { EventEmitter, iterate } from "./events";

/** Gives all its bytes as one chunk, once something listens. */
export class Readable extends EventEmitter {
  readonly #loop: EventLoop;
  readonly #take: () => Uint8Array;
  #encoding: Encoding;
  #unread: Uint8Array | undefined;
  #hasStarted = false;

  constructor(loop: EventLoop, take: () => Uint8Array, encoding?: Encoding) {
    super();
    this.#loop = loop;
    this.#take = take;
    this.#encoding = encoding;
  }

  override on(event: string, callback: Callback, isOnce?: boolean): this {
    if (event === "data" || event === "readable") this.resume();
    return super.on(event, callback, isOnce);
  }

  setEncoding(encoding: string): this {
    this.#encoding = encoding;
    return this;
  }

  resume(): this {
    if (this.#hasStarted) return this;
    this.#hasStarted = true;
    this.#loop.defer(() => {
      this.#unread = this.#take();
      if (!this.emit("readable")) this.read();
      this.#loop.defer(() => {
        this.emit("end");
        this.emit("close");
      });
    });
    return this;
  }

  read(): string | Buffer | null {
    if (!this.#unread?.length) return null;
    const chunk = asRequested(this.#unread, this.#encoding);
    this.#unread = undefined;
    this.emit("data", chunk);
    return chunk;
  }

  pause(): this {
    return this;
  }

  destroy(): this {
    return this.removeAllListeners("data").removeAllListeners("end");
  }

  close(): this {
    return this.destroy();
  }

  [Symbol.asyncIterator](): AsyncGenerator {
    return iterate(this, "data", "end");
  }
}

export class Writable extends EventEmitter {
  readonly #loop: EventLoop;
  readonly #put: (bytes: Uint8Array) => void;

  constructor(loop: EventLoop, put: (bytes: Uint8Array) => void) {
    super();
    this.#loop = loop;
    this.#put = put;
  }

  write(data: unknown, ...rest: unknown[]): boolean {
    this.#put(toBytes(data));
    const callback = rest.at(-1);
    if (typeof callback === "function") this.#loop.defer(callback as Callback);
    return true;
  }

  end(data?: unknown): this {
    if (typeof data === "function") this.#loop.defer(data as Callback);
    else if (data !== undefined) this.write(data);
    this.#loop.defer(() => this.emit("finish"));
    return this;
  }
}
