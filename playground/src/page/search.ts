// Runs a stress test. The core, in one worker, draws, judges and shrinks, and asks for each run of the solution,
// which happens in another.

import { element, find } from "player/dom.js";

import type { Job, Outcome, Report, Stage } from "../core/contract";
import { Core } from "../core/core";
import type { Language } from "../solution/contract";
import { BuildError, Solution } from "../solution/solution";
import type { Desk } from "../work/desk";
import { markSearching } from "../work/storage";
import type { SolutionLanguage } from "../work/work";
import { commandAtHome, FILE_NAMES } from "./at-home";
import { saying, type Blanks, type Phrase } from "./language";
import { button, listing, newSeed, paragraph, problemList, reasonOf } from "./parts";
import type { Tabs } from "./tabs";
import type { Viewer } from "./viewer";

/** After Stop, the core has this long to report what it has found. It hears nothing while the rules run. */
const WINDING_UP_MILLISECONDS = 1500;
const SHOWN_INPUT = 2000;

export function runsHere(language: SolutionLanguage): language is Language {
  return language === "python" || language === "javascript";
}

/** Aborting `solution` interrupts a search, as Ctrl-C does. Aborting `core` ends it with nothing to show. */
interface Running {
  solution: AbortController;
  core: AbortController;
}

export class Search {
  private readonly button = find("find", HTMLButtonElement);
  private readonly status = find("search-status", HTMLElement);
  private readonly progress = find("search-progress", HTMLProgressElement);
  private readonly result = find("result", HTMLElement);
  private readonly introduction = [...this.result.children];
  private running: Running | undefined;

  constructor(
    private readonly desk: Desk,
    private readonly viewer: Viewer,
    private readonly tabs: Tabs,
    private readonly selectLine: (line: number) => void,
  ) {
    this.button.addEventListener("click", () => (this.running ? this.stop(this.running) : void this.start()));
    desk.onOpen(() => this.forget());
    desk.onEdit(({ language }) => {
      if (language !== desk.work.language) this.forget();
    });
  }

  async start(): Promise<void> {
    const { language } = this.desk.work;
    if (this.running || !runsHere(language)) return;
    const text = this.desk.work[language];
    if (text.trim() === "") return this.result.replaceChildren(paragraph("failure", "noSolution"));
    const running = { solution: new AbortController(), core: new AbortController() };
    this.setRunning(running);
    this.result.replaceChildren();
    this.viewer.closeCounterexample();
    const shown = await this.search(language, text, running).catch((error: unknown) => this.failure(error, running));
    this.finish(running, shown);
  }

  /** A search that has been forgotten meanwhile shows nothing. */
  private finish(running: Running, shown: HTMLElement[]): void {
    running.solution.abort();
    if (this.running !== running) return;
    this.setRunning(undefined);
    this.result.replaceChildren(...shown);
  }

  private async search(language: Language, text: string, running: Running): Promise<HTMLElement[]> {
    const { job } = this.desk;
    this.tell(language === "python" ? "loadingPython" : "starting");
    const solution = await Solution.build(language, text, running.solution.signal);
    const core = new Core();
    const { signal } = running.core;
    const outcome = await core.call(
      "stress",
      { job, seed: newSeed(), solution: { name: FILE_NAMES[language], text } },
      { signal, run: (request) => solution.run(request), onProgress: (stage) => this.follow(stage) },
    );
    // A core that has been interrupted stays so, and a new one makes the replay.
    core.close();
    const { value: report } = outcome;
    if (report?.ending !== "counterexample") return this.describe(outcome, job);
    this.tell("starting");
    const replay = await core.call("replay", { job: { ...job, multi: report.multi }, input: report.input }, { signal });
    core.close();
    const show = (): void => {
      this.viewer.showCounterexample(replay.value ?? "", report.verdict);
      this.tabs.revealReplay();
    };
    show();
    return this.describe(outcome, job, button("show", show));
  }

  private describe({ value: report, problems }: Outcome<Report>, job: Job, ...actions: HTMLElement[]): HTMLElement[] {
    if (!report) return [paragraph("headline bad", "untestable"), ...problemList(problems)];
    const { passed, multi } = report;
    // A counterexample's page has the notes.
    const notes = report.ending === "counterexample" ? [] : report.notes.map((note) => paragraph("", "note", { note }));
    if (multi && !job.multi) notes.unshift(paragraph("", "addedCount"));
    if (report.ending === "noDifference") {
      if (report.isInterrupted) return [paragraph("headline", "interrupted", { passed }), ...notes];
      const headline = paragraph("headline good", "noDifference", { passed });
      const more = [paragraph("faint", "notAtLimits"), ...commandAtHome(this.desk)];
      return [headline, ...notes, listing("faint wrapped", report.coverage), ...more];
    }
    const { input } = report;
    const use = button("useInput", () => {
      this.desk.edit({ input, multi });
      this.tabs.show("input");
    });
    return [
      element("div", "actions", paragraph("headline bad", report.ending), element("div", "actions", ...actions, use)),
      listing("sample", input.length > SHOWN_INPUT ? `${input.slice(0, SHOWN_INPUT)}…` : input),
      ...problemList(problems),
      ...notes,
    ];
  }

  private failure(error: unknown, { solution }: Running): HTMLElement[] {
    if (solution.signal.aborted) return [paragraph("headline", "stopped")];
    if (!(error instanceof BuildError)) return [paragraph("failure", "failed", { reason: reasonOf(error) })];
    if (error.line !== undefined) this.selectLine(error.line);
    return [paragraph("headline bad", "syntaxError"), ...problemList([{ isError: true, text: error.message }])];
  }

  private stop({ solution, core }: Running): void {
    solution.abort();
    setTimeout(() => core.abort(), WINDING_UP_MILLISECONDS);
  }

  private forget(): void {
    this.running?.solution.abort();
    this.running?.core.abort();
    this.setRunning(undefined);
    this.result.replaceChildren(...this.introduction);
  }

  private setRunning(running: Running | undefined): void {
    this.running = running;
    markSearching(running !== undefined);
    saying(this.button, running ? "stop" : "find");
    this.button.classList.toggle("primary", !running);
    find("searching", HTMLElement).hidden = !running;
  }

  private follow({ stage, ...blanks }: Stage): void {
    this.tell(stage, blanks);
    if ("done" in blanks) this.progress.value = blanks.done;
  }

  private tell(phrase: Phrase, blanks?: Blanks): void {
    saying(this.status, phrase, blanks);
    this.progress.removeAttribute("value");
  }
}
