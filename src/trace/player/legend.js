// The key under the board, whose names also hide and show their layers and pieces.

import { blankContext, element, find } from "player/dom.js";
import { pieceLook } from "player/paint-pieces.js";
import { css } from "player/palette.js";
import { Pen } from "player/pen.js";

/** @import { LayerStyle, Look, Palette } from "player/palette.js" */
/** @import { Scene } from "player/timeline.js" */

const SWATCH = 18;
/** @type {[number, number]} */
const MIDDLE = [SWATCH / 2, SWATCH / 2];

/**
 * @param {Scene} scene
 * @param {LayerStyle[]} styles
 * @param {Palette} palette
 * @param {Set<string>} hidden The names of hidden layers and kinds, which the legend edits.
 * @param {() => void} changed
 */
export function showLegend({ board: { start }, signs }, styles, palette, hidden, changed) {
  const group = (/** @type {string} */ name, /** @type {Node[]} */ ...entries) => {
    const box = element("input", "");
    box.type = "checkbox";
    box.checked = !hidden.has(name);
    box.addEventListener("change", () => {
      hidden[box.checked ? "delete" : "add"](name);
      changed();
    });
    return element("div", "group", element("label", "", box, name), ...entries);
  };
  const groups = styles.map((style) => group(style.layer.name, ...layerEntries(style, palette)));
  for (const { name } of start.kinds) {
    const look = pieceLook(palette, start, { kind: name, number: 1 });
    groups.push(
      group(
        name,
        entry("", (pen) => pen.badge(look.text, MIDDLE, 8.5, look)),
      ),
    );
  }
  groups.push(element("div", "group", ...signEntries(signs, palette)));
  find("legend", HTMLElement).replaceChildren(...groups);
}

/**
 * @param {string} label
 * @param {(pen: Pen) => void} draw
 * @returns {HTMLElement}
 */
function entry(label, draw) {
  const canvas = element("canvas", "swatch");
  draw(new Pen(blankContext(canvas, SWATCH, SWATCH), SWATCH, false));
  return element("span", "entry", canvas, label);
}

/**
 * @param {LayerStyle} style
 * @param {Palette} palette
 * @returns {HTMLElement[]}
 */
function layerEntries({ layer, range, ramp, variants, other }, palette) {
  const swatch = (/** @type {string} */ label, /** @type {Look} */ look) =>
    entry(label, (pen) => {
      pen.fillCell(MIDDLE, look.fill, 0);
      pen.symbol(MIDDLE, look);
    });
  const empty = entry(String(layer.empty), (pen) => {
    pen.fillCell(MIDDLE, css(palette.cell), 0.5);
    pen.stroke(css(palette.faint, 0.5), 1);
  });
  if (layer.type === "tiles") return [empty, ...[...variants].map(([name, look]) => swatch(name, look))];
  if (layer.type === "other") return [empty, swatch(layer.empty === "false" ? "true" : "other", other)];
  if (range.least > range.most) return [empty];
  const scale = element("span", "scale");
  scale.style.background = `linear-gradient(to right, ${ramp.map(({ fill }) => fill).join(", ")})`;
  return [empty, element("span", "entry range", String(range.least), scale, String(range.most))];
}

/**
 * @param {Scene["signs"]} signs
 * @param {Palette} palette
 * @returns {HTMLElement[]}
 */
function signEntries(signs, palette) {
  const changed = entry("changed", (pen) => {
    pen.fillCell(MIDDLE, css(palette.cell), 0.5);
    pen.stroke(css(palette.faint, 0.5), 1);
    pen.changeMark(MIDDLE, css(palette.ink));
  });
  const left = entry("was here", (pen) => {
    pen.polygon(MIDDLE, 6, 0);
    pen.stroke(css(palette.faint), 1.25, [2, 3]);
  });
  const blocked = entry("in the way", (pen) => pen.cross(MIDDLE, css(palette.bad), "transparent"));
  return [signs.changed ? [changed] : [], signs.left ? [left] : [], signs.blocked ? [blocked] : []].flat();
}
