// The choice of how long one run may take, of the rules or of a solution. Two panes offer it.

import type { Desk } from "../work/desk";
import { loadSettings, saveSettings } from "../work/storage";
import { saying } from "./language";

const CHOICES = [5, 20, 60];

export function startTimeLimit(desk: Desk, onChange: () => void): void {
  const menus = document.querySelectorAll<HTMLSelectElement>(".time-limit select");
  const choose = (wanted: number | undefined): void => {
    desk.seconds = CHOICES.find((seconds) => seconds === wanted) ?? CHOICES[0];
    for (const menu of menus) menu.value = String(desk.seconds);
  };
  for (const menu of menus) {
    menu.append(...CHOICES.map((seconds) => saying(new Option("", String(seconds)), "limit", { seconds })));
    menu.addEventListener("change", () => {
      choose(Number(menu.value));
      saveSettings({ seconds: desk.seconds });
      onChange();
    });
  }
  choose(loadSettings().seconds);
}
