// Light or dark: the system's, until the reader chooses.

import { find } from "player/dom.js";

import { loadSettings, saveSettings } from "../work/storage";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

export function theme(): "light" | "dark" {
  const isDark = root.dataset.theme === undefined ? systemIsDark.matches : root.dataset.theme === "dark";
  return isDark ? "dark" : "light";
}

export function startTheme(onChange: () => void): void {
  const chosen = loadSettings().theme;
  if (chosen !== undefined) root.dataset.theme = chosen;
  systemIsDark.addEventListener("change", onChange);
  find("theme", HTMLButtonElement).addEventListener("click", () => {
    root.dataset.theme = theme() === "dark" ? "light" : "dark";
    saveSettings({ theme: theme() });
    onChange();
  });
}
