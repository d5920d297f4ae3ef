// Shows the replay player in a sandboxed frame. docs/replays.md describes the messages.

import { element, find } from "player/dom.js";
import type { Opening, PlayerMessage } from "player/embedding.js";

import { language, onLanguage, say } from "./language";
import { theme } from "./theme";

/** A trace and perhaps a verdict, both packed, and the place in them that the reader has come to. */
type Showing = Pick<Opening, "trace" | "verdict" | "address">;

export class Viewer {
  private readonly pane = find("replay-pane", HTMLElement);
  private readonly frames = find("frames", HTMLElement);
  private replay: Showing | undefined;
  private isStale = false;
  /** It is shown in place of the replay, until it is closed. */
  private counterexample: Showing | undefined;
  /** The newest frame. It stays behind the one before it until it has drawn, so that an edit causes no flash. */
  private frame: HTMLIFrameElement | undefined;

  constructor() {
    addEventListener("message", ({ source, data }: MessageEvent<PlayerMessage>) => {
      if (this.frame && source === this.frame.contentWindow) this.receive(this.frame, data);
    });
    onLanguage(() => this.render());
    find("close-counterexample", HTMLButtonElement).addEventListener("click", () => this.closeCounterexample());
  }

  /** With `keepsPlace` it opens at the step where the reader left the last one. */
  showReplay(trace: string, keepsPlace: boolean): void {
    this.replay = { trace, verdict: null, address: keepsPlace ? (this.replay?.address ?? "") : "" };
    this.isStale = false;
    this.counterexample = undefined;
    this.render();
  }

  /** Says that the last replay is no longer that of the input and the rules. */
  markStale(): void {
    this.isStale = true;
    this.closeCounterexample();
    this.decorate();
  }

  showCounterexample(trace: string, verdict: string): void {
    this.counterexample = { trace, verdict, address: "" };
    this.render();
  }

  closeCounterexample(): void {
    if (!this.counterexample) return;
    this.counterexample = undefined;
    this.render();
  }

  followTheme(): void {
    this.frame?.contentWindow?.postMessage({ theme: theme() }, "*");
  }

  private get showing(): Showing | undefined {
    return this.counterexample ?? this.replay;
  }

  private render(): void {
    this.decorate();
    if (this.frame?.classList.contains("pending") || !this.showing) this.frame?.remove();
    if (!this.showing) return;
    this.frame = Object.assign(element("iframe", "pending"), { src: "player.html", title: say("replay") });
    this.frame.sandbox.add("allow-scripts");
    this.frames.append(this.frame);
  }

  private decorate(): void {
    const state = this.counterexample ? "counterexample" : this.isStale ? "stale" : "replay";
    this.pane.dataset.state = state;
    this.frames.inert = state === "stale";
  }

  private receive(frame: HTMLIFrameElement, message: PlayerMessage): void {
    const { showing } = this;
    if (!showing) return;
    if (message.player === "ready") {
      const play = showing.verdict === null && showing.address === "";
      // A sandboxed frame has no origin that could be named.
      frame.contentWindow?.postMessage({ ...showing, language, theme: theme(), play } satisfies Opening, "*");
    } else if (message.player === "shown") {
      frame.classList.remove("pending");
      frame.previousElementSibling?.remove();
    } else {
      showing.address = message.address;
    }
  }
}
