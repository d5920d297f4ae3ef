// A CodeMirror editor, as both the rules and the solution have it. Its colours are in `editor.css`.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";

import { language, onLanguage } from "../page/language";

const KOREAN = {
  Find: "찾기",
  Replace: "바꿀 내용",
  next: "다음",
  previous: "이전",
  all: "모두",
  "match case": "대소문자 구분",
  regexp: "정규식",
  "by word": "단어 단위",
  replace: "바꾸기",
  "replace all": "모두 바꾸기",
  close: "닫기",
  Completions: "자동 완성",
  Diagnostics: "진단",
  "No diagnostics": "진단 없음",
};

/** Marks a change that the page has made, and so need not be told of. */
const byPage = Annotation.define<true>();

export class Editor {
  readonly view: EditorView;
  private readonly phrases = new Compartment();

  constructor(
    parent: HTMLElement,
    private readonly labelledBy: string,
    private readonly onEdit: (text: string) => void,
  ) {
    this.view = new EditorView({ parent });
    // A message that opens below the editor, or a phone's keyboard, must not hide the line being typed.
    new ResizeObserver(() => this.view.hasFocus && this.view.dispatch({ scrollIntoView: true })).observe(parent);
    onLanguage(() => this.view.dispatch({ effects: this.phrases.reconfigure(phrases()) }));
  }

  /** Starts on another text, with no history. */
  open(text: string, languageSupport: Extension): void {
    const extensions = [
      languageSupport,
      lineNumbers(),
      highlightSpecialChars(),
      history(),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap, indentWithTab]),
      this.phrases.of(phrases()),
      EditorView.contentAttributes.of({ "aria-labelledby": this.labelledBy, "aria-describedby": "editor-keys" }),
      EditorView.updateListener.of(({ transactions, state }) => {
        if (transactions.some((it) => it.docChanged && !it.annotation(byPage))) this.onEdit(state.doc.toString());
      }),
    ];
    this.view.setState(EditorState.create({ doc: text, extensions }));
  }

  /** Changes the text as one edit, which the user can undo. */
  replace(text: string): void {
    const { state } = this.view;
    const insert = state.toText(text);
    if (insert.eq(state.doc)) return;
    const changes = { from: 0, to: state.doc.length, insert };
    this.view.dispatch({ changes, annotations: [byPage.of(true), isolateHistory.of("full")] });
  }

  selectLine(number: number): void {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.max(1, Math.min(number, doc.lines)));
    this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.view.focus();
  }
}

function phrases(): Extension {
  return EditorState.phrases.of(language === "ko" ? KOREAN : {});
}
