import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "srcdoc"];

export default typescript.config(
  { ignores: ["dist"] },
  js.configs.recommended,
  {
    files: ["src/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/no-confusing-void-expression": "off",
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "no-restricted-properties": [
        "error",
        ...markup.map((property) => ({ property, message: "What a user or a link has written must stay text." })),
      ],
    },
  },
  { files: ["**/*.js"], languageOptions: { globals: globals.node } },
  // Parts of a test run in the page.
  { files: ["tests/*.js"], languageOptions: { globals: globals.browser } },
);
