// The dialog in which a puzzle is chosen: from the library, from the user's own, or a new one.

import { element, find } from "player/dom.js";

import type { Entry } from "../core/contract";
import type { Core } from "../core/core";
import { headerOf, madeAt } from "../work/sheet";
import { deleteWork, loadWork, workKeys } from "../work/storage";
import { language, say } from "./language";
import { button, closable, paragraph } from "./parts";

/** The title in the reader's language, and then the other, if there is one. */
export function titlesOf({ title, koreanTitle }: Entry): [string, string] {
  return language === "ko" && koreanTitle !== null ? [koreanTitle, title] : [title, koreanTitle ?? ""];
}

export class Picker {
  private readonly dialog = closable(find("picker", HTMLDialogElement));
  private readonly query = find("query", HTMLInputElement);
  private readonly list = find("found", HTMLElement);
  private listed: Promise<void> = Promise.resolve();

  constructor(private readonly library: Core) {
    find("choose", HTMLButtonElement).addEventListener("click", () => {
      this.dialog.showModal();
      this.query.select();
      this.listed = this.search();
    });
    this.query.addEventListener("input", () => {
      this.listed = this.search();
    });
    this.dialog.addEventListener("keydown", (event) => this.onKey(event));
    this.dialog.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest("a")) this.dialog.close();
    });
  }

  private async search(): Promise<void> {
    const query = this.query.value;
    const entries = await this.library.call("search", { query });
    const keys = workKeys().sort().reverse();
    const rows = [...keys.flatMap((key) => this.ownRow(key, query)), ...entries.map((it) => libraryRow(it, keys))];
    this.list.replaceChildren(...(rows.length > 0 ? rows : [element("li", "", paragraph("faint", "noMatch"))]));
    this.list.scrollTop = 0;
  }

  /** There is none for the key of a library's puzzle, or for a title that lacks the query. */
  private ownRow(key: string, query: string): HTMLElement[] {
    const [made, work] = [madeAt(key), loadWork(key)];
    if (!made || !work) return [];
    const title = (work.rules === null ? work.puzzle : null) ?? (headerOf(work.rules).title || say("untitled"));
    if (!title.toLowerCase().includes(query.trim().toLowerCase())) return [];
    const when = made.toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
    const remove = button("delete", () => {
      if (!confirm(say("confirmDelete", { title }))) return;
      deleteWork(key);
      this.query.focus();
      this.listed = this.search();
    });
    return [element("li", "", link(key, [title, when], [say("worked")]), remove)];
  }

  private onKey(event: KeyboardEvent): void {
    // Enter and the arrows also end a syllable of Hangul that is being composed.
    if (event.isComposing) return;
    const stops: HTMLElement[] = [this.query, ...this.list.querySelectorAll("a")];
    const at = stops.findIndex((stop) => stop === document.activeElement);
    if (event.key === "Enter" && at === 0) void this.listed.then(() => this.list.querySelector("a")?.click());
    else if (event.key === "ArrowDown") stops.at(at + 1)?.focus();
    else if (event.key === "ArrowUp") stops.at(Math.max(at - 1, 0))?.focus();
    else return;
    event.preventDefault();
  }
}

function libraryRow(entry: Entry, worked: string[]): HTMLElement {
  const tags = [worked.includes(entry.id) && say("worked"), entry.isLessSure && say("lessSure")];
  const row = link(
    entry.id,
    titlesOf(entry),
    tags.filter((tag) => tag !== false),
  );
  row.append(element("code", "id", entry.id));
  return element("li", "", row);
}

function link(key: string, [title, subtitle]: [string, string], tags: string[]): HTMLAnchorElement {
  const badges = tags.map((tag) => element("span", "tag", tag));
  const titles = element("span", "titles", element("b", "", title), " ", element("span", "faint", subtitle), ...badges);
  return Object.assign(element("a", "", titles), { href: `#${key}` });
}
