// Node's `process`.

import type { Run } from "../../run";
import { SOURCE } from "../compile";
import type { Callback, EventLoop } from "../event-loop";
import { EventEmitter } from "./events";
import type { Files } from "./files";
import { WORKING } from "./path";
import { Readable, Writable } from "./streams";

export interface Process {
  exitCode: unknown;
  exit: (code?: unknown) => never;
}

export function createProcess(run: Run, files: Files, loop: EventLoop): Process {
  const writable = (fd: number) => Object.assign(new Writable(loop, files.write.bind(files, fd)), { fd });
  const stdin = Object.assign(new Readable(loop, () => files.read(0)), { fd: 0 });
  const nanoseconds = (): number => Math.round(performance.now() * 1e6);
  const hrtime = ([seconds, rest] = [0, 0]): number[] => {
    const time = nanoseconds() - seconds * 1e9 - rest;
    return [Math.floor(time / 1e9), time % 1e9];
  };
  let isExiting = false;
  const exit = (code: unknown = process.exitCode): never => {
    process.exitCode = code;
    if (!isExiting) {
      isExiting = true;
      emitter.emit("exit", code ?? 0);
    }
    run.end("exited", Number(process.exitCode) & 0xff);
    return files.stop();
  };
  const emitter = new EventEmitter();
  const process: Process = Object.assign(emitter, {
    platform: "linux",
    argv: ["/usr/bin/node", `${WORKING}/${SOURCE}`, ...run.args],
    execArgv: [],
    env: {},
    stdin,
    openStdin: () => stdin.resume(),
    stdout: writable(1),
    stderr: writable(2),
    exitCode: undefined,
    exit,
    cwd: () => WORKING,
    nextTick: (callback: Callback, ...args: unknown[]) => void Promise.resolve().then(() => callback(...args)),
    hrtime: Object.assign(hrtime, { bigint: () => BigInt(nanoseconds()) }),
    uptime: () => performance.now() / 1000,
    // A browser does not tell.
    memoryUsage: () => ({ rss: 0, heapTotal: 0, heapUsed: 0, external: 0 }),
  });
  return process;
}
