// A sheet is a piece of work together with the puzzle that it is about. The page's address names one.

import starterInput from "../../../src/cli/starter/example.in";
import starterRules from "../../../src/cli/starter/puzzle.rules";
import type { Entry, Example } from "../core/contract";
import type { Core } from "../core/core";
import firstInput from "./first.in";
import { isLink, unpackLink } from "./link";
import { loadWork } from "./storage";
import { BLANK, type Work } from "./work";

export interface Sheet {
  /** Where its work is stored: a puzzle's id, or a key of the user's own. One that has none is stored once edited. */
  key: string | null;
  work: Work;
  entry: Entry | null;
  /** The rules before any edit. */
  original: string;
  examples: Example[];
}

/** The README's wrong solution and its puzzle, which the build fills in. */
declare const DEMO: { puzzle: string; python: string };

/** What a first visit opens, with `first.in`. */
export const FIRST_PUZZLE = "forest";
const OWN = "own:";
/** An example that is to be watched should fit the screen, and yet have something happen. */
const SHOWN_EXAMPLE_LENGTH = 300;

export function newKey(): string {
  return `${OWN}${Date.now()}`;
}

/** When a key of the user's own was made. Any other key has no such time. */
export function madeAt(key: string): Date | undefined {
  return key.startsWith(OWN) ? new Date(Number(key.slice(OWN.length))) : undefined;
}

export function rulesOf({ work, original }: Sheet): string {
  return work.rules ?? original;
}

/** The doc comment that opens a rules file: its title, and the paragraphs after its first. */
export function headerOf(rules: string | null): { title: string; description: string } {
  const comment = /^(?:##.*\n)*/.exec(rules ?? starterRules)?.[0].replace(/^## ?/gm, "") ?? "";
  const [head = "", ...paragraphs] = comment.trim().split("\n\n");
  return { title: head.split("\n", 1).join(""), description: paragraphs.join(" ") };
}

/** There is none if nothing has this name. It rejects with a `LinkError` for a link that cannot be read. */
export async function openSheet(library: Core, fragment: string): Promise<Sheet | undefined> {
  if (isLink(fragment)) {
    const linked = await unpackLink(fragment);
    const sheet = await sheetOf(library, linked.puzzle);
    const rules = linked.rules === sheet.original ? null : linked.rules;
    // It starts with a copy of the user's own solution, since a link never brings one.
    return { ...sheet, key: null, work: { ...sheet.work, ...linked, puzzle: sheet.work.puzzle, rules } };
  }
  if (fragment === "new") return sheetOf(library, null);
  if (fragment === "demo") {
    const sheet = await sheetOf(library, DEMO.puzzle);
    return { ...sheet, key: null, work: { ...freshWork(sheet), python: DEMO.python } };
  }
  if (madeAt(fragment)) {
    const work = loadWork(fragment);
    return work && { ...(await sheetOf(library, work.puzzle)), key: fragment, work };
  }
  const sheet = await sheetOf(library, fragment);
  return sheet.entry ? sheet : undefined;
}

/** The user's work on a puzzle of the library, or else the start of a new puzzle. */
async function sheetOf(library: Core, id: string | null): Promise<Sheet> {
  const opened = id === null ? null : await library.call("open", { id });
  const { entry = null, rules = starterRules, examples = [{ name: "example", input: starterInput }] } = opened ?? {};
  const saved = entry && loadWork(entry.id);
  return { key: entry?.id ?? null, work: saved ?? freshWork({ entry, examples }), entry, original: rules, examples };
}

function freshWork({ entry, examples }: Pick<Sheet, "entry" | "examples">): Work {
  const inputs = examples.map(({ input }) => input).sort((one, other) => one.length - other.length);
  const example = inputs.findLast(({ length }) => length <= SHOWN_EXAMPLE_LENGTH) ?? inputs.at(0) ?? "";
  const input = entry?.name === FIRST_PUZZLE ? firstInput : example;
  return { ...BLANK, puzzle: entry?.id ?? null, input };
}
