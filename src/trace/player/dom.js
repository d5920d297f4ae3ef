// Builds elements. Text only ever enters the page as text nodes, so no name can become markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className !== "") made.className = className;
  made.append(...children);
  return made;
}

/**
 * An element that page.html is known to have.
 * @template {HTMLElement} Found
 * @param {string} id
 * @param {new () => Found} type
 * @returns {Found}
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * Rebuilds what a pane holds. If one of its controls has the focus, that passes to the control in its place.
 * @param {HTMLElement} pane
 * @param {() => void} rebuild
 */
export function keepingFocus(pane, rebuild) {
  const controls = () => [...pane.querySelectorAll("button")];
  // In a frame, an element can stay active after the reader has gone on to the page around it.
  const focused = document.hasFocus() ? document.activeElement : null;
  const place = controls().findIndex((control) => control === focused);
  rebuild();
  if (place >= 0) (controls()[place] ?? pane).focus({ preventScroll: true });
}

/** @returns {number} The size of text, as a multiple of the usual. */
export function textScale() {
  return parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
}

/**
 * Sizes a canvas for the screen's density, and gives a blank context that draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 * @returns {CanvasRenderingContext2D}
 */
export function blankContext(canvas, width, height) {
  const density = window.devicePixelRatio;
  const [across, down] = [Math.round(width * density), Math.round(height * density)];
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  const context = canvas.getContext("2d");
  if (context === null) throw new Error("this browser cannot draw on a canvas");
  context.setTransform(density, 0, 0, density, 0, 0);
  context.clearRect(0, 0, width, height);
  context.lineCap = "round";
  context.lineJoin = "round";
  return context;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 * @returns {number}
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
