// How values look. Colours come from style.css, and every colour has a symbol or a number beside it.

/** @import { Layer, Value } from "player/events.js" */

/** @typedef {[number, number, number]} Rgb */
/** @typedef {{rgb: Rgb, fill: string, ink: string, symbol?: number, text?: string}} Look */

const HUES = 8;
const RAMP_STEPS = 48;

const ARROWS = new Map(
  Object.entries({
    north: "↑",
    north_east: "↗",
    east: "→",
    south_east: "↘",
    south: "↓",
    south_west: "↙",
    west: "←",
    north_west: "↖",
  }),
);

/**
 * @param {Rgb} from
 * @param {Rgb} to
 * @param {number} share
 * @returns {Rgb}
 */
export function mix(from, to, share) {
  const channel = (/** @type {number} */ index) => Math.round(from[index] + (to[index] - from[index]) * share);
  return [channel(0), channel(1), channel(2)];
}

/**
 * @param {Rgb} rgb
 * @param {number} opacity
 * @returns {string}
 */
export function css([red, green, blue], opacity = 1) {
  return `rgba(${red}, ${green}, ${blue}, ${opacity})`;
}

/**
 * A fill, and whichever of black and white can be read on it.
 * @param {Rgb} rgb
 * @returns {Look}
 */
function filled(rgb) {
  const brightness = 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
  return { rgb, fill: css(rgb), ink: brightness > 138 ? "#171a23" : "#ffffff" };
}

/** The colours of the current theme. */
export class Palette {
  constructor() {
    const probe = document.body.appendChild(document.createElement("i"));
    const read = (/** @type {string} */ name) => {
      probe.style.color = `var(--${name})`;
      const [red, green, blue] = (getComputedStyle(probe).color.match(/[\d.]+/g) ?? []).map(Number);
      return /** @type {Rgb} */ ([red, green, blue]);
    };
    this.page = read("page");
    this.cell = read("cell");
    this.grid = read("grid");
    this.ink = read("ink");
    this.faint = read("faint");
    this.wall = read("wall");
    this.accent = read("accent");
    this.bad = read("bad");
    this.route = read("route");
    this.hues = Array.from({ length: HUES }, (_, index) => read(`hue-${index}`));
    this.heat = this.ramp([read("heat-0"), read("heat-1"), read("heat-2")]);
    this.cold = this.ramp([read("cold-0"), read("cold-1"), read("cold-2")]);
    this.reach = this.ramp([read("reach-0"), read("reach-1"), read("reach-2")]);
    probe.remove();
  }

  /**
   * @param {[Rgb, Rgb, Rgb]} stops
   * @returns {Look[]}
   */
  ramp([low, middle, high]) {
    return Array.from({ length: RAMP_STEPS }, (_, step) => {
      const share = (2 * step) / (RAMP_STEPS - 1);
      return filled(share < 1 ? mix(low, middle, share) : mix(middle, high, share - 1));
    });
  }

  /**
   * @param {number} index
   * @returns {Look}
   */
  hue(index) {
    return filled(this.hues[((index % HUES) + HUES) % HUES]);
  }

  /**
   * A wash of a hue, with a symbol of its own.
   * @param {number} index
   * @returns {Look}
   */
  wash(index) {
    const { rgb } = this.hue(index + 1);
    return { ...filled(mix(this.cell, rgb, 0.36)), ink: css(mix(rgb, this.ink, 0.4)), symbol: index };
  }
}

/**
 * @param {Look[]} ramp
 * @param {number} share From 0 to 1.
 * @returns {Look}
 */
export function along(ramp, share) {
  return ramp[Math.round(share * (ramp.length - 1))];
}

/** How one layer is drawn. */
export class LayerStyle {
  /**
   * @param {Layer} layer
   * @param {{least: number, most: number}} range
   * @param {Palette} palette
   * @param {{symbols: number, ramps: number}} taken What earlier layers use, so that no two look alike.
   */
  constructor(layer, range, palette, taken) {
    this.layer = layer;
    this.range = range;
    this.other = palette.wash(layer.type === "tiles" ? 0 : taken.symbols++);
    this.ramp = layer.type === "int" && taken.ramps++ % 2 === 1 ? palette.cold : palette.heat;
    /** @type {Map<Value, Look>} */
    this.tiles = new Map();
    /** @type {Map<string, Look>} The look of each variant, which all its values share. */
    this.variants = new Map();
    for (const { name, code } of layer.tiles ?? []) {
      if (name === layer.empty) continue;
      const [, variant, value] = /^(.*?)(?:\((.*)\))?$/su.exec(name) ?? [];
      const plain = code === "#" || variant === "Wall" ? palette.wall : code === " " ? palette.page : undefined;
      const look = this.variants.get(variant) ?? (plain ? filled(plain) : palette.wash(taken.symbols++));
      this.variants.set(variant, look);
      this.tiles.set(name, value === undefined ? look : { ...look, text: ARROWS.get(value) ?? value });
    }
  }

  /**
   * @param {Value} value
   * @returns {Look | undefined} Nothing for an empty cell.
   */
  look(value) {
    if (value === this.layer.empty) return undefined;
    if (typeof value === "string") return this.tiles.get(value) ?? this.other;
    const { least, most } = this.range;
    // The square root keeps small values apart when a few are very large.
    return along(this.ramp, most > least ? Math.sqrt((value - least) / (most - least)) : 0.5);
  }

  /**
   * @param {Value} value
   * @returns {string | undefined} What to write on the cell, if its symbol does not say it all.
   */
  text(value) {
    if (value === this.layer.empty) return undefined;
    if (typeof value === "number") return String(value);
    if (this.layer.type === "tiles") return this.tiles.get(value)?.text;
    if (value === "true") return undefined;
    return value === "forever" ? "∞" : (ARROWS.get(value) ?? value);
  }
}
