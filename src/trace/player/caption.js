// Offers to open the heading above the board whenever it is cut short. Closed, it keeps one height, so the
// board holds still from step to step.

import { find } from "player/dom.js";

export class Caption {
  constructor() {
    this.heading = find("heading", HTMLElement);
    this.button = find("unfold", HTMLButtonElement);
    this.isOpen = false;
    this.button.addEventListener("click", () => {
      this.isOpen = find("caption", HTMLElement).classList.toggle("open");
      this.button.setAttribute("aria-expanded", String(this.isOpen));
      this.refresh();
    });
    new ResizeObserver(() => this.refresh()).observe(this.heading);
  }

  refresh() {
    const { heading } = this;
    const isCut =
      heading.scrollHeight > heading.clientHeight + 1 ||
      [heading, ...heading.children].some((part) => part.scrollWidth > part.clientWidth);
    this.button.style.visibility = this.isOpen || isCut ? "visible" : "hidden";
  }
}
