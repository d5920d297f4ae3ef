// The command that tests a solution on the user's own computer.

import { element } from "player/dom.js";

import type { Desk } from "../work/desk";
import type { SolutionLanguage } from "../work/work";
import { button, copyButton, download, listing, paragraph } from "./parts";

export const FILE_NAMES: Record<SolutionLanguage, string> = {
  python: "solution.py",
  javascript: "solution.js",
  java: "Main.java",
  cpp: "solution.cpp",
};

/** Every word of it is the library's or the page's own, so a link can put nothing into a command. */
export function commandAtHome(desk: Desk): HTMLElement[] {
  const { work, sheet } = desk;
  const id = work.rules === null ? sheet.entry?.id : undefined;
  const file = `${desk.job.name}.rules`;
  const command = `rulesim stress ${id ?? file} ${FILE_NAMES[work.language]}${work.multi ? " --multi" : ""}`;
  const line = element(
    "div",
    "command",
    listing("", command),
    copyButton(() => command),
  );
  if (id !== undefined) return [line];
  const save = button("download", () => download(file, desk.rules));
  return [line, element("div", "actions", paragraph("", "needsRules"), save)];
}
