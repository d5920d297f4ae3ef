// Node's `fs` and `fs/promises`.

import type { Callback, EventLoop } from "../event-loop";
import { asRequested, toBytes, type Encoding } from "./buffer";
import type { File, Files } from "./files";
import { createInterface } from "./readline";
import { Readable, Writable } from "./streams";

export function createFs(files: Files, loop: EventLoop): { promises: object } {
  const readFileSync = (file: File, encoding?: Encoding) => asRequested(files.read(files.open(file)), encoding);
  const writer = (flags: string) => (file: File, data: unknown) => {
    files.write(files.open(file, flags), toBytes(data));
  };
  const statSync = (file: File) => ({ size: files.size(file), isFile: () => true, isDirectory: () => false });

  const createReadStream = (file: File, encoding?: Encoding): Readable => {
    const descriptor = files.open(file);
    return new Readable(loop, () => files.read(descriptor), encoding);
  };

  const openHandle = (file: File, flags?: string): object => {
    const fd = files.open(file, flags);
    return {
      fd,
      readFile: promised((encoding?: Encoding) => readFileSync(fd, encoding)),
      createReadStream: (encoding?: Encoding) => createReadStream(fd, encoding),
      readLines: () => createInterface(createReadStream(fd)),
      close: () => Promise.resolve(),
    };
  };

  const promised =
    <Args extends unknown[]>(action: (...args: Args) => unknown) =>
    async (...args: Args): Promise<unknown> => {
      // Acting first leaves the caller's line in the stack of an error.
      const result = action(...args);
      await new Promise<void>((resolve) => loop.defer(resolve));
      return result;
    };

  const calledBack =
    (action: (...args: never[]) => unknown) =>
    (...args: unknown[]): void => {
      const callback = args.pop() as Callback;
      promised(action)(...(args as never[])).then((result) => callback(null, result), callback);
    };

  const fs = {
    readFileSync,
    writeFileSync: writer("w"),
    appendFileSync: writer("a"),
    statSync,
    fstatSync: statSync,
    existsSync: files.exists.bind(files),
    openSync: files.open.bind(files),
    closeSync: () => undefined,
    readSync: (descriptor: number, buffer: Uint8Array, offset = 0, length = buffer.length - offset): number => {
      const bytes = files.read(descriptor, length);
      buffer.set(bytes, offset);
      return bytes.length;
    },
    writeSync: (descriptor: number, data: unknown, offset = 0, length = Infinity): number => {
      const bytes = typeof data === "string" ? toBytes(data) : toBytes(data).subarray(offset, offset + length);
      files.write(descriptor, bytes);
      return bytes.length;
    },
    readFile: calledBack(readFileSync),
    writeFile: calledBack(writer("w")),
    appendFile: calledBack(writer("a")),
    createReadStream,
    createWriteStream: (file: File) => new Writable(loop, files.write.bind(files, files.open(file, "w"))),
    promises: {
      readFile: promised(readFileSync),
      writeFile: promised(writer("w")),
      appendFile: promised(writer("a")),
      open: promised(openHandle),
    },
  };
  return fs;
}
