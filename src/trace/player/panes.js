// Shares the window among the panes: splitters resize them, and in a small window tabs choose one.

import { clamp, find, textScale } from "player/dom.js";

/** In pixels, at the usual size of text. */
const SMALLEST = { width: 150, height: 64 };
const KEY_STRIDE = 24;

export function arrangePanes() {
  const player = find("player", HTMLElement);
  for (const handle of player.querySelectorAll("hr")) new Splitter(handle);
  const tabs = find("tabs", HTMLElement).querySelectorAll("button");
  for (const tab of tabs) {
    tab.addEventListener("click", () => {
      player.dataset.tab = tab.value;
      for (const each of tabs) each.setAttribute("aria-pressed", String(each === tab));
    });
  }
}

/**
 * Resizes the pane that its `aria-controls` names, at the cost of its `.flexible` sibling. It sets the custom
 * property in its `data-sets` to a share of their parent, so the panes keep their proportions in any window.
 */
class Splitter {
  /** @param {HTMLElement} handle */
  constructor(handle) {
    this.handle = handle;
    this.parent = /** @type {HTMLElement} */ (handle.parentElement);
    this.flexible = /** @type {HTMLElement} */ (this.parent.querySelector(":scope > .flexible"));
    this.panes = (handle.getAttribute("aria-controls") ?? "").split(" ").map((id) => find(id, HTMLElement));
    this.property = handle.dataset.sets ?? "";
    this.upright = handle.getAttribute("aria-orientation") === "vertical";
    /** @type {number | undefined} While it is dragged, how far from its middle it is held. */
    this.grip = undefined;
    const along = (/** @type {PointerEvent} */ event) => (this.upright ? event.clientX : event.clientY);
    handle.addEventListener("pointerdown", (event) => {
      handle.setPointerCapture(event.pointerId);
      this.grip = along(event) - this.measure(handle).middle;
    });
    handle.addEventListener("pointermove", (event) => {
      if (this.grip !== undefined) this.move(along(event) - this.grip - this.measure(handle).middle);
    });
    handle.addEventListener("lostpointercapture", () => (this.grip = undefined));
    // A drag takes no focus, so the arrows go on stepping after it.
    handle.addEventListener("mousedown", (event) => event.preventDefault());
    handle.addEventListener("dblclick", () => this.reset());
    handle.addEventListener("keydown", (event) => this.press(event));
    const observer = new ResizeObserver(() =>
      handle.setAttribute("aria-valuenow", this.share(this.pane().size).toFixed()),
    );
    for (const pane of this.panes) observer.observe(pane);
  }

  /**
   * @param {HTMLElement} element
   * @returns {{size: number, middle: number}} Along the axis on which the splitter moves.
   */
  measure(element) {
    const { x, y, width, height } = element.getBoundingClientRect();
    return this.upright ? { size: width, middle: x + width / 2 } : { size: height, middle: y + height / 2 };
  }

  /** @returns {{size: number, middle: number}} Of whichever of its panes is shown. */
  pane() {
    return this.measure(this.panes.find(({ offsetWidth }) => offsetWidth > 0) ?? this.panes[0]);
  }

  /**
   * @param {number} size
   * @returns {number} As a percentage of the parent.
   */
  share(size) {
    return (100 * size) / Math.max(1, this.measure(this.parent).size);
  }

  /** @param {number} distance To the right, or down. */
  move(distance) {
    const { size, middle } = this.pane();
    const smallest = SMALLEST[this.upright ? "width" : "height"] * textScale();
    const growth = middle < this.measure(this.handle).middle ? distance : -distance;
    const spare = Math.max(0, this.measure(this.flexible).size - smallest);
    const wanted = clamp(size + growth, Math.min(size, smallest), size + spare);
    this.parent.style.setProperty(this.property, `${this.share(wanted)}%`);
  }

  reset() {
    this.parent.style.removeProperty(this.property);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [back, forward] = this.upright ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
    const distance = { [back]: -KEY_STRIDE, [forward]: KEY_STRIDE, Home: -Infinity, End: Infinity }[event.key];
    if (distance !== undefined) this.move(distance * textScale());
    else if (event.key === "Enter") this.reset();
    else return;
    event.preventDefault();
  }
}
