import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { inProject } from "../dist/system/paths.js";
import { spectax } from "./support/cli.js";

/** Two values that the option takes, where any word will not do. */
const valuesOf = {
  "--design": ["alone", "ladder"],
  "--network": ["cable", "dsl"],
  "--time-figure": ["(a)", "(b)"],
  "--rate-figure": ["(a)", "(b)"],
  "--scoring": ["paired", "official"],
  "--budget": ["1m", "2m"],
  "--precision": ["1%", "2%"],
  "--max-overhead": ["1%", "2%"],
  "--metrics": ["start", "tail"],
  "--core": ["alone", "shared"],
  "--format": ["json", "html"],
  "--unit": ["score", "overhead"],
};
const isList = (command, option) =>
  ["--mitigation", "--hold"].includes(option) ||
  (command === "report" && /study|engine|suite/.test(option));

describe("an option that takes one value refuses a second", () => {
  for (const command of ["run", "profile", "report", "pack", "verify", "doctor"]) {
    test(command, async () => {
      const options = (await spectax([command, "--help"])).stdout.match(/--[\w-]+(?= <)/g);
      for (const option of options.filter((each) => !isList(command, each))) {
        const [first, second] = valuesOf[option] ?? ["1", "2"];
        const { status, stderr } = await spectax([command, option, first, `${option}=${second}`]);
        assert.equal(stderr, `spectax: ${option} is given twice, and takes one value\n`);
        assert.equal(status, 2);
      }
    });
  }
});

test("a list keeps all its values, and one value may be said again", async () => {
  const { stdout } = await spectax([
    ...["report", inProject("test", "samples", "version-1"), "--format=json", "--format", "json"],
    ...["--mitigation", "ssbd", "--mitigation", "index-masking"],
  ]);
  const steps = JSON.parse(stdout).effects.filter(({ kind }) => kind === "step");
  assert.deepEqual(
    new Set(steps.map(({ mitigation }) => mitigation)),
    new Set(["ssbd", "index-masking"]),
  );
});
