// Says the page's words in the reader's language, and says them again when that changes.
//
// An element names its phrases: `data-say` its text, `data-label` its name for those who cannot see it, and
// `data-hint` its placeholder. `data-blanks` has the values of the text's blanks.

import { find } from "player/dom.js";

import { loadSettings, saveSettings } from "../work/storage";
import { WORDS } from "./words";

export type Phrase = keyof typeof WORDS;
export type Blanks = Record<string, string | number>;

const chosen = loadSettings().language ?? navigator.language;
export let language: "en" | "ko" = chosen.startsWith("ko") ? "ko" : "en";

const listeners: (() => void)[] = [];

export function say(phrase: Phrase, blanks: Blanks = {}): string {
  return WORDS[phrase][language].replace(/\{(\w+)\}/g, (_, name: string) => String(blanks[name]));
}

/** Gives an element a text that follows the language. */
export function saying<Part extends HTMLElement>(part: Part, phrase: Phrase, blanks: Blanks = {}): Part {
  Object.assign(part.dataset, { say: phrase, blanks: JSON.stringify(blanks) });
  fill(part);
  return part;
}

export function onLanguage(listener: () => void): void {
  listeners.push(listener);
}

export function startLanguage(): void {
  const button = find("language", HTMLButtonElement);
  const speak = (): void => {
    document.documentElement.lang = language;
    button.lang = language === "ko" ? "en" : "ko";
    document.querySelectorAll<HTMLElement>("[data-say], [data-label], [data-hint]").forEach(fill);
    for (const listener of listeners) listener();
  };
  button.addEventListener("click", () => {
    language = language === "ko" ? "en" : "ko";
    saveSettings({ language });
    speak();
  });
  speak();
}

function fill(part: HTMLElement): void {
  const { say: text, label, hint, blanks = "{}" } = part.dataset;
  if (text) part.textContent = say(text as Phrase, JSON.parse(blanks) as Blanks);
  if (label) part.ariaLabel = say(label as Phrase);
  if (label && part instanceof HTMLButtonElement) part.title = say(label as Phrase);
  if (hint) part.setAttribute("placeholder", say(hint as Phrase));
}
