// The files of a JavaScript run. Any name that may stand for an input leads to a copy of it.

import { Capture } from "../../bytes";
import { hasDataExtension, isOutput, mayBeData } from "../../names";
import type { Run } from "../../run";
import { fileURLToPath, WORKING } from "./path";

/** A name or a descriptor. */
export type File = string | URL | number;

const STANDARD_STREAMS = ["/dev/stdin", "/dev/stdout", "/dev/stderr"];

/** Unwinds the solution once its run has ended. */
class Ended extends Error {}

export class Files {
  /** What each descriptor stands for. */
  private readonly opened = STANDARD_STREAMS.map((name) => ({ name, position: 0 }));
  private readonly written = new Map<string, Capture>();
  private hasStopped = false;

  constructor(private readonly run: Run) {
    run.writtenFiles = () => [...this.written].map(([name, file]) => [name, file.contents()]);
  }

  open(file: File, flags: unknown = "r"): number {
    if (typeof file === "number") return file;
    const name = nameOf(file);
    if (flags === "w" || flags === "w+" || (String(flags).startsWith("a") && !this.written.has(name))) {
      if (!STANDARD_STREAMS.includes(name)) this.written.set(name, new Capture(this.run.request.outputLimit + 1));
    } else if (!STANDARD_STREAMS.includes(name) && !this.written.has(name) && !mayBeData(name)) {
      throw Object.assign(new Error(`ENOENT: no such file or directory, open '${name}'`), { code: "ENOENT" });
    }
    return this.opened.push({ name, position: 0 }) - 1;
  }

  exists(file: string | URL): boolean {
    const name = nameOf(file);
    return STANDARD_STREAMS.includes(name) || this.written.has(name) || hasDataExtension(name);
  }

  size(file: File): number {
    return this.contents(this.opened[this.open(file)].name).length;
  }

  read(descriptor: number, most = Infinity): Uint8Array {
    const file = this.opened[descriptor];
    const contents = this.contents(file.name);
    if (file.name === "/dev/stdin") this.run.readStdin();
    else if (contents === this.run.input) this.run.readFile(file.name);
    const bytes = contents.subarray(file.position, file.position + most);
    file.position += bytes.length;
    return bytes;
  }

  write(descriptor: number, bytes: Uint8Array): void {
    const { name } = this.opened[descriptor];
    if (name === "/dev/stdout") this.run.write("output", bytes);
    else if (name === "/dev/stderr") this.run.write("errors", bytes);
    else this.written.get(name)?.append(bytes);
    if (this.run.isOver()) this.stop();
  }

  /** The solution may catch this and go on, so the page is first told the result. */
  stop(): never {
    if (!this.hasStopped) this.run.report();
    this.hasStopped = true;
    throw new Ended();
  }

  private contents(name: string): Uint8Array {
    return this.written.get(name)?.contents() ?? (isOutput(name) ? new Uint8Array() : this.run.input);
  }
}

function nameOf(file: string | URL): string {
  if (typeof file !== "string" && !(file instanceof URL)) {
    throw new TypeError(`The "path" argument must be of type string. Received ${typeof file}`);
  }
  const name = typeof file === "string" ? file : fileURLToPath(file);
  if (name === "/dev/fd/0" || name === "/proc/self/fd/0") return "/dev/stdin";
  return (name.startsWith(`${WORKING}/`) ? name.slice(WORKING.length + 1) : name).replace(/^\.\//, "");
}
