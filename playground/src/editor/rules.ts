// Connects the editor of the rules to the language server: diagnostics, hover, completion and formatting.

import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { isolateHistory } from "@codemirror/commands";
import { linter, lintGutter, lintKeymap, type LintSource } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import { hoverTooltip, keymap, type EditorView, type HoverTooltipSource } from "@codemirror/view";
import { element } from "player/dom.js";

import type { Markup, Position, Range } from "../core/contract";
import type { Core } from "../core/core";
import { rulesSyntax } from "./rules-syntax";

const ERROR = 1;
const PAUSE_MILLISECONDS = 300;
const NAME_CHARACTERS = /[\p{L}\p{N}_]*/u;

export function rulesLanguage(server: Core): Extension {
  const format = (view: EditorView): boolean => {
    void formatRules(server, view);
    return true;
  };
  return [
    rulesSyntax,
    linter(diagnostics(server), { delay: PAUSE_MILLISECONDS }),
    lintGutter(),
    hoverTooltip(hover(server)),
    autocompletion({ override: [completions(server)], icons: false }),
    keymap.of([...lintKeymap, { key: "Shift-Alt-f", run: format }]),
  ];
}

/** Rules with a syntax error are left alone, and so are rules that were edited meanwhile. */
export async function formatRules(server: Core, view: EditorView): Promise<void> {
  const { doc, selection } = view.state;
  const edit = (await server.call("formatting", { rules: doc.toString() }))?.at(0);
  if (!edit || view.state.doc !== doc) return;
  const insert = view.state.toText(edit.newText);
  view.dispatch({
    changes: { from: 0, to: doc.length, insert },
    selection: { anchor: offsetOf(insert, positionOf(doc, selection.main.head)) },
    annotations: isolateHistory.of("full"),
  });
}

function diagnostics(server: Core): LintSource {
  return async ({ state: { doc } }) => {
    const found = await server.call("diagnostics", { rules: doc.toString() });
    return found.map(({ range, severity, message }) => ({
      ...spanOf(doc, range),
      severity: severity === ERROR ? "error" : "warning",
      message,
      renderMessage: () => element("span", "", ...withCode(message)),
    }));
  };
}

function hover(server: Core): HoverTooltipSource {
  return async ({ state: { doc } }, offset) => {
    const found = await server.call("hover", { rules: doc.toString(), position: positionOf(doc, offset) });
    if (!found) return null;
    const { from, to } = spanOf(doc, found.range);
    return { pos: from, end: to, create: () => ({ dom: documentation(found.contents) }) };
  };
}

function completions(server: Core): CompletionSource {
  return async (context) => {
    const { state, pos, explicit } = context;
    const before = state.sliceDoc(state.doc.lineAt(pos).from, pos);
    const word = new RegExp(`${NAME_CHARACTERS.source}$`, "u").exec(before)?.[0] ?? "";
    const isWanted = explicit || (word === "" ? /[^.]\.$/.test(before) : !/^\d/.test(word));
    if (!isWanted) return null;
    const found = await server.call("completions", {
      rules: state.doc.toString(),
      position: positionOf(state.doc, pos),
    });
    const options = found.map(({ label, detail, documentation: doc }) => ({
      label,
      detail,
      info: doc && ((): HTMLElement => documentation(doc)),
    }));
    return { from: pos - word.length, options, validFor: new RegExp(`^${NAME_CHARACTERS.source}$`, "u") };
  };
}

/** Of Markdown, only code is shown as such. All else is the user's text, and stays text. */
function documentation({ value }: Markup): HTMLElement {
  const parts = value.split(/^```.*$/m).map((part, index) => {
    return index % 2 === 1 ? element("pre", "", part.trim()) : element("p", "", ...withCode(part.trim()));
  });
  return element("div", "documentation", ...parts.filter((part) => part.textContent !== ""));
}

function withCode(text: string): (Node | string)[] {
  return text.split("`").map((part, index) => (index % 2 === 1 ? element("code", "", part) : part));
}

function positionOf(doc: Text, offset: number): Position {
  const { number, from } = doc.lineAt(offset);
  return { line: number - 1, character: offset - from };
}

function offsetOf(doc: Text, { line, character }: Position): number {
  const { from, to } = doc.line(Math.min(line + 1, doc.lines));
  return Math.min(from + character, to);
}

function spanOf(doc: Text, { start, end }: Range): { from: number; to: number } {
  return { from: offsetOf(doc, start), to: offsetOf(doc, end) };
}
