import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist/", "target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["web/**"], languageOptions: { globals: globals.browser } },
  { files: ["web/js/worker.js"], languageOptions: { globals: globals.worker } },
  { files: ["web/sw.js"], languageOptions: { globals: globals.serviceworker } },
  // Tests run in Node, and hand functions to the page.
  { files: ["stress/**", "tests/**"], languageOptions: { globals: { ...globals.nodeBuiltin, ...globals.browser } } },
];
