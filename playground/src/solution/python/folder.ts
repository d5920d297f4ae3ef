// The files of a Python run. Any name that may stand for an input leads to a copy of it.

import { decode } from "../bytes";
import { hasDataExtension, INPUT_FILE, isOutput, mayBeData } from "../names";
import type { Run } from "../run";
import type { FileSystem } from "./emscripten";

/** A file system of its own, which is replaced for each run. `launch.py` has these names too. */
const ROOT = "/scratch";
const WORKING = `${ROOT}/work`;
const STDIN = `${ROOT}/.stdin`;

const [O_RDONLY, O_WRONLY, O_CREAT, O_DIRECTORY] = [0, 1, 0o100, 0o200000];

export class Folder {
  private run: Run | undefined;
  /** The path that each name leads to. */
  private readonly paths = new Map<string, string>();
  /** The name of each path that holds the input. */
  private readonly inputs = new Map<string, string>();

  constructor(private readonly fs: FileSystem) {
    fs.mkdir(ROOT);
    fs.mount(fs.filesystems.MEMFS, {}, ROOT);
    // Every system call goes through these, however the solution opens its file.
    const { open, stat, read } = fs;
    fs.open = (path, flags, mode) =>
      open(flags & O_DIRECTORY ? path : this.redirect(path, (flags & O_CREAT) !== 0), flags, mode);
    fs.stat = (path, dontFollow) => stat(hasDataExtension(path) ? this.redirect(path, false) : path, dontFollow);
    fs.read = (stream, ...rest) => {
      const name = this.inputs.get(stream.path);
      if (stream.path === STDIN) this.run?.readStdin();
      else if (name !== undefined) this.run?.readFile(name);
      return read(stream, ...rest);
    };
  }

  /** Leaves nothing but the three standard streams and the input, if there is a run. */
  reset(run?: Run): void {
    const { fs } = this;
    this.run = undefined;
    this.paths.clear();
    this.inputs.clear();
    for (const stream of fs.streams) if (stream) fs.close(stream);
    fs.unmount(ROOT);
    fs.mount(fs.filesystems.MEMFS, {}, ROOT);
    fs.mkdir(WORKING);
    fs.chdir(WORKING);
    // As on a judge, standard input is a file, which can be measured and mapped.
    for (const path of [STDIN, `${WORKING}/${INPUT_FILE}`]) fs.writeFile(path, run?.input ?? "");
    this.inputs.set(`${WORKING}/${INPUT_FILE}`, INPUT_FILE);
    fs.open(STDIN, O_RDONLY);
    fs.open("/dev/stdout", O_WRONLY);
    fs.open("/dev/stderr", O_WRONLY);
    this.run = run;
  }

  writtenFiles(): [string, Uint8Array][] {
    const written = [...this.paths].filter(([, path]) => !this.inputs.has(path) && this.exists(path));
    return written.map(([name, path]) => [name, this.fs.readFile(path)]);
  }

  /** What `launch.py` has left under this name. It is empty if there is nothing. */
  report(name: string): string {
    const path = `${ROOT}/.${name}`;
    return this.exists(path) ? decode(this.fs.readFile(path)) : "";
  }

  private redirect(path: string, creates: boolean): string {
    if (!this.run) return path;
    if (path === "/dev/stdin") return STDIN;
    const name = path.startsWith(`${WORKING}/`) ? path.slice(WORKING.length + 1) : path;
    const known = this.paths.get(name);
    if (known !== undefined) return known;
    if (!mayBeData(name) || this.exists(path)) return path;
    const served = `${ROOT}/.served-${String(this.paths.size)}`;
    const isInput = !creates && !isOutput(name);
    if (!creates) this.fs.writeFile(served, isInput ? this.run.input : "");
    if (isInput) this.inputs.set(served, name);
    this.paths.set(name, served);
    return served;
  }

  private exists(path: string): boolean {
    return this.fs.analyzePath(path).exists;
  }
}
