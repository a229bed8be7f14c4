// For all the JavaScript in the repository. Paths are relative to its top, where `npm run lint` runs.
import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

const page = "web/src/**";

export default defineConfig([
  globalIgnores(["build*/"]),
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  { ignores: [page], languageOptions: { globals: globals.node } },
  // These hand functions to the browser.
  { files: ["tests/browser/**"], languageOptions: { globals: globals.browser } },
  {
    files: [page],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names come from users' source, and must stay text.",
        })),
      ],
    },
  },
]);
