// The top of the page: the title of the open sheet, and what the user should know of it.

import { element, find } from "player/dom.js";

import type { Desk } from "../work/desk";
import { isLink } from "../work/link";
import { headerOf } from "../work/sheet";
import { loadSettings } from "../work/storage";
import { onLanguage, say, saying, type Blanks, type Phrase } from "./language";
import { button, paragraph } from "./parts";
import { titlesOf } from "./picker";

const notice = find("notice", HTMLElement);

/** It stays until it is closed, or the work changes. */
export function warn(phrase: Phrase, blanks?: Blanks): void {
  notice.replaceChildren(
    paragraph("failure", phrase, blanks),
    button("close", () => notice.replaceChildren()),
  );
}

export function startMasthead(desk: Desk): void {
  const showTitle = (): void => {
    const { entry } = desk.sheet;
    const title = entry ? titlesOf(entry)[0] : headerOf(desk.rules).title || say("untitled");
    find("title", HTMLElement).replaceChildren(title);
    find("puzzle-id", HTMLElement).textContent = entry?.id ?? "";
    find("edited", HTMLElement).hidden = desk.work.rules === null;
    document.title = `${title} · ${say("pageTitle")}`;
  };
  onLanguage(showTitle);
  desk.onChange(() => {
    showTitle();
    notice.replaceChildren();
    if (!desk.isSaved) warn("unsaved");
    else if (isLink(location.hash.slice(1))) notice.append(paragraph("", "fromLink"), wayBack(desk));
  });
}

function wayBack({ sheet }: Desk): HTMLElement {
  const href = `#${sheet.entry?.id ?? loadSettings().last ?? ""}`;
  return saying(Object.assign(element("a", ""), { href }), "myWork");
}
