// Starts the playground, and opens the sheet that the page's address names.
//
// `work/` is what the user has made, and `page/` has a file for each part of the page. Those call on the Rust
// `core/`, on a `solution/` and on the `editor/`.

import { Core } from "./core/core";
import { AnswerPane } from "./page/answer";
import { startInputPane } from "./page/input-pane";
import { startLanguage, type Blanks, type Phrase } from "./page/language";
import { startMasthead, warn } from "./page/masthead";
import { reasonOf } from "./page/parts";
import { Picker } from "./page/picker";
import { startRulesPane } from "./page/rules-pane";
import { startSharing } from "./page/share";
import { startSolutionPane } from "./page/solution-pane";
import { Tabs } from "./page/tabs";
import { startTheme } from "./page/theme";
import { startTimeLimit } from "./page/time-limit";
import { Viewer } from "./page/viewer";
import { Desk } from "./work/desk";
import { LinkError } from "./work/link";
import { FIRST_PUZZLE, openSheet, type Sheet } from "./work/sheet";
import { didSearchCrash, loadSettings } from "./work/storage";

const library = new Core();
const tabs = new Tabs();
const viewer = new Viewer();

interface Found {
  sheet: Sheet;
  /** Why the address could not be followed, so that the sheet is the last one in its place. */
  warning?: [Phrase, Blanks?];
}

async function sheetAtAddress(): Promise<Found> {
  const name = new URLSearchParams(`name=${location.hash.slice(1)}`).get("name") ?? "";
  let warning: Found["warning"];
  try {
    const sheet = name === "" ? undefined : await openSheet(library, name);
    if (sheet) return { sheet };
    if (name !== "") warning = ["unknownPuzzle", { name: name.slice(0, 60) }];
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    warning = [error.reason];
  }
  const sheet =
    (await openSheet(library, loadSettings().last ?? FIRST_PUZZLE)) ?? (await openSheet(library, FIRST_PUZZLE));
  if (!sheet) throw new Error(`the library has no ${FIRST_PUZZLE}`);
  return { sheet, warning };
}

async function start(): Promise<void> {
  const first = await sheetAtAddress();
  const desk = new Desk(first.sheet);
  const answer = new AnswerPane(desk, viewer);
  startTimeLimit(desk, () => answer.refresh());
  startInputPane(desk, (size) => answer.draw(size));
  startMasthead(desk);
  startSharing(desk);
  new Picker(library);
  tabs.onFirstUse("rules", () => void startRulesPane(desk).catch(fail));
  tabs.onFirstUse("solution", () => void startSolutionPane(desk, viewer, tabs).catch(fail));

  const open = ({ sheet, warning }: Found): void => {
    desk.open(sheet);
    if (warning) warn(...warning);
    if (location.hash === "#demo") tabs.show("solution");
    if (location.hash === "#new") tabs.show("rules");
  };
  addEventListener("hashchange", () => void sheetAtAddress().then(open, fail));
  open(first);
  if (didSearchCrash()) warn("crashed");
  for (const part of document.querySelectorAll("[inert]")) part.removeAttribute("inert");
}

function fail(error: unknown): void {
  warn("cannotStart", { reason: reasonOf(error) });
}

startLanguage();
startTheme(() => viewer.followTheme());
start().catch(fail);
