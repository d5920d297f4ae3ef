// The timers and callbacks of one run. Its clock jumps to the next timer, so a run never sleeps.

export type Callback = (...args: unknown[]) => unknown;

/** What `setTimeout` gives. */
export class Timer {
  isReferenced = true;

  constructor(
    readonly callback: () => unknown,
    public due: number,
    readonly period?: number,
  ) {}

  ref(): this {
    this.isReferenced = true;
    return this;
  }

  unref(): this {
    this.isReferenced = false;
    return this;
  }
}

export class EventLoop {
  private time = 0;
  /** In the order in which they are due. */
  private timers: Timer[] = [];

  /** The functions that Node has as globals, and in its module `timers`. */
  readonly functions = {
    setTimeout: (callback: Callback, delay?: unknown, ...args: unknown[]) =>
      this.add(new Timer(() => callback(...args), this.time + milliseconds(delay))),
    setInterval: (callback: Callback, delay?: unknown, ...args: unknown[]) =>
      this.add(new Timer(() => callback(...args), this.time + milliseconds(delay), milliseconds(delay))),
    setImmediate: (callback: Callback, ...args: unknown[]) => this.defer(() => callback(...args)),
    clearTimeout: this.clear.bind(this),
    clearInterval: this.clear.bind(this),
    clearImmediate: this.clear.bind(this),
  };

  /** Calls back once the current task and its promises are done. */
  defer(callback: () => unknown): Timer {
    return this.add(new Timer(callback, this.time));
  }

  /** Takes the next task. There is none once nothing keeps the process alive. */
  next(): (() => unknown) | undefined {
    const timer = this.timers.some((it) => it.isReferenced) ? this.timers.shift() : undefined;
    if (!timer) return undefined;
    this.time = timer.due;
    if (timer.period !== undefined) {
      timer.due += timer.period;
      this.add(timer);
    }
    return timer.callback;
  }

  private add(timer: Timer): Timer {
    this.timers.splice(this.timers.findLastIndex((it) => it.due <= timer.due) + 1, 0, timer);
    return timer;
  }

  private clear(timer: unknown): void {
    this.timers = this.timers.filter((it) => it !== timer);
  }
}

function milliseconds(delay: unknown): number {
  return Number(delay) >= 1 ? Number(delay) : 1;
}
