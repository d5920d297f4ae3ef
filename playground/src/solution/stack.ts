/** Whether this is what the browser throws when its stack is full. */
export function isStackOverflow(thrown: unknown): boolean {
  return thrown instanceof Error && /^(Maximum call stack size exceeded|too much recursion)/.test(thrown.message);
}
