// What the editor knows of Python and JavaScript.

import { javascript } from "@codemirror/lang-javascript";
import { python } from "@codemirror/lang-python";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { keymap, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { element } from "player/dom.js";

import { saying } from "../page/language";
import type { Language } from "../solution/contract";

/** The classes are those of the rules' tokens. */
const COLORS = HighlightStyle.define([
  { tag: tags.keyword, class: "keyword" },
  { tag: tags.comment, class: "comment" },
  { tag: tags.string, class: "text" },
  { tag: [tags.number, tags.bool], class: "literal" },
]);

export function solutionLanguage(language: Language, search: () => void): Extension {
  const run = (): boolean => {
    search();
    return true;
  };
  return [
    language === "python" ? [python(), indentUnit.of("    ")] : javascript(),
    syntaxHighlighting(COLORS),
    placeholder(() => saying(element("span", ""), "solutionHint")),
    keymap.of([{ key: "Mod-Enter", run }]),
  ];
}
