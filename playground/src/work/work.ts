// What a user has done with one puzzle. It is what the browser stores, and a link carries a part of it.

export const LANGUAGES = ["python", "javascript", "java", "cpp"] as const;
export type SolutionLanguage = (typeof LANGUAGES)[number];

export interface Work {
  /** The id of a puzzle of the library, or `null` for one of the user's own. */
  puzzle: string | null;
  /** `null` until they are edited, so that the library's corrections reach the user. */
  rules: string | null;
  input: string;
  /** Whether the input starts with a count of cases. */
  multi: boolean;
  language: SolutionLanguage;
  python: string;
  javascript: string;
}

export const BLANK: Work = {
  puzzle: null,
  rules: null,
  input: "",
  multi: false,
  language: "python",
  python: "",
  javascript: "",
};

/** Takes from foreign data the fields that have the right type. */
export function workFrom(data: unknown): Work {
  const fields: Partial<Record<keyof Work, unknown>> = typeof data === "object" && data !== null ? data : {};
  const text = (value: unknown): string | null => (typeof value === "string" ? value : null);
  return {
    puzzle: text(fields.puzzle),
    rules: text(fields.rules),
    input: text(fields.input) ?? "",
    multi: fields.multi === true,
    language: LANGUAGES.find((language) => language === fields.language) ?? BLANK.language,
    python: text(fields.python) ?? "",
    javascript: text(fields.javascript) ?? "",
  };
}
