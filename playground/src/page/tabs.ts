// Chooses the pane that is shown. On a wide screen the replay is always beside it, and has no tab.

import { find } from "player/dom.js";

export type Pane = "replay" | "input" | "solution" | "rules";

const isNarrow = matchMedia("(width < 60rem)");

export class Tabs {
  private readonly buttons = [...find("tabs", HTMLElement).querySelectorAll("button")];
  private readonly firstUses = new Map<Pane, () => void>();

  constructor() {
    for (const button of this.buttons) {
      button.addEventListener("click", () => this.show(button.value as Pane));
      button.addEventListener("keydown", (event) => this.step(button, event));
    }
    isNarrow.addEventListener("change", () => this.show(document.body.dataset.pane as Pane));
    this.show("replay");
  }

  show(wanted: Pane): void {
    const pane = wanted === "replay" && !isNarrow.matches ? "input" : wanted;
    document.body.dataset.pane = pane;
    for (const button of this.buttons) {
      button.ariaSelected = String(button.value === pane);
      button.tabIndex = button.value === pane ? 0 : -1;
    }
    this.firstUses.get(pane)?.();
    this.firstUses.delete(pane);
  }

  /** Brings the replay into view, if it is not. */
  revealReplay(): void {
    if (isNarrow.matches) this.show("replay");
  }

  onFirstUse(pane: Pane, listener: () => void): void {
    this.firstUses.set(pane, listener);
  }

  private step(from: HTMLButtonElement, event: KeyboardEvent): void {
    const shown = this.buttons.filter((button) => button.offsetParent !== null);
    const at = shown.indexOf(from);
    const places: Partial<Record<string, number>> = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 };
    const place = places[event.key];
    if (place === undefined) return;
    event.preventDefault();
    const next = shown.at(place % shown.length);
    next?.focus();
    next?.click();
  }
}
