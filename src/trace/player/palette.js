// How values look. Colours come from the style sheets, and every colour has a symbol or a number beside it.
// Its twins for SVG are `figure/palette.rs` and `figure/style.rs`.

/** @import { Value } from "player/events.js" */
/** @import { Layer, ValueLook } from "player/start.js" */

/** @typedef {[number, number, number]} Rgb */
/**
 * @typedef {object} Look
 * @property {Rgb} rgb
 * @property {string} fill
 * @property {string} ink
 * @property {number} [symbol] Which of the pen's small shapes it has.
 * @property {string} [glyph] What is written in place of that shape, where there is room.
 * @property {boolean} [isTelling] Whether a search must leave it in view, and put its own number in a corner.
 */

const HUES = 8;
const RAMP_STEPS = 48;
/** The colours that a rules file can name, each with the hue that could be taken for it. */
const NAMED_COLOURS = new Map(
  Object.entries({ red: 3, orange: 1, yellow: 1, green: 2, cyan: 5, blue: 0, purple: 4, pink: 6, brown: 1 }),
);
const NEUTRAL_COLOURS = ["grey", "black", "white"];
/** A tile's value that is longer than this is shown by the tile's code. */
const LONGEST_TILE_VALUE = 3;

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
    this.named = new Map([...NAMED_COLOURS.keys(), ...NEUTRAL_COLOURS].map((name) => [name, read(`colour-${name}`)]));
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
   * @param {Rgb} rgb
   * @returns {Look[]} A ramp of one colour, from faint to full.
   */
  shades(rgb) {
    return this.ramp([mix(this.cell, rgb, 0.22), mix(this.cell, rgb, 0.62), mix(rgb, this.ink, 0.15)]);
  }

  /**
   * @param {number} index
   * @param {(string | undefined)[]} avoided The names of colours that other things have.
   * @returns {Look}
   */
  hue(index, avoided = []) {
    const taken = avoided.map((name) => NAMED_COLOURS.get(name ?? ""));
    const free = this.hues.filter((_, hue) => !taken.includes(hue));
    return filled(free[((index % free.length) + free.length) % free.length]);
  }

  /**
   * @param {string | undefined} name
   * @returns {Look | undefined}
   */
  colour(name) {
    const rgb = this.named.get(name ?? "");
    return rgb && filled(rgb);
  }

  /**
   * A wash of a hue, with a symbol of its own.
   * @param {number} index
   * @param {(string | undefined)[]} avoided
   * @returns {Look}
   */
  wash(index, avoided = []) {
    const { rgb } = this.hue(index + 1, avoided);
    return { ...filled(mix(this.cell, rgb, 0.36)), ink: css(mix(rgb, this.ink, 0.4)), symbol: index };
  }

  /**
   * The fill of a cell whose value has a named colour or a role. A piece of that colour stands out on it.
   * @param {ValueLook} stated
   * @returns {Look | undefined}
   */
  cellFill({ color, role }) {
    const rgb = this.colour(color)?.rgb;
    if (role === "wall") return filled(rgb === undefined ? this.wall : mix(rgb, this.wall, 0.35));
    if (rgb === undefined) return role === "void" ? filled(this.page) : undefined;
    const isPure = color === "black" || color === "white";
    return filled(mix(this.cell, rgb, isPure ? 1 : role === "ground" ? 0.28 : 0.8));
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
   * @param {{least: number, most: number}} range Of its numbers, without the default.
   * @param {Palette} palette
   * @param {{symbols: number, ramps: number}} taken What earlier layers use, so that no two look alike.
   */
  constructor(layer, range, palette, taken) {
    const { type, empty, looks = [] } = layer;
    const stated = new Map(looks.map((look) => [look.value, look]));
    const general = stated.get(undefined) ?? {};
    const avoided = looks.map(({ color }) => color);
    this.layer = layer;
    this.palette = palette;
    /** The value that is drawn as an empty cell, if there is one. */
    this.ground = looks.find(({ role }) => role === "ground")?.value ?? (stated.has(empty) ? undefined : empty);
    this.groundLook = this.ground === undefined ? undefined : palette.cellFill(stated.get(this.ground) ?? {});
    this.range =
      typeof empty === "number" && empty !== this.ground
        ? { least: Math.min(range.least, empty), most: Math.max(range.most, empty) }
        : range;
    const wash = palette.wash(type === "tiles" ? 0 : taken.symbols++, avoided);
    /** @type {Look} The look of a value that has none of its own, and is not on the ramp. */
    this.other = { ...wash, ...palette.cellFill(general), glyph: general.symbol };
    const shade = palette.colour(general.color)?.rgb;
    const isSecond = type === "int" && shade === undefined && taken.ramps++ % 2 === 1;
    this.ramp = shade === undefined ? (isSecond ? palette.cold : palette.heat) : palette.shades(shade);
    /** @type {Map<Value, Look>} The values that have a look of their own. */
    this.looks = new Map();
    if (type === "tiles") this.addTiles(stated, palette, taken);
    for (const look of type === "tiles" ? [] : looks) {
      if (look.value === undefined || (look.color ?? look.symbol) === undefined) continue;
      const fill = palette.cellFill(look) ?? this.other;
      this.looks.set(look.value, { ...fill, symbol: taken.symbols++, glyph: look.symbol ?? general.symbol });
    }
  }

  /**
   * The values of a tile share its colour, unless they are letters or stand for colours.
   * @param {Map<Value | undefined, ValueLook>} stated
   * @param {Palette} palette
   * @param {{symbols: number}} taken
   */
  addTiles(stated, palette, taken) {
    const avoided = [...new Set([...stated.values()].map(({ color }) => color))];
    /** @type {Map<string, Look>} */
    const washes = new Map();
    let walls = 0;
    for (const { name, code = "" } of this.layer.tiles ?? []) {
      if (name === this.ground) continue;
      const look = stated.get(name) ?? {};
      const fill = palette.cellFill(look);
      if (fill !== undefined && look.symbol === undefined && (look.role === "void" || (look.role && walls++ === 0))) {
        this.looks.set(name, fill);
        continue;
      }
      const { variant, value = "" } = splitTile(name);
      const arrow = ARROWS.get(value);
      const group = arrow === undefined && (/^\p{L}$/u.test(code) || /colou?r/i.test(variant)) ? name : variant;
      const wash = washes.get(group) ?? palette.wash(taken.symbols++, avoided);
      washes.set(group, wash);
      // A number could be taken for a distance or an amount, and a full stop is hardly seen.
      const sign = look.symbol ?? arrow ?? (/^(-?\d*|\.)$/.test(code) && code !== "-" ? undefined : code);
      const glyph = sign ?? (value !== "" && value.length <= LONGEST_TILE_VALUE ? value : undefined);
      const isTelling = glyph !== undefined && (look.color !== undefined || glyph === value || glyph === arrow);
      this.looks.set(name, { ...wash, ...fill, glyph, isTelling });
    }
  }

  /**
   * @param {Value} value
   * @returns {Look | undefined} Nothing for the ground.
   */
  look(value) {
    if (value === this.ground) return undefined;
    const own = this.looks.get(value);
    if (own !== undefined) return own;
    if (typeof value === "string") return this.ownerLook(value) ?? this.other;
    const { least, most } = this.range;
    // The square root keeps small values apart when a few are very large.
    const look = along(this.ramp, most > least ? Math.sqrt((value - least) / (most - least)) : 0.5);
    return this.other.glyph === undefined ? look : { ...this.other, ...look };
  }

  /**
   * @param {string} value
   * @returns {Look | undefined} If it names a piece, a wash of the hue that goes with that number.
   */
  ownerLook(value) {
    const number = /^[\p{L}\d_]+ (\d+)$/u.exec(value)?.[1];
    if (number === undefined || this.layer.looks !== undefined) return undefined;
    return { ...this.palette.wash(Number(number) - 2), symbol: this.other.symbol };
  }

  /**
   * @param {Value} value
   * @returns {string | undefined} What to write on the cell, if its symbol does not say it all.
   */
  text(value) {
    const look = this.look(value);
    if (look?.isTelling) return look.glyph;
    if (look === undefined || look.glyph !== undefined || this.layer.type === "tiles") return undefined;
    if (typeof value === "number") return String(value);
    return value === "true" || value === "false" ? undefined : briefText(value);
  }
}

/**
 * @param {string} value As a trace gives it, such as `{north: 2, west: 1}`.
 * @returns {string} The same in less room: `↑2 ←1`.
 */
function briefText(value) {
  if (value.startsWith('"')) return value.slice(1, -1);
  const items = value.replace(/^[[{](.+)[\]}]$/su, "$1").replaceAll(", ", " ");
  return items.replace(/(\w+)(: )?/g, (whole, word) => (word === "forever" ? "∞" : (ARROWS.get(word) ?? whole)));
}

/**
 * @param {string} name Such as `Wall` or `Key(3)`.
 * @returns {{variant: string, value: string | undefined}}
 */
export function splitTile(name) {
  const [, variant, value] = /^(.*?)(?:\((.*)\))?$/su.exec(name) ?? [];
  return { variant, value };
}
