import type { Callback } from "../event-loop";

/** Node's `EventEmitter`. */
export class EventEmitter {
  #listeners: { event: string; callback: Callback; isOnce: boolean }[] = [];

  static once(this: unknown, emitter: EventEmitter, event: string): Promise<unknown[]> {
    return new Promise((resolve) => {
      emitter.once(event, (...args) => {
        resolve(args);
      });
    });
  }

  on(event: string, callback: Callback, isOnce = false): this {
    this.#listeners.push({ event, callback, isOnce });
    return this;
  }

  addListener(event: string, callback: Callback): this {
    return this.on(event, callback);
  }

  once(event: string, callback: Callback): this {
    return this.on(event, callback, true);
  }

  off(event: string, callback: Callback): this {
    this.#listeners = this.#listeners.filter((it) => it.event !== event || it.callback !== callback);
    return this;
  }

  removeListener(event: string, callback: Callback): this {
    return this.off(event, callback);
  }

  removeAllListeners(event?: string): this {
    this.#listeners = this.#listeners.filter((it) => event !== undefined && it.event !== event);
    return this;
  }

  setMaxListeners(): this {
    return this;
  }

  emit(event: string, ...args: unknown[]): boolean {
    const listeners = this.#listeners.filter((it) => it.event === event);
    for (const { callback, isOnce } of listeners) {
      if (isOnce) this.off(event, callback);
      callback.apply(this, args);
    }
    return listeners.length > 0;
  }
}

/** Gives the value of each `item` event from now until the `end` event, for `for await`. */
export function iterate(emitter: EventEmitter, item: string, end: string): AsyncGenerator {
  const items: unknown[] = [];
  const state = { hasEnded: false, wake: (): void => undefined };
  emitter.on(item, (value) => {
    items.push(value);
    state.wake();
  });
  emitter.on(end, () => {
    state.hasEnded = true;
    state.wake();
  });
  return (async function* () {
    while (items.length > 0 || !state.hasEnded) {
      if (items.length > 0) yield* items.splice(0);
      else await new Promise<void>((resolve) => (state.wake = resolve));
    }
  })();
}
