import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "engine", "test-results"] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    files: ["src/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: ":matches(Identifier, JSXIdentifier)[name=/innerHTML/i]",
          message: "Users' text stays text.",
        },
      ],
    },
  },
);
