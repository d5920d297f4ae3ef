// Runs Python on Pyodide. Each run starts from a snapshot, and `launch.py` takes it from there.

import type * as Pyodide from "pyodide";

import compile from "../../../../src/stress/toolchain/support/compile.py";
import probes from "../../../../src/stress/toolchain/support/probes.py";
import watch from "../../../../src/stress/toolchain/support/watch.py";
import { encode } from "../bytes";
import { BuildError } from "../messages";
import type { Run } from "../run";
import { isStackOverflow } from "../stack";
import type { Runtime } from "../worker";
import type { Module } from "./emscripten";
import { Folder } from "./folder";
import launch from "./launch.py";
import { Snapshot } from "./snapshot";

const SUPPORT_FOLDER = "/lib/rulesim";
const SIGINT = 2;
const SIGNAL_INTERVAL_MS = 10;
const PAGE_BYTES = 64 << 10;
/** With pointers of 32 bits, this holds about as much as the 2 GiB that `rulesim stress` allows. */
const MOST_MEMORY = 1 << 30;
/** The exit code by which `launch.py` tells of a `MemoryError`. */
const OUT_OF_MEMORY = 256;

export class Python implements Runtime {
  private readonly module: Module;
  private readonly folder: Folder;
  private readonly loaded: Snapshot;
  private built: Snapshot;
  private run: Run | undefined;
  private lastSignal = 0;

  static async load(folder: URL): Promise<Python> {
    const { loadPyodide } = (await import(new URL("pyodide.mjs", folder).href)) as typeof Pyodide;
    limitMemory();
    return new Python(await loadPyodide({ indexURL: folder.href, jsglobals: {} }));
  }

  private constructor(pyodide: Pyodide.PyodideAPI) {
    this.module = (pyodide as unknown as { _module: Module })._module;
    const writer = (stream: "output" | "errors") => ({
      isatty: false,
      write: (bytes: Uint8Array) => {
        this.run?.write(stream, bytes);
        return bytes.length;
      },
    });
    pyodide.setStdout(writer("output"));
    pyodide.setStderr(writer("errors"));
    // Python polls this for signals. It is meant to be shared memory, which a static site cannot have.
    const signals = { get: this.pollSignal.bind(this), set: () => undefined };
    pyodide.setInterruptBuffer(Object.defineProperty({}, 0, signals) as Int32Array);

    const { FS } = this.module;
    FS.mkdir(SUPPORT_FOLDER);
    for (const [name, text] of Object.entries({ compile, launch, probes, watch })) {
      FS.writeFile(`${SUPPORT_FOLDER}/rulesim_${name}.py`, text);
    }
    this.folder = new Folder(FS);
    this.call(`import sys; sys.path.append("${SUPPORT_FOLDER}"); import rulesim_launch`);
    this.loaded = this.built = new Snapshot(this.module);
  }

  build(source: string): void {
    this.run = undefined;
    this.loaded.restore();
    this.folder.reset();
    this.module.FS.writeFile(".source", source);
    try {
      this.call("rulesim_launch.build()");
    } catch (error) {
      if (!isStackOverflow(error)) throw error;
      throw new BuildError("the source is nested too deeply for the browser's stack", undefined);
    }
    const failure = this.folder.report("build-error");
    if (failure) {
      const { message, line } = JSON.parse(failure) as { message: string; line: number | null };
      throw new BuildError(message, line ?? undefined);
    }
    this.built = new Snapshot(this.module);
  }

  execute(run: Run): boolean {
    this.built.restore();
    this.folder.reset(run);
    this.run = run;
    run.writtenFiles = () => this.folder.writtenFiles();
    try {
      this.call(`rulesim_launch.run("${run.request.watch ?? ""}", ${JSON.stringify(run.args)})`);
    } catch (thrown) {
      if (thrown instanceof this.module.ExitStatus) this.exit(run, thrown.status);
      else this.crash(run, thrown);
    }
    run.variables = this.folder.report("variables");
    return true;
  }

  /** A signal is repeated, since its handler fails at the recursion limit, but not so soon as to interrupt that. */
  private pollSignal(): number {
    if (!this.run?.isOver() || Date.now() < this.lastSignal + SIGNAL_INTERVAL_MS) return 0;
    this.lastSignal = Date.now();
    return SIGINT;
  }

  private exit(run: Run, code: number): void {
    const missing = this.folder.report("missing");
    if (missing) run.noteMissing(missing);
    if (this.folder.report("full-stack")) run.noteSmallStack();
    if (code === OUT_OF_MEMORY) run.end("outOfMemory");
    else run.end("exited", code & 0xff);
  }

  /** The interpreter itself has been stopped, so there is no traceback. */
  private crash(run: Run, thrown: unknown): void {
    if (isStackOverflow(thrown)) run.noteSmallStack();
    const message = isStackOverflow(thrown) ? "RecursionError: the browser's stack is full" : String(thrown);
    run.write("errors", encode(`${message}\n`));
    run.end("exited", 1);
  }

  private call(code: string): void {
    if (this.module._PyRun_SimpleString(this.module.stringToNewUTF8(code)) !== 0) {
      throw new Error(`Python failed in ${code}`);
    }
  }
}

/** Has Python raise `MemoryError` before the browser would close the page. Pyodide has no setting for this. */
function limitMemory(): void {
  const grow = Reflect.get(WebAssembly.Memory.prototype, "grow");
  WebAssembly.Memory.prototype.grow = function (this: WebAssembly.Memory, pages: number): number {
    if (this.buffer.byteLength + pages * PAGE_BYTES > MOST_MEMORY) throw new RangeError("out of memory");
    return grow.call(this, pages);
  };
}
