// Colours and indents a rules file. The tokens are those of the replay player.

import { indentService } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { tokens } from "player/tokens.js";

const colors = EditorView.decorations.of(({ state: { doc }, viewport }) => {
  const marks = [];
  for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
    const line = doc.line(number);
    for (const { kind, from, to } of tokens(line.text)) {
      marks.push(Decoration.mark({ class: kind }).range(line.from + from, line.from + to));
    }
  }
  return Decoration.set(marks);
});

/** A line is indented like the one before it, but for a block that has opened there or closes here. */
const indentation = indentService.of((context, position) => {
  const line = context.lineAt(position);
  if (line.from === 0) return 0;
  const before = context.lineAt(line.from === context.simulatedBreak ? line.from : line.from - 1, -1);
  const opens = /[{[(]\s*$/.test(before.text);
  const closes = /^\s*[}\])]/.test(context.textAfterPos(position));
  const depth = context.countColumn(before.text, before.text.search(/\S|$/));
  return Math.max(0, depth + context.unit * (Number(opens) - Number(closes)));
});

export const rulesSyntax: Extension = [
  colors,
  indentation,
  EditorState.languageData.of(() => [{ commentTokens: { line: "#" }, indentOnInput: /^\s*\}$/ }]),
];
