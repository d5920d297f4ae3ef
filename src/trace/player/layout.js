// Lays the faces of a world out on a plane, in units of one cell: joined faces unfolded, the rest side by side.
// Its twin for SVG is `figure/layout.rs`.

/** @import { Cell, Edge, World } from "player/events.js" */
/** @import { Scene } from "player/timeline.js" */

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

export const SIDES = ["north", "east", "south", "west"];
const COMPASS = ["north", "north_east", "east", "south_east", "south", "south_west", "west", "north_west"];
const HEX_COMPASS = ["north_east", "east", "south_east", "south_west", "west", "north_west"];
/** From the middle of a hexagon that is one unit wide to its corners. */
export const HEX_RADIUS = 1 / Math.sqrt(3);
const HEX_ROW_PITCH = 1.5 * HEX_RADIUS;
/** The room between two unfolded faces, which their names need. */
export const HINGE = 1;

/**
 * @param {Point} point
 * @param {number} turns Quarter turns clockwise.
 * @returns {Point}
 */
export function turned([x, y], turns) {
  switch (turns & 3) {
    case 0:
      return [x, y];
    case 1:
      return [-y, x];
    case 2:
      return [-x, -y];
    default:
      return [y, -x];
  }
}

/** A face in its place. */
export class Panel {
  /**
   * @param {World} world
   * @param {number} face
   * @param {Box} extent The first and last rows and columns to show.
   */
  constructor(world, face, extent) {
    this.world = world;
    this.face = face;
    this.extent = extent;
    this.hex = world.lattice === "hex";
    this.x = 0;
    this.y = 0;
    this.turns = 0;
  }

  /**
   * @param {number} row
   * @returns {number}
   */
  indent(row) {
    return this.hex && (row & 1) === (this.world.east_rows === "odd" ? 1 : 0) ? 0.5 : 0;
  }

  /**
   * @param {number} row
   * @param {number} column
   * @returns {Point}
   */
  centre(row, column) {
    const [x, y] = turned([column + this.indent(row), this.hex ? row * HEX_ROW_PITCH : row], this.turns);
    return [this.x + x, this.y + y];
  }

  /**
   * The cell nearest to a point, which may be off the face.
   * @param {Point} point
   * @returns {Cell}
   */
  cellAt([x, y]) {
    const [across, down] = turned([x - this.x, y - this.y], -this.turns);
    const row = Math.round(this.hex ? down / HEX_ROW_PITCH : down);
    return [row, Math.round(across - this.indent(row)), this.face];
  }

  /**
   * The room that some rows and columns take.
   * @param {Box} cells
   * @returns {Box}
   */
  box({ top, left, bottom, right } = this.extent) {
    if (this.hex) {
      const [north, south] = [this.centre(top, 0)[1], this.centre(bottom, 0)[1]];
      return {
        left: this.x + left - 0.5,
        right: this.x + right + 1,
        top: north - HEX_RADIUS,
        bottom: south + HEX_RADIUS,
      };
    }
    const [[x1, y1], [x2, y2]] = [this.centre(top, left), this.centre(bottom, right)];
    return {
      left: Math.min(x1, x2) - 0.5,
      right: Math.max(x1, x2) + 0.5,
      top: Math.min(y1, y2) - 0.5,
      bottom: Math.max(y1, y2) + 0.5,
    };
  }

  /**
   * @param {string} direction
   * @returns {number | undefined} Clockwise from up on the screen, if the direction lies in the plane and has a name.
   */
  angle(direction) {
    const index = (this.hex ? HEX_COMPASS : COMPASS).indexOf(direction);
    if (index < 0) return undefined;
    return this.hex ? ((index + 0.5) * Math.PI) / 3 : ((index + 2 * this.turns) * Math.PI) / 4;
  }

  /** @returns {Box} The rows and columns that are in the world. */
  inner() {
    if (this.world.endless !== undefined) return this.extent;
    const { origin, faces } = this.world;
    const { rows, columns } = faces[this.face];
    return { top: origin, left: origin, bottom: origin + rows - 1, right: origin + columns - 1 };
  }

  /**
   * @param {Edge} edge
   * @returns {boolean}
   */
  endsAt({ first: [row, column], side }) {
    const { top, left, bottom, right } = this.extent;
    return { north: row === top, south: row === bottom, west: column === left, east: column === right }[side];
  }

  /**
   * @param {Edge} edge
   * @returns {Point} One unit out across the edge.
   */
  outward(edge) {
    return turned([0, -1], SIDES.indexOf(edge.side) + this.turns);
  }
}

