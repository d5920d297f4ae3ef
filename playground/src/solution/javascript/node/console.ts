// Node's `console`.

import { encodeBriefly } from "../../bytes";
import type { Files } from "./files";
import { format, inspect } from "./inspect";

export function createConsole(files: Files): object {
  const printer =
    (descriptor: number) =>
    (...values: unknown[]): void => {
      files.write(descriptor, encodeBriefly(`${format(...values)}\n`));
    };
  const [log, error] = [printer(1), printer(2)];
  const starts: Record<string, number> = {};
  const counts: Record<string, number | undefined> = {};
  const timeLog = (label = "default"): void => {
    log(`${label}: ${(performance.now() - starts[label]).toFixed(3)}ms`);
  };
  const dir = (value: unknown): void => {
    log(inspect(value));
  };
  return {
    log,
    info: log,
    debug: log,
    table: log,
    group: log,
    dir,
    error,
    warn: error,
    trace: error,
    time: (label = "default") => void (starts[label] = performance.now()),
    timeLog,
    timeEnd: timeLog,
    count: (label = "default") => {
      log(`${label}: ${String((counts[label] = (counts[label] ?? 0) + 1))}`);
    },
    assert: (condition: unknown, ...values: unknown[]) => {
      if (!condition) error(values.length > 0 ? `Assertion failed: ${format(...values)}` : "Assertion failed");
    },
    clear: () => undefined,
    groupEnd: () => undefined,
  };
}
