// Holds the sheet that is open, stores each edit of it, and tells the parts of the page.

import type { Job } from "../core/contract";
import { newKey, rulesOf, type Sheet } from "./sheet";
import { loadWork, onWorkSavedElsewhere, saveSettings, saveWork } from "./storage";
import type { Work } from "./work";

export class Desk {
  /** The time limit of a run, of the rules or of a solution. */
  seconds = 0;
  /** Whether the browser has taken the last edit. */
  isSaved = true;
  private readonly openListeners: (() => void)[] = [];
  private readonly editListeners: ((before: Work) => void)[] = [];

  constructor(public sheet: Sheet) {
    // Following another tab's edits keeps this one from writing older work over them.
    onWorkSavedElsewhere((key) => {
      const work = key === this.sheet.key && loadWork(key);
      if (work) this.change(work);
    });
  }

  get work(): Work {
    return this.sheet.work;
  }

  get rules(): string {
    return rulesOf(this.sheet);
  }

  get job(): Job {
    const name = this.sheet.entry?.name ?? "puzzle";
    return { name, rules: this.rules, multi: this.work.multi, seconds: this.seconds };
  }

  onOpen(listener: () => void): void {
    this.openListeners.push(listener);
  }

  onEdit(listener: (before: Work) => void): void {
    this.editListeners.push(listener);
  }

  /** Calls the listener whenever the work is another, for either reason. */
  onChange(listener: () => void): void {
    this.onOpen(listener);
    this.onEdit(listener);
  }

  open(sheet: Sheet): void {
    this.sheet = sheet;
    this.isSaved = true;
    this.remember();
    for (const listener of this.openListeners) listener();
  }

  edit(changes: Partial<Work>): void {
    const work = { ...this.work, ...changes };
    if (work.rules === this.sheet.original) work.rules = null;
    const key = this.sheet.key ?? newKey();
    this.isSaved = saveWork(key, work);
    if (this.isSaved && this.sheet.key === null) {
      this.sheet.key = key;
      this.remember();
    }
    this.change(work);
  }

  private change(work: Work): void {
    const before = this.work;
    this.sheet.work = work;
    for (const listener of this.editListeners) listener(before);
  }

  /** Makes a reload, and the next visit, come back to this sheet. */
  private remember(): void {
    const { key } = this.sheet;
    if (key === null) return;
    history.replaceState(null, "", `#${key}`);
    saveSettings({ last: key });
  }
}