export class Layout {
  /**
   * @param {Scene} scene
   * @param {World} world
   * @param {number} aspect The width of the room over its height.
   */
  constructor(scene, world, aspect) {
    this.extents = scene.extents;
    this.firstFace = scene.board.firstFace;
    this.panels = scene.extents.map((extent, index) => new Panel(world, this.firstFace + index, extent));
    /** @type {Set<[Edge, Edge]>} The joins whose edges lie side by side. */
    this.hinges = new Set();
    const joins = world.joins ?? [];
    const loose = new Set(this.panels);
    const groups = [];
    for (const panel of this.panels) if (loose.delete(panel)) groups.push(this.unfold(panel, joins, loose));
    arrange(groups, aspect);
    /** The joins that could not be laid flat. */
    this.seams = joins.filter((join) => !this.hinges.has(join));
    this.box = enclosing(this.panels);
  }

  /**
   * @param {Cell} cell
   * @returns {Panel}
   */
  panelOf(cell) {
    return this.panels[(cell[2] ?? 0) - this.firstFace];
  }

  /**
   * @param {Cell} cell
   * @returns {Point}
   */
  centre(cell) {
    return this.panelOf(cell).centre(cell[0], cell[1]);
  }

  /**
   * @param {Point} point
   * @returns {Cell | undefined}
   */
  cellAt(point) {
    for (const panel of this.panels) {
      const cell = panel.cellAt(point);
      const { top, left, bottom, right } = panel.extent;
      if (cell[0] >= top && cell[0] <= bottom && cell[1] >= left && cell[1] <= right) return cell;
    }
    return undefined;
  }

  /**
   * Unfolds, breadth first, every face not yet placed that joins lead to from `root` across outer edges.
   * @param {Panel} root
   * @param {[Edge, Edge][]} joins
   * @param {Set<Panel>} loose
   * @returns {Panel[]}
   */
  unfold(root, joins, loose) {
    const group = [root];
    for (const fixed of group) {
      for (const join of joins) {
        const [near, far] = this.panelOf(join[0].first) === fixed ? join : [join[1], join[0]];
        const free = this.panelOf(far.first);
        if (this.panelOf(near.first) !== fixed || !loose.has(free) || !fixed.endsAt(near) || !free.endsAt(far))
          continue;
        const [[x, y], [outX, outY]] = [this.centre(near.first), fixed.outward(near)];
        free.turns = (SIDES.indexOf(near.side) + fixed.turns + 2 - SIDES.indexOf(far.side)) & 3;
        const [fromX, fromY] = this.centre(far.first);
        free.x += x + outX * (1 + HINGE) - fromX;
        free.y += y + outY * (1 + HINGE) - fromY;
        if (group.some((placed) => overlap(placed.box(), free.box()))) {
          free.turns = 0;
          continue;
        }
        loose.delete(free);
        group.push(free);
        this.hinges.add(join);
      }
    }
    return group;
  }
}

/**
 * Packs groups of faces into rows, choosing the length of row that lets them be drawn largest.
 * @param {Panel[][]} groups
 * @param {number} aspect
 */
function arrange(groups, aspect) {
  const boxes = groups.map(enclosing);
  const widths = boxes.map((box) => box.right - box.left);
  const heights = boxes.map((box) => box.bottom - box.top);
  const gap = Math.max(1.2, 0.08 * Math.sqrt(groups.length) * largest(heights) * 0.5);
  let best = { span: Infinity, corners: /** @type {Point[]} */ ([]) };
  for (let perRow = 1; perRow <= Math.min(groups.length, 200); perRow++) {
    /** @type {Point[]} */
    const corners = [];
    let [width, y] = [0, 0];
    for (let first = 0; first < groups.length; first += perRow) {
      const tallest = largest(heights.slice(first, first + perRow));
      let x = 0;
      for (let index = first; index < Math.min(first + perRow, groups.length); index++) {
        corners.push([x, y + (tallest - heights[index]) / 2]);
        x += widths[index] + gap;
      }
      width = Math.max(width, x - gap);
      y += tallest + gap;
    }
    const span = Math.max(width / aspect, y - gap);
    if (span < best.span) best = { span, corners };
  }
  best.corners.forEach(([x, y], index) => {
    for (const panel of groups[index]) {
      panel.x += x - boxes[index].left;
      panel.y += y - boxes[index].top;
    }
  });
}

/**
 * @param {number[]} numbers
 * @returns {number}
 */
function largest(numbers) {
  return numbers.reduce((a, b) => Math.max(a, b), 0);
}

/**
 * @param {Panel[]} panels
 * @returns {Box}
 */
function enclosing(panels) {
  return panels
    .map((panel) => panel.box())
    .reduce((a, b) => ({
      left: Math.min(a.left, b.left),
      top: Math.min(a.top, b.top),
      right: Math.max(a.right, b.right),
      bottom: Math.max(a.bottom, b.bottom),
    }));
}

/**
 * @param {Box} a
 * @param {Box} b
 * @returns {boolean}
 */
export function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}
