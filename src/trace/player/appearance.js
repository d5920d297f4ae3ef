// The reader's choice of light or dark, and of the size of text.

import { clamp, find, textScale } from "player/dom.js";

/** @import { Shortcuts } from "player/keys.js" */

const TEXT_SCALES = [1, 1.25, 1.5, 1.75, 2];

export class Appearance {
  /**
   * @param {boolean} ownsTheme Not where the page around the player chooses it.
   * @param {() => void} changed
   */
  constructor(ownsTheme, changed) {
    this.ownsTheme = ownsTheme;
    this.changed = changed;
    this.prefersDark = matchMedia("(prefers-color-scheme: dark)");
    this.prefersDark.addEventListener("change", changed);
    new MutationObserver(changed).observe(document.documentElement, { attributeFilter: ["data-theme"] });
    /** An index into `TEXT_SCALES`. */
    this.textSize = 0;
    find("theme", HTMLButtonElement).addEventListener("click", () => this.switchTheme());
    find("smaller", HTMLButtonElement).addEventListener("click", () => this.resizeText(-1));
    find("larger", HTMLButtonElement).addEventListener("click", () => this.resizeText(1));
  }

  /** @returns {Shortcuts} */
  keys() {
    const t = this.ownsTheme ? () => this.switchTheme() : undefined;
    return { t, s: () => this.resizeText(-1), l: () => this.resizeText(1) };
  }

  switchTheme() {
    const { dataset } = document.documentElement;
    const dark = dataset.theme === undefined ? this.prefersDark.matches : dataset.theme === "dark";
    dataset.theme = dark ? "light" : "dark";
  }

  /** @param {1 | -1} way */
  resizeText(way) {
    const [size, before] = [clamp(this.textSize + way, 0, TEXT_SCALES.length - 1), textScale()];
    document.documentElement.style.setProperty("--text-scale", String(TEXT_SCALES[size]));
    // style.css stops text from outgrowing a small window, and presses past that point do not count.
    const stuck = way === 1 && textScale() === before;
    if (!stuck) this.textSize = size;
    find("smaller", HTMLElement).setAttribute("aria-disabled", String(this.textSize === 0));
    find("larger", HTMLElement).setAttribute("aria-disabled", String(stuck || size === TEXT_SCALES.length - 1));
    this.changed();
  }
}
