// Keeps work and settings in the browser. docs/playground.md gives the format.

import { workFrom, type Work } from "./work";

/** The version is part of each key, so that no release overwrites what another has stored. */
const PREFIX = "rulesim/1/";
const WORK = `${PREFIX}work/`;
const SETTINGS = `${PREFIX}settings`;
const SEARCHING = `${PREFIX}searching`;

export interface Settings {
  language?: string;
  theme?: string;
  seconds?: number;
  /** The key of the work that was open last. */
  last?: string;
}

export function loadWork(key: string): Work | undefined {
  const data = read(WORK + key);
  return data === null ? undefined : workFrom(data);
}

/** Says whether the browser has taken it. */
export function saveWork(key: string, work: Work): boolean {
  return write(WORK + key, work);
}

export function deleteWork(key: string): void {
  localStorage.removeItem(WORK + key);
}

export function workKeys(): string[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys.filter((key) => key.startsWith(WORK)).map((key) => key.slice(WORK.length));
}

export function onWorkSavedElsewhere(listener: (key: string) => void): void {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(WORK)) listener(key.slice(WORK.length));
  });
}

export function loadSettings(): Settings {
  return read(SETTINGS) ?? {};
}

export function saveSettings(changes: Settings): void {
  write(SETTINGS, { ...loadSettings(), ...changes });
}

/** Leaves a mark in this tab while a solution runs. Only a crash ends a page without clearing it. */
export function markSearching(isSearching: boolean): void {
  attempt(() => (isSearching ? sessionStorage.setItem(SEARCHING, "") : sessionStorage.removeItem(SEARCHING)));
}

/** Whether the page before this one crashed in a search. It is asked once, at the start. */
export function didSearchCrash(): boolean {
  const isMarked = attempt(() => sessionStorage.getItem(SEARCHING) !== null) ?? false;
  markSearching(false);
  addEventListener("pagehide", () => markSearching(false));
  return isMarked;
}

function read(key: string): unknown {
  return attempt((): unknown => JSON.parse(localStorage.getItem(key) ?? "null")) ?? null;
}

function write(key: string, value: unknown): boolean {
  const written = attempt(() => {
    localStorage.setItem(key, JSON.stringify(value));
    return true;
  });
  return written ?? false;
}

/** Storage may be full, or turned off. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
