// Gives every frame an address, and keeps the page's own in step with the frame that is shown.

/** @import { Host } from "player/host.js" */
/** @import { Frame } from "player/timeline.js" */

/** Milliseconds between two rewrites of the page's address. Browsers refuse a page that is much quicker. */
const REWRITE_INTERVAL = 350;

/** `12` is step 12, and `12+3` the third frame after it, of whatever sort. `0` is the start. */
export class Addresses {
  /** @param {Frame[]} frames */
  constructor(frames) {
    /** @type {Map<number, number>} The index of each step's frame. */
    this.steps = new Map();
    frames.forEach(({ event }, index) => event.event === "step" && this.steps.set(event.step, index));
    const [first = 1] = this.steps.keys();
    this.firstStep = first;
    // The start stands for the last step that `--steps` left out, so what follows keeps its address.
    let latest = first - 1;
    /** The last step at or before each frame. */
    this.bases = frames.map(({ event }) => (latest = event.event === "step" ? event.step : latest));
    this.lastStep = latest;
  }

  /**
   * @param {number} index
   * @returns {string}
   */
  of(index) {
    if (index === 0) return "0";
    const base = this.bases[index];
    const past = index - (this.steps.get(base) ?? 0);
    return past === 0 ? String(base) : `${base}+${past}`;
  }

  /**
   * @param {string} address
   * @returns {number | undefined} The index of its frame, if there is one.
   */
  find(address) {
    const match = /^(\d+)(?:\+(\d+))?$/.exec(address);
    if (match === null) return undefined;
    const [base, past] = [Number(match[1]), Number(match[2] ?? 0)];
    if (past === 0) return base === 0 ? 0 : this.steps.get(base);
    const index = (this.steps.get(base) ?? 0) + past;
    return this.bases[index] === base ? index : undefined;
  }

  /**
   * @param {string} address It may come from another run, which had other steps.
   * @returns {number | undefined} Its frame, or else the step that it counts from, or the end if it is past that.
   */
  findNearest(address) {
    const step = parseInt(address, 10);
    return this.find(address) ?? (step > this.lastStep ? this.bases.length - 1 : this.steps.get(step));
  }
}

/** Keeps the host's address and the frame that is shown in step. */
export class AddressBar {
  /**
   * @param {Addresses} addresses
   * @param {Host} host
   * @param {(index: number) => void} go
   */
  constructor(addresses, host, go) {
    this.addresses = addresses;
    this.host = host;
    this.go = go;
    /** The address as it was last read or written. */
    this.known = host.address();
    /** @type {number | undefined} A frame whose address is yet to be written. */
    this.waiting = undefined;
    this.resting = false;
    host.onNavigate(() => this.follow());
  }

  /** @returns {number} The frame that the host's address names, or else the start. */
  named() {
    const { addresses, host } = this;
    return (host.isEmbedded ? addresses.findNearest(host.address()) : addresses.find(host.address())) ?? 0;
  }

  follow() {
    this.known = this.host.address();
    this.waiting = undefined;
    this.go(this.named());
  }

  /** @param {number} index */
  show(index) {
    this.waiting = index;
    if (!this.resting) this.writeWaiting();
  }

  writeWaiting() {
    const index = this.waiting;
    this.waiting = undefined;
    // Two addresses are left alone: one that opens this frame already, and one that is about to be followed.
    this.resting = index !== undefined && index !== this.named() && this.host.address() === this.known;
    if (index === undefined || !this.resting) return;
    this.write(index);
    setTimeout(() => this.writeWaiting(), REWRITE_INTERVAL);
  }

  /** @param {number} index */
  write(index) {
    this.host.replaceAddress(this.addresses.of(index));
    this.known = this.host.address();
  }
}
