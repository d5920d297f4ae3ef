// Runs the Rust core. Its first message is the compiled module.

import type { FromCore, Load, Opened, ToCore } from "./contract";
import { instantiate } from "./module";

let send: ((message: ToCore) => void) | undefined;

function onMessage(message: FromCore | Load): void {
  if ("load" in message) load(message.load).catch(giveUp);
  else postMessage(message);
}

async function load(puzzle: string): Promise<void> {
  const response = await fetch(`library/${puzzle}.json`);
  if (!response.ok) throw new Error(`cannot download ${response.url}`);
  send?.({ reply: (await response.json()) as Omit<Opened, "entry"> });
}

/** A download has failed, the browser's stack or memory has run out, or Rust has panicked and has said so already. */
function giveUp(error: unknown): void {
  postMessage({ panic: String(error) } satisfies FromCore);
}

addEventListener("message", ({ data }: MessageEvent<{ module: WebAssembly.Module } | ToCore>) => {
  try {
    if ("module" in data) send = instantiate(data.module, onMessage);
    else send?.(data);
  } catch (error) {
    giveUp(error);
  }
});
