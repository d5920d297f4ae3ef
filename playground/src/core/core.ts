// The page's end of a worker that runs the Rust core.

import type { Finished, RunRequest } from "../solution/contract";
import type { FromCore, Methods, Stage, ToCore } from "./contract";

export interface CallOptions {
  /** Aborting it ends the worker, and the call rejects with its reason. */
  signal?: AbortSignal;
  onProgress?: (stage: Stage) => void;
  /** Runs the solution, for a stress test. */
  run?: (request: RunRequest) => Promise<Finished>;
}

/** It is compiled once, for all workers. */
const compiled = WebAssembly.compileStreaming(fetch("rulesim.wasm"));

/** Answers one call at a time, in order. Its worker is started when it is needed, and again after any failure. */
export class Core {
  private worker: Worker | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  call<Method extends keyof Methods>(
    method: Method,
    params: Methods[Method][0],
    options: CallOptions = {},
  ): Promise<Methods[Method][1]> {
    const result = this.queue.then(() => this.exchange({ request: { [method]: params } }, options));
    this.queue = result.catch(() => undefined);
    return result as Promise<Methods[Method][1]>;
  }

  close(): void {
    this.worker?.terminate();
    this.worker = undefined;
  }

  private async exchange(request: ToCore, { signal, onProgress, run }: CallOptions): Promise<unknown> {
    const module = await compiled;
    signal?.throwIfAborted();
    const worker = (this.worker ??= startWorker(module));
    const listening = new AbortController();
    try {
      return await new Promise((resolve, reject) => {
        const onMessage = ({ data }: MessageEvent<FromCore>): void => {
          if ("done" in data) resolve(data.done);
          else if ("panic" in data) reject(new Error(data.panic));
          else if ("progress" in data) onProgress?.(data.progress);
          else run?.(data.run).then((reply) => worker.postMessage({ reply } satisfies ToCore), reject);
        };
        const options = { signal: listening.signal };
        worker.addEventListener("message", onMessage, options);
        worker.addEventListener("error", () => reject(new Error("cannot start core-worker.js")), options);
        signal?.addEventListener("abort", () => reject(signal.reason as Error), options);
        worker.postMessage(request);
      });
    } catch (error) {
      this.close();
      throw error;
    } finally {
      listening.abort();
    }
  }
}

function startWorker(module: WebAssembly.Module): Worker {
  const worker = new Worker("core-worker.js", { type: "module" });
  worker.postMessage({ module });
  return worker;
}
