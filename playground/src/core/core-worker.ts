// Runs the Rust core. Its first message is the compiled module.

import type { FromCore, ToCore } from "./contract";
import { instantiate } from "./module";

let send: ((message: ToCore) => void) | undefined;

function post(message: FromCore): void {
  postMessage(message);
}

addEventListener("message", ({ data }: MessageEvent<{ module: WebAssembly.Module } | ToCore>) => {
  try {
    if ("module" in data) send = instantiate(data.module, post);
    else send?.(data);
  } catch (error) {
    // The browser's stack or memory has run out, or Rust has panicked and has said so already.
    post({ panic: String(error) });
  }
});
