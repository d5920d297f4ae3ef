// Keeps the answer and the replay in step with the rules and the input, and draws inputs.

import { find } from "player/dom.js";

import type { Outcome, Size } from "../core/contract";
import { Core } from "../core/core";
import type { Desk } from "../work/desk";
import { saying, type Phrase } from "./language";
import { button, copyButton, listing, newSeed, paragraph, problemList, reasonOf } from "./parts";
import type { Viewer } from "./viewer";

/** A run waits for this long a pause in the typing. */
const PAUSE_MILLISECONDS = 300;
/** A run that ends sooner than this shows no progress. */
const TICK_MILLISECONDS = 250;
const LONGEST_SHOWN = 100_000;

export class AnswerPane {
  private readonly core = new Core();
  private readonly pane = find("answer", HTMLElement);
  private readonly title = find("answer-title", HTMLElement);
  private readonly body = find("answer-body", HTMLElement);
  private readonly busy = find("answer-busy", HTMLElement);
  private readonly status = find("answer-status", HTMLElement);
  private output = "";
  private activity: Phrase = "running";
  private running: AbortController | undefined;
  private pause: number | undefined;
  /** Whether the replay on show is of the present input, so that its step is worth keeping. */
  private isSameInput = false;

  constructor(
    private readonly desk: Desk,
    private readonly viewer: Viewer,
  ) {
    find("answer-copy", HTMLElement).append(copyButton(() => this.output));
    find("answer-stop", HTMLButtonElement).addEventListener("click", () => this.stop());
    desk.onOpen(() => {
      this.isSameInput = false;
      this.refresh();
    });
    desk.onEdit((before) => {
      const { rules, input, multi } = desk.work;
      const isNewInput = input !== before.input || multi !== before.multi;
      if (!isNewInput && rules === before.rules) return;
      this.isSameInput &&= !isNewInput;
      this.cancel();
      this.pane.ariaBusy = "true";
      this.pause = setTimeout(() => this.refresh(), PAUSE_MILLISECONDS);
    });
  }

  refresh(): void {
    const run = { job: this.desk.job, input: this.desk.work.input };
    void this.start(async (signal) => {
      const answer = await this.core.call("answer", run, { signal });
      this.show(answer);
      this.activity = "recording";
      const replay = await this.core.call("replay", run, { signal });
      if (replay.value === null) {
        // Such as a world that is too large to trace.
        if (answer.value !== null) this.body.append(...problemList(replay.problems.filter((it) => it.isError)));
        this.viewer.markStale();
      } else {
        this.viewer.showReplay(replay.value, this.isSameInput);
        this.isSameInput = true;
      }
    });
  }

  draw(size: Size): void {
    void this.start(async (signal) => {
      const drawn = await this.core.call("draw", { job: this.desk.job, seed: newSeed(), size }, { signal });
      if (drawn.value === null) return this.show(drawn);
      this.desk.edit({ input: drawn.value });
      this.refresh();
    });
  }

  /** Does the work in place of any that is under way, and shows its progress. */
  private async start(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.cancel();
    const { signal } = (this.running = new AbortController());
    const started = performance.now();
    this.activity = "running";
    this.pane.ariaBusy = "true";
    const ticks = setInterval(() => {
      saying(this.status, this.activity, { seconds: Math.floor((performance.now() - started) / 1000) });
      this.busy.hidden = false;
    }, TICK_MILLISECONDS);
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) this.giveUp(paragraph("failure", "failed", { reason: reasonOf(error) }));
    } finally {
      clearInterval(ticks);
      this.busy.hidden = true;
    }
  }

  private cancel(): void {
    clearTimeout(this.pause);
    this.running?.abort();
  }

  private stop(): void {
    this.cancel();
    const again = button("runAgain", () => this.refresh());
    this.giveUp(paragraph("faint", "stopped"), again);
    again.focus();
  }

  /** An answer that has come already stays. */
  private giveUp(...explanation: HTMLElement[]): void {
    if (this.activity === "running") this.show({ value: null, problems: [] });
    this.body.append(...explanation);
    this.viewer.markStale();
  }

  private show({ value, problems }: Outcome<string>): void {
    this.output = value ?? "";
    this.pane.ariaBusy = "false";
    this.pane.classList.toggle("unanswered", value === null);
    saying(this.title, value === null ? "noAnswer" : "answer");
    const parts: HTMLElement[] = [];
    if (value === "") parts.push(paragraph("faint", "emptyAnswer"));
    else if (value !== null) parts.push(listing("output", value.slice(0, LONGEST_SHOWN)));
    if (this.output.length > LONGEST_SHOWN) parts.push(paragraph("faint", "longAnswer"));
    this.body.replaceChildren(...parts, ...problemList(problems));
  }
}
