// The globals and modules that Node gives a script. They are made anew for each run.

import type { Run } from "../../run";
import { SOURCE, type Scope } from "../compile";
import type { Callback, EventLoop } from "../event-loop";
import { createAssert, isDeepStrictEqual } from "./assert";
import { Buffer } from "./buffer";
import { createConsole } from "./console";
import { EventEmitter } from "./events";
import { Files } from "./files";
import { createFs } from "./fs";
import { format, inspect } from "./inspect";
import { fileURLToPath, path, WORKING } from "./path";
import { createProcess, type Process } from "./process";
import { createInterface } from "./readline";

/** Node's other modules. An editor often adds an import of one by itself, so only a use of one fails. */
const ABSENT_MODULES = `async_hooks child_process cluster constants crypto dgram diagnostics_channel dns domain http
  http2 https inspector net punycode querystring repl stream string_decoder sys test tls tty v8 vm worker_threads
  zlib`.split(/\s+/);

/** Of these, only the functions that solutions commonly use are here. */
const PARTIAL_MODULES = ["fs", "fs/promises", "os", "path", "readline", "url", "util"];

Object.assign(EventEmitter, { EventEmitter });

export function createEnvironment(run: Run, loop: EventLoop): { globals: object; scope: Scope; process: Process } {
  const files = new Files(run);
  const process = createProcess(run, files, loop);
  const console = createConsole(files);
  const fs = createFs(files, loop);
  const assert = createAssert();
  const filename = `${WORKING}/${SOURCE}`;
  const module = { exports: {}, filename };

  const modules: Record<string, object> = {
    assert,
    "assert/strict": assert,
    buffer: { Buffer },
    console,
    events: EventEmitter,
    fs,
    "fs/promises": fs.promises,
    module: { createRequire: () => require },
    os: { EOL: "\n", platform: () => "linux", type: () => "Linux" },
    path: { ...path },
    "path/posix": { ...path },
    perf_hooks: { performance },
    process,
    readline: { createInterface, promises: { createInterface } },
    "readline/promises": { createInterface },
    timers: loop.functions,
    "timers/promises": {
      setTimeout: (delay: unknown, value: unknown) =>
        new Promise((resolve) => loop.functions.setTimeout(resolve, delay, value)),
    },
    url: { URL, fileURLToPath, pathToFileURL: (name: string) => new URL(path.resolve(name), "file:///") },
    util: { format, inspect, isDeepStrictEqual, promisify },
  };

  function require(specifier: string): object {
    const name = specifier.replace(/^node:/, "");
    if (PARTIAL_MODULES.includes(name)) return completed(modules[name], name, run);
    if (Object.hasOwn(modules, name)) return modules[name];
    const fail = (): never => {
      run.noteMissing(`the module \`${specifier}\``);
      throw Object.assign(new Error(`Cannot find module '${specifier}'`), { code: "MODULE_NOT_FOUND" });
    };
    return ABSENT_MODULES.includes(name.split("/")[0]) ? failingOnUse(fail) : fail();
  }

  const load = (specifier: string): object => {
    const exported = require(specifier);
    // `await import(...)` looks for `then`.
    return Object.create(exported, { default: { value: exported }, then: { value: undefined } }) as object;
  };

  return {
    globals: { ...loop.functions, Buffer, console, global: globalThis, process },
    scope: {
      require: Object.assign(require, { main: module, resolve: path.resolve }),
      module,
      filename,
      dirname: WORKING,
      load,
      loadLater: (specifier) => Promise.resolve(specifier).then(load),
      meta: { url: `file://${filename}`, filename, dirname: WORKING, main: true },
    },
    process,
  };
}

/** Has a use of a function that the module lacks end with a note, since the solution may not be to blame. */
function completed(module: object, name: string, run: Run): object {
  const get = (_: object, key: string | symbol): unknown => {
    // Promises and transpiled imports look for these, and must not find them.
    if (key in module || typeof key === "symbol" || ["then", "default", "__esModule"].includes(key)) {
      return Reflect.get(module, key);
    }
    return failingOnUse(() => {
      run.noteMissing(`\`${name}.${key}\``);
      throw new TypeError(`${name}.${key} is not a function`);
    });
  };
  return new Proxy(module, { get });
}

/** Stands for a module and for all that is in it. */
function failingOnUse(fail: () => never): object {
  const standIn: object = new Proxy(Object.bind(null), { get: () => standIn, apply: fail, construct: fail });
  return standIn;
}

function promisify(action: Callback): Callback {
  return (...args) =>
    new Promise((resolve, reject) => {
      action(...args, (error: Error | null, result: unknown) => {
        if (error) reject(error);
        else resolve(result);
      });
    });
}
