// The parts of Emscripten's module that are used. Pyodide gives it as `_module`, without types.

export interface Stream {
  path: string;
}

export interface FileSystem {
  streams: (Stream | null)[];
  filesystems: { MEMFS: unknown };
  open: (path: string, flags: number, mode?: number) => Stream;
  stat: (path: string, dontFollow?: boolean) => unknown;
  read: (stream: Stream, ...rest: unknown[]) => number;
  close(stream: Stream): void;
  analyzePath(path: string): { exists: boolean };
  readFile(path: string): Uint8Array;
  writeFile(path: string, contents: string | Uint8Array): void;
  mkdir(path: string): void;
  chdir(path: string): void;
  mount(type: unknown, options: object, path: string): void;
  unmount(path: string): void;
}

export interface Module {
  FS: FileSystem;
  HEAPU8: Uint8Array;
  /** What `exit` throws. */
  ExitStatus: new () => { status: number };
  stackSave(): number;
  stackRestore(pointer: number): void;
  stringToNewUTF8(text: string): number;
  _sbrk(increment: number): number;
  _PyRun_SimpleString(code: number): number;
}
