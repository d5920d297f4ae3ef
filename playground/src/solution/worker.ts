// The worker's end of `solution.ts`, for any language.

import type { RunRequest } from "./contract";
import { BuildError, type Command, type Reply } from "./messages";
import { INPUT_FILE } from "./names";
import { Run } from "./run";

export interface Runtime {
  /** Throws a `BuildError` for a syntax error. */
  build(source: string): void;
  /** Runs what was last built until the run has ended. Gives whether the next run would start clean. */
  execute(run: Run): boolean | Promise<boolean>;
}

/** The functions and attributes of a worker that Node has too, and that reach nothing outside it. */
const KEPT_GLOBALS = new Set(
  "atob btoa clearInterval clearTimeout crypto performance queueMicrotask setInterval setTimeout structuredClone".split(
    " ",
  ),
);
/** The classes that reach the network or other tabs. */
const REMOVED_CLASSES = `BroadcastChannel EventSource FontFace Notification SharedWorker WebSocket WebSocketStream
  WebTransport Worker XMLHttpRequest`.split(/\s+/);

const post: (reply: Reply) => void = postMessage.bind(globalThis);

/** Answers the page's commands, once the runtime has loaded. */
export function serve(load: () => Runtime | Promise<Runtime>): void {
  const loading = (async () => {
    const runtime = await load();
    removeWebGlobals();
    return new Session(runtime);
  })();
  addEventListener("message", ({ data }: MessageEvent<Command>) => {
    loading
      .then((session) => (data.kind === "build" ? session.build(data.source) : session.run(data.request)))
      .then(post, (error: unknown) => {
        if (error instanceof BuildError) post({ kind: "buildError", message: error.message, line: error.line });
        else post({ kind: "broken", message: error instanceof Error ? error.message : String(error) });
      });
  });
}

/**
 * Keeps a solution from the network and the site's storage, and frees names such as `location` for its variables.
 * This guards against accidents, and is no sandbox.
 */
function removeWebGlobals(): void {
  let scope: object = globalThis;
  for (; scope !== Object.prototype; scope = Reflect.getPrototypeOf(scope) ?? Object.prototype) {
    // The web's functions and attributes are enumerable, and the language's own globals are not.
    for (const name of [...Object.keys(scope), ...REMOVED_CLASSES]) {
      if (!KEPT_GLOBALS.has(name)) Reflect.deleteProperty(scope, name);
    }
  }
}

class Session {
  /** Whether the solution is given its input's file name as an argument. */
  private argument: "no" | "untried" | "yes" = "no";

  constructor(private readonly runtime: Runtime) {}

  build(source: string): Reply {
    this.runtime.build(source.replace(/^\uFEFF/, ""));
    this.argument = /\b(argv|argparse)\b/.test(source) ? "untried" : "no";
    return { kind: "built" };
  }

  async run(request: RunRequest): Promise<Reply> {
    const first = await this.execute(request, this.argument === "yes");
    if (this.argument !== "untried" || first.finished.readInput || !first.isReusable) return first;
    const second = await this.execute({ ...request, seconds: request.seconds - first.finished.seconds }, true);
    this.argument = second.finished.readInput ? "yes" : "no";
    return second.finished.readInput ? second : { ...first, isReusable: second.isReusable };
  }

  private async execute(request: RunRequest, hasArgument: boolean): Promise<Extract<Reply, { kind: "finished" }>> {
    const run = new Run(request, hasArgument ? [INPUT_FILE] : [], (finished) => {
      post({ kind: "progress", finished });
    });
    const isReusable = await this.runtime.execute(run);
    return { kind: "finished", finished: run.result(), isReusable };
  }
}
