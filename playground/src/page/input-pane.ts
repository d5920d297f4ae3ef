// The input: typed, pasted, taken from the examples or drawn.

import { find } from "player/dom.js";

import type { Size } from "../core/contract";
import type { Desk } from "../work/desk";
import { headerOf } from "../work/sheet";
import { saying } from "./language";

export function startInputPane(desk: Desk, draw: (size: Size) => void): void {
  const text = find("input", HTMLTextAreaElement);
  const multi = find("multi", HTMLInputElement);
  const examples = find("examples", HTMLSelectElement);

  text.addEventListener("input", () => desk.edit({ input: text.value }));
  multi.addEventListener("change", () => desk.edit({ multi: multi.checked }));
  examples.addEventListener("change", () => {
    desk.edit({ input: desk.sheet.examples[examples.selectedIndex - 1].input, multi: false });
  });
  for (const button of find("draw", HTMLElement).querySelectorAll("button")) {
    button.addEventListener("click", () => draw(button.value as Size));
  }

  desk.onOpen(() => {
    const heading = Object.assign(saying(new Option(), "examples"), { disabled: true });
    examples.replaceChildren(heading, ...desk.sheet.examples.map(({ name }) => new Option(name)));
  });
  desk.onChange(() => {
    const { input } = desk.work;
    if (text.value !== input) text.value = input;
    multi.checked = desk.work.multi;
    examples.selectedIndex = 1 + desk.sheet.examples.findIndex((example) => example.input === input);
    find("description", HTMLElement).textContent = headerOf(desk.rules).description;
  });
}
