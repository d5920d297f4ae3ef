// Passes messages in and out of the WebAssembly module's memory. `src/system/browser.rs` is the other side.

import type { FromCore, Load, ToCore } from "./contract";

interface Exports {
  memory: WebAssembly.Memory;
  start(): void;
  mailbox(length: number): number;
  receive(): void;
}

/** Gives the function that hands the core a message. The core calls `onMessage` before that returns. */
export function instantiate(
  module: WebAssembly.Module,
  onMessage: (message: FromCore | Load) => void,
): (message: ToCore) => void {
  // An address comes as a signed number.
  const bytes = (start: number, length: number): Uint8Array => new Uint8Array(core.memory.buffer, start >>> 0, length);
  const worker = {
    now: (): number => performance.now(),
    post(start: number, length: number): void {
      onMessage(JSON.parse(new TextDecoder().decode(bytes(start, length))) as FromCore | Load);
    },
  };
  const core = new WebAssembly.Instance(module, { worker }).exports as unknown as Exports;
  core.start();
  return (message) => {
    // Half of a surrogate pair is no text to Rust.
    const json = JSON.stringify(message, (_, value: unknown) =>
      typeof value === "string" ? value.toWellFormed() : value,
    );
    const encoded = new TextEncoder().encode(json);
    bytes(core.mailbox(encoded.length), encoded.length).set(encoded);
    core.receive();
  };
}
