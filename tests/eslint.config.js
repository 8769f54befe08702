// Paths start at the repository's root, where `npm run lint` runs eslint.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["*", "!.ci", "!benches", "!examples", "!src", "!templates", "!tests", "examples/*/target"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["{.ci,benches,examples,src,tests}/**/*.{js,mjs,cjs}", "templates/runners/*.cjs"], languageOptions: { globals: globals.node } },
  // The browser tests and the search benchmark hand functions to the page.
  { files: ["templates/script/**/*.js", "tests/browser/*.js", "benches/speed/peer/search.mjs"], languageOptions: { globals: globals.browser } },
];
