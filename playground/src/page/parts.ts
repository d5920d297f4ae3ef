// Small elements that several panes have.

import { element } from "player/dom.js";

import type { Problem } from "../core/contract";
import { saying, type Blanks, type Phrase } from "./language";

const COPIED_MILLISECONDS = 1500;

export function paragraph(className: string, phrase: Phrase, blanks?: Blanks): HTMLElement {
  return saying(element("p", className), phrase, blanks);
}

export function button(phrase: Phrase, onClick: () => void): HTMLButtonElement {
  const made = saying(element("button", ""), phrase);
  made.addEventListener("click", onClick);
  return made;
}

/** Text in a fixed width, which the keyboard can scroll. */
export function listing(className: string, text: string): HTMLElement {
  return Object.assign(element("pre", className, text.trimEnd()), { tabIndex: 0 });
}

/** Errors come first. A problem's first line is a sentence, and the rest a drawing that must keep its lines. */
export function problemList(problems: Problem[]): HTMLElement[] {
  const ordered = problems.toSorted((one, other) => Number(other.isError) - Number(one.isError));
  return ordered.map(({ isError, text }) => {
    const [message, ...rest] = text.trimEnd().split("\n");
    const drawing = rest.length > 0 ? [listing("", rest.join("\n"))] : [];
    return element("div", isError ? "problem error" : "problem", element("p", "", message), ...drawing);
  });
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Only a page that is served over HTTPS, or from this computer, has the clipboard. */
export function copyButton(text: () => string): HTMLButtonElement {
  const made = button("copy", () => {
    void navigator.clipboard.writeText(text()).then(() => {
      saying(made, "copied");
      setTimeout(() => saying(made, "copy"), COPIED_MILLISECONDS);
    });
  });
  made.hidden = !isSecureContext;
  return made;
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(element("a", ""), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function newSeed(): number {
  return Math.floor(Math.random() * 1_000_000);
}

/** Makes a dialog close at its button, and at a click beside it. */
export function closable(dialog: HTMLDialogElement): HTMLDialogElement {
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog || (target instanceof Element && target.closest(".close"))) dialog.close();
  });
  return dialog;
}
