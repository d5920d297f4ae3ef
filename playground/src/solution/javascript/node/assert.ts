// Node's `assert`, and the comparison that it shares with `util`.

import { inspect } from "./inspect";

class AssertionError extends Error {
  override name = "AssertionError";
}

export function isDeepStrictEqual(one: unknown, other: unknown): boolean {
  if (typeof one !== "object" || typeof other !== "object" || !one || !other) return Object.is(one, other);
  if (Object.getPrototypeOf(one) !== Object.getPrototypeOf(other)) return false;
  const [ours, theirs] = [parts(one), parts(other)];
  const isShared = ([key, value]: [unknown, unknown]): boolean =>
    theirs.has(key)
      ? isDeepStrictEqual(value, theirs.get(key))
      : [...theirs].some((entry) => isDeepStrictEqual(key, entry[0]) && isDeepStrictEqual(value, entry[1]));
  return ours.size === theirs.size && [...ours].every(isShared);
}

function parts(value: object): Map<unknown, unknown> {
  return new Map(value instanceof Map || value instanceof Set ? value.entries() : Object.entries(value));
}

export function createAssert(): object {
  const ok = (condition: unknown, message = "The expression evaluated to a falsy value"): void => {
    if (!condition) throw new AssertionError(message);
  };
  const comparison =
    (holds: (one: unknown, other: unknown) => boolean, relation: string) =>
    (actual: unknown, expected: unknown, message?: string): void => {
      if (!holds(actual, expected)) ok(false, message ?? `${inspect(actual)} ${relation} ${inspect(expected)}`);
    };
  // eslint-disable-next-line eqeqeq -- Node's `equal` is the loose one.
  const isLooselyEqual = (one: unknown, other: unknown): boolean => one == other;
  return Object.assign(ok, {
    ok,
    strict: ok,
    fail: ok.bind(undefined, false),
    equal: comparison(isLooselyEqual, "=="),
    notEqual: comparison((one, other) => !isLooselyEqual(one, other), "!="),
    strictEqual: comparison(Object.is, "==="),
    notStrictEqual: comparison((one, other) => !Object.is(one, other), "!=="),
    deepEqual: comparison(isDeepStrictEqual, "should equal"),
    deepStrictEqual: comparison(isDeepStrictEqual, "should equal"),
  });
}
