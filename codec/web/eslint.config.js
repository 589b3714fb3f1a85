// ESLint is run from `codec`, so that it reaches the viewer, and the paths here start from there.

import js from "@eslint/js";
import globals from "globals";

const MARKUP_PROPERTIES = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      curly: "error",
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...MARKUP_PROPERTIES.map((property) => ({
          property,
          message: "Text from a save must stay text. Use `element` or `fill`.",
        })),
      ],
    },
  },
  { files: ["web/page/worker.js"], languageOptions: { globals: globals.worker } },
  { files: ["web/bench/**", "web/tests/**"], languageOptions: { globals: globals.node } },
];
