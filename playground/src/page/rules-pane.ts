// The editor of the rules, which is downloaded when it is first shown.

import { find } from "player/dom.js";

import { Core } from "../core/core";
import type { Desk } from "../work/desk";
import { download } from "./parts";

export async function startRulesPane(desk: Desk): Promise<void> {
  const [{ Editor }, { rulesLanguage, formatRules }] = await Promise.all([
    import("../editor/editor"),
    import("../editor/rules"),
  ]);
  const server = new Core();
  const editor = new Editor(find("rules-editor", HTMLElement), "rules-tab", (rules) => desk.edit({ rules }));
  const reset = find("reset", HTMLButtonElement);
  const open = (): void => editor.open(desk.rules, rulesLanguage(server));
  const follow = (): void => {
    editor.replace(desk.rules);
    reset.disabled = desk.work.rules === null;
  };
  desk.onOpen(open);
  desk.onChange(follow);
  open();
  follow();

  reset.addEventListener("click", () => {
    desk.edit({ rules: null });
    editor.view.focus();
  });
  find("format", HTMLButtonElement).addEventListener("click", () => void formatRules(server, editor.view));
  find("download", HTMLButtonElement).addEventListener("click", () => download(`${desk.job.name}.rules`, desk.rules));
}
