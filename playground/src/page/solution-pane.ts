// The user's solution: its language, and its editor, which is downloaded when it is first shown.

import { find } from "player/dom.js";

import type { Desk } from "../work/desk";
import type { SolutionLanguage, Work } from "../work/work";
import { commandAtHome } from "./at-home";
import { paragraph } from "./parts";
import { runsHere, Search } from "./search";
import type { Tabs } from "./tabs";
import type { Viewer } from "./viewer";

export async function startSolutionPane(desk: Desk, viewer: Viewer, tabs: Tabs): Promise<void> {
  const [{ Editor }, { solutionLanguage }] = await Promise.all([
    import("../editor/editor"),
    import("../editor/solution"),
  ]);
  const editor = new Editor(find("solution-editor", HTMLElement), "solution-tab", (text) => {
    const { language } = desk.work;
    if (runsHere(language)) desk.edit({ [language]: text });
  });
  const search = new Search(desk, viewer, tabs, (line) => editor.selectLine(line));
  const choices = [...find("languages", HTMLElement).querySelectorAll("input")];
  for (const choice of choices) {
    choice.addEventListener("change", () => desk.edit({ language: choice.value as SolutionLanguage }));
  }

  const follow = (before?: Work): void => {
    const { language } = desk.work;
    const atHome = find("at-home", HTMLElement);
    for (const choice of choices) choice.checked = choice.value === language;
    find("in-browser", HTMLElement).hidden = !runsHere(language);
    atHome.hidden = runsHere(language);
    if (!runsHere(language)) {
      atHome.replaceChildren(paragraph("", "atHome"), ...commandAtHome(desk), paragraph("faint", "atHomeResult"));
    } else if (before?.language === language) {
      editor.replace(desk.work[language]);
    } else {
      editor.open(
        desk.work[language],
        solutionLanguage(language, () => void search.start()),
      );
    }
  };
  desk.onOpen(follow);
  desk.onEdit(follow);
  follow();
}
