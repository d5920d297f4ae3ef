// Reads a mouse, a pen or fingers on an element as hovering, tapping, dragging and pinching.

import { clamp } from "player/dom.js";

/** @import { Point } from "player/layout.js" */

/** A touch that strays farther than this many pixels is no tap. */
const TAP_SLOP = 8;

/**
 * @typedef {object} Gestures
 * @property {(point: Point | undefined) => void} hover
 * @property {(point: Point) => void} tap
 * @property {(from: Point, to: Point, factor: number) => void} drag Carries one point to another, and zooms about it.
 */

/**
 * @param {HTMLElement} surface
 * @param {Gestures} gestures
 */
export function listenForGestures(surface, { hover, tap, drag }) {
  /** @type {Map<number, Point>} Where each pointer that is down was last seen. */
  const held = new Map();
  /** @type {Point | undefined} Where a touch began, for as long as it may be a tap. */
  let tapped;
  /** @type {(event: MouseEvent) => Point} */
  const pointOf = ({ clientX, clientY }) => {
    const { left, top } = surface.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    held.set(event.pointerId, pointOf(event));
    tapped = held.size === 1 && event.pointerType !== "mouse" ? pointOf(event) : undefined;
  });
  surface.addEventListener("pointermove", (event) => {
    const point = pointOf(event);
    if (event.pointerType === "mouse") hover(point);
    if (!held.has(event.pointerId) || (tapped !== undefined && distance(tapped, point) <= TAP_SLOP)) return;
    tapped = undefined;
    const before = grasp([...held.values()]);
    held.set(event.pointerId, point);
    const after = grasp([...held.values()]);
    drag(before.middle, after.middle, after.span / before.span);
  });
  surface.addEventListener("pointerup", (event) => {
    if (held.delete(event.pointerId) && tapped !== undefined) tap(tapped);
  });
  surface.addEventListener("pointercancel", (event) => held.delete(event.pointerId));
  surface.addEventListener("pointerleave", () => hover(undefined));
  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A pinch on a touchpad comes as small turns of the wheel with Ctrl held.
      const turn = clamp(event.deltaY * (event.ctrlKey ? 4 : 1), -120, 120);
      drag(pointOf(event), pointOf(event), Math.exp(-turn / 400));
    },
    { passive: false },
  );
}

/**
 * @param {Point[]} points
 * @returns {{middle: Point, span: number}} Of the first two fingers, or of the only one.
 */
function grasp([a, b = a]) {
  return { middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], span: Math.max(1, distance(a, b)) };
}

/**
 * @param {Point} a
 * @param {Point} b
 * @returns {number}
 */
function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
