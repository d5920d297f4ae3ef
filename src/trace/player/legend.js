// The key under the board, whose names also hide and show their layers and pieces.
// Its twin for SVG is `figure/entries.rs`.

import { blankContext, element, find } from "player/dom.js";
import { say } from "player/language.js";
import { pieceLook } from "player/paint-pieces.js";
import { css, splitTile } from "player/palette.js";
import { Pen } from "player/pen.js";

/** @import { Value } from "player/events.js" */
/** @import { LayerStyle, Look, Palette } from "player/palette.js" */
/** @import { Kind, Start, StatedLook } from "player/start.js" */
/** @import { Scene } from "player/timeline.js" */

const SWATCH = 18;
/** A tile with more values than this has one entry for them all. */
const MOST_VALUES_LISTED = 6;
/** @type {Map<Value, string>} */
const OPPOSITES = new Map(Object.entries({ false: "true", true: "false" }));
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
  groups.push(...start.kinds.map((kind) => group(kind.name, ...kindEntries(kind, start, palette))));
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
 * @param {Kind} kind
 * @param {Start} start
 * @param {Palette} palette
 * @returns {HTMLElement[]}
 */
function kindEntries({ name: kind, chain, looks = [{ name: "" }] }, start, palette) {
  const disc = (/** @type {StatedLook & {name: string}} */ stated, radius = 8.5) => {
    const look = pieceLook(palette, start, { kind, number: 1, ...stated });
    return entry(stated.name, (pen) => pen.badge(look.text, MIDDLE, radius, look));
  };
  if (!chain || looks.length > 1) return looks.map((look) => disc(look));
  return [disc({ ...looks[0], name: say("head") }), disc({ ...looks[0], name: say("tail"), symbol: "" }, 4)];
}

/**
 * @param {LayerStyle} style
 * @param {Palette} palette
 * @returns {HTMLElement[]}
 */
function layerEntries(style, palette) {
  const { layer, range, ramp, looks, other, ground, groundLook } = style;
  const swatch = (/** @type {Value} */ label, /** @type {Look} */ look) =>
    entry(String(label), (pen) => {
      pen.fillCell(MIDDLE, look.fill, 0.5);
      pen.stroke(css(palette.faint, 0.5), 1);
      pen.symbol(MIDDLE, look);
    });
  const blank = groundLook ?? { rgb: palette.cell, fill: css(palette.cell), ink: "" };
  const entries = ground === undefined ? [] : [swatch(ground, blank)];
  /** @type {Map<Value, [Value, Look][]>} */
  const variants = new Map();
  for (const [value, look] of looks) {
    const variant = layer.type === "tiles" ? splitTile(String(value)).variant : value;
    if (!variants.has(variant)) variants.set(variant, []);
    variants.get(variant)?.push([value, look]);
  }
  for (const [variant, values] of variants) {
    const isBrief = values.length > MOST_VALUES_LISTED || values.every(([, look]) => isLike(look, values[0][1]));
    if (isBrief && values.length > 1) entries.push(swatch(variant, values[0][1]));
    else entries.push(...values.map(([value, look]) => swatch(value, look)));
  }
  if (layer.type === "other" && !looks.has(OPPOSITES.get(layer.empty) ?? "")) {
    entries.push(swatch(OPPOSITES.get(layer.empty) ?? say(entries.length > 0 ? "otherValue" : "anyValue"), other));
  }
  if (layer.type !== "int" || range.least > range.most || namesAll(looks, range)) return entries;
  const only = range.least === range.most ? style.look(range.least) : undefined;
  if (only !== undefined) return [...entries, swatch(range.least, only)];
  const scale = element("span", "scale");
  scale.style.background = `linear-gradient(to right, ${ramp.map(({ fill }) => fill).join(", ")})`;
  return [...entries, element("span", "entry range", String(range.least), scale, String(range.most))];
}

/**
 * @param {Look} a
 * @param {Look} b
 * @returns {boolean} Whether they differ only in a number or an arrow, which speaks for itself.
 */
function isLike(a, b) {
  return a.fill === b.fill && [a, b].every(({ glyph = "" }) => /^[-\d←-↙]+$/u.test(glyph));
}

/**
 * @param {Map<Value, Look>} looks
 * @param {{least: number, most: number}} range
 * @returns {boolean} Whether each number of the range has a look of its own.
 */
function namesAll(looks, { least, most }) {
  const within = [...looks.keys()].filter((value) => typeof value === "number" && value >= least && value <= most);
  return within.length > most - least;
}

/**
 * @param {Scene["signs"]} signs
 * @param {Palette} palette
 * @returns {HTMLElement[]}
 */
function signEntries(signs, palette) {
  const changed = entry(say("changed"), (pen) => {
    pen.fillCell(MIDDLE, css(palette.cell), 0.5);
    pen.stroke(css(palette.faint, 0.5), 1);
    pen.changeMark(MIDDLE, css(palette.ink));
  });
  const left = entry(say("wasHere"), (pen) => {
    pen.polygon(MIDDLE, 6, 0);
    pen.stroke(css(palette.faint), 1.25, [2, 3]);
  });
  const blocked = entry(say("inTheWay"), (pen) => pen.cross(MIDDLE, css(palette.bad), "transparent"));
  return [signs.changed ? [changed] : [], signs.left ? [left] : [], signs.blocked ? [blocked] : []].flat();
}
