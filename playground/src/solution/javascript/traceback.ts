// Describes an error that nothing has caught, as Node would but with only the solution's own frames.

import { HEADER_LINES, SOURCE } from "./compile";
import { inspect } from "./node/inspect";

/** V8 writes `at name (file:line:column)` and Firefox `name@file:line:column`. Safari gives no lines. */
const FRAME = new RegExp(String.raw`^(?:\s+at (?:(.*) \()?|(.*)@)${SOURCE}:(\d+):\d+\)?$`, "gm");

export function traceback(thrown: unknown, source: string): string {
  if (!(thrown instanceof Error)) return `Uncaught ${inspect(thrown)}\n`;
  const frames = [...(thrown.stack ?? "").matchAll(FRAME)].map((match) => ({
    // The engine makes these names up for code that it did not load from a file.
    name: (match.at(1) ?? match.at(2) ?? "").replace(/^(async )?(\w+\.)?(eval|anonymous)$/, ""),
    line: Number(match[3]) - HEADER_LINES,
  }));
  const place = (line: number): string => `${SOURCE}:${String(line)}`;
  const excerpt = frames.slice(0, 1).map(({ line }) => `${place(line)}\n${source.split(/\r?\n/)[line - 1]}\n\n`);
  const calls = frames.map(({ name, line }) => `    at ${name ? `${name} (${place(line)})` : place(line)}\n`);
  return [...excerpt, `${String(thrown)}\n`, ...calls].join("");
}
