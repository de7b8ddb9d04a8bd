// The fences and retpolines over every builtin, executed or not.

import assert from "node:assert/strict";
import { test } from "node:test";
import { builtinCode } from "../../dist/maintain/builtin-code.js";
import { sitesOf } from "../../dist/prove/x64/code-rules.js";
import { d8With, describeWithEngine } from "./engine.js";

async function listing(...flags) {
  return Array.from(await builtinCode(await d8With(...flags)), ([name, code]) => {
    const instructions = code.replace(/jump table entry \w+/g, "").match(/\w+/g) ?? [];
    const lines = instructions.map((hex, n) => {
      // Only a call's rule reads what follows it. The others are then decoded once for all places.
      const next = hex.startsWith("e8") ? (instructions[n + 1] ?? "") : "";
      return { bytes: Buffer.from(hex + next, "hex"), isGenerated: true };
    });
    return { name, lines };
  });
}

const bareSites = (rule, builtins) =>
  builtins.flatMap(({ name, lines }) =>
    sitesOf(rule, lines)
      .filter(({ isHardened }) => !isHardened)
      .map(({ instruction }) => `${name}: ${instruction}`),
  );

describeWithEngine("no builtin has a bare site", () => {
  let plain;
  for (const rule of ["branch-fence", "load-fence", "return-fence", "retpoline", "pointer-xor"]) {
    test(rule, async () => {
      assert.deepEqual(bareSites(rule, await listing(`--spectre-${rule}`)), []);
      assert.ok(bareSites(rule, await (plain ??= listing())).length > 100);
    });
  }
});
