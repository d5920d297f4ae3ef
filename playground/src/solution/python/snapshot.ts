import type { Module } from "./emscripten";

/**
 * A copy of the interpreter's memory. To restore it is to start a new process, as `fork` would, in milliseconds. That
 * undoes whatever a solution has changed, and also mends an interpreter that was left in the middle of a call.
 *
 * The copy holds none of the state that Emscripten and Pyodide keep in JavaScript. So `folder.ts` resets the files,
 * and once there is a snapshot, Python is entered only by its C API and is given no JavaScript objects.
 */
export class Snapshot {
  private readonly memory: Uint8Array;
  private readonly stackPointer: number;

  constructor(private readonly module: Module) {
    // All that is in use lies below the end of the heap.
    this.memory = module.HEAPU8.slice(0, module._sbrk(0));
    this.stackPointer = module.stackSave();
  }

  restore(): void {
    this.module.HEAPU8.set(this.memory);
    this.module.stackRestore(this.stackPointer);
  }
}
