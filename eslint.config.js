import js from "@eslint/js";
import globals from "globals";
import ts from "typescript-eslint";
import { layerRules } from "./scripts/layer-rules.js";

const shellGlobals = [
  "gc",
  "load",
  "print",
  "quit",
  "read",
  "readline",
  "Realm",
  "version",
  "WebAssembly",
];
const suiteGlobals = [
  ...["run", "setup", "teardown", "spectaxScript", "BenchmarkSuite", "JetStream", "Driver"],
  ...["DefaultBenchmark", "AsyncBenchmark", "findBenchmarkByName", "spectaxJetStream"],
  "spectaxPassOnScore",
];

export default ts.config(
  { ignores: ["dist/", "results/"] },
  js.configs.recommended,
  { rules: { "no-duplicate-imports": "error" } },
  {
    files: ["**/*.ts"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: {
      parserOptions: { project: ["tsconfig.json", "suites/tsconfig.json"] },
    },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    },
  },
  layerRules,
  { files: ["**/*.js"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["**/*.cjs"], languageOptions: { globals: globals.node } },
  {
    files: ["suites/pageload/**/*.js", "**/in-page/*.js"],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ["**/in-page/*.js"],
    ignores: ["**/speedometer.js"],
    languageOptions: { sourceType: "script" },
  },
  {
    // These run inside the engine's shell.
    files: ["suites/**/*.js", "**/in-engine/*.js", "test/samples/*/*.js"],
    ignores: ["suites/pageload/**"],
    rules: { "no-redeclare": ["error", { builtinGlobals: false }] },
    languageOptions: {
      sourceType: "script",
      globals: Object.fromEntries(
        [...shellGlobals, ...suiteGlobals, "spectax", "tiers", "probes", "wasm"].map((name) => [
          name,
          "readonly",
        ]),
      ),
    },
  },
);
