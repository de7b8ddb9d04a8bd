import assert from "node:assert/strict";
import { test } from "node:test";
import { outputOf } from "../../dist/system/programs.js";
import { d8With, describeWithEngine } from "./engine.js";

const script = `
  const usages = [d8.memoryUsage()];
  globalThis.kept = new Array(4e6).fill(1.5);
  usages.push(d8.memoryUsage());
  kept = undefined;
  gc();
  const sum = (list) => list[0] + list[1];
  %PrepareFunctionForOptimization(sum);
  sum([1, 2]);
  %OptimizeFunctionOnNextCall(sum);
  sum([3, 4]);
  print(JSON.stringify([...usages, d8.memoryUsage()]));`;

describeWithEngine("d8.memoryUsage", () => {
  test("follows the heap, keeps its peak, and counts optimised code", async () => {
    const d8 = await d8With("--expose-gc", "--allow-natives-syntax");
    const [first, full, last] = JSON.parse(await outputOf([...d8, "-e", script]));
    assert.ok(full.heapUsed - first.heapUsed >= 32e6);
    assert.ok(last.heapUsed < 8e6);
    assert.ok(last.heapPeak >= 32e6);
    assert.ok(last.code > first.code);
  });
});
