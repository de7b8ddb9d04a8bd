import assert from "node:assert/strict";
import { test } from "node:test";
import { mean, sum } from "d3-array";
import { attribute } from "../dist/analyse/profile/added.js";
import { StackTree } from "../dist/analyse/profile/stacks.js";
import { harness } from "../dist/engines/worker.js";
import { spectax } from "./support/cli.js";

/** V8's profile of these stacks, each given as "caller callee" with its number of samples. */
function profileOf(counts) {
  const node = (id, functionName, url) => {
    const callFrame = { functionName, url, lineNumber: url ? 0 : -1, columnNumber: 0 };
    return { id, callFrame, children: [] };
  };
  const [nodes, samples] = [[node(1, "(root)", "")], []];
  for (const [stack, count] of Object.entries(counts)) {
    let parent = nodes[0];
    for (const name of stack.split(" ").filter(Boolean)) {
      const url = { serve: harness, readline: "" }[name] ?? "/x.js";
      parent.children.push(nodes.push(node(nodes.length + 1, name, url)));
      parent = nodes.at(-1);
    }
    samples.push(...Array(count).fill(parent.id));
  }
  return { nodes, samples };
}

function attributed(windows) {
  const tree = new StackTree();
  const block = windows.map(([test, arm, ms, counts, kernelMs = 0]) => {
    return { test, subtest: test, arm, ms, kernelMs, samples: tree.add(profileOf(counts)) };
  });
  return attribute([block], { withArm: "m", withoutArm: "baseline" }, tree);
}

const addedOf = ({ functions }) =>
  Object.fromEntries(functions.map(({ name, added }) => [name, Number(added.toFixed(6)) + 0]));

test("a row is its function's own added time, and the wait between turns is no part of it", () => {
  const attribution = attributed([
    ["T", "baseline", 100, { "serve a": 50, "serve a b": 50, "serve readline": 900 }],
    ["T", "m", 150, { "serve a": 100, "serve a b": 160, "": 20, "serve readline": 7 }, 10],
  ]);
  assert.deepEqual(addedOf(attribution), {
    b: 0.3,
    "(garbage collector, or no stack)": 0.1,
    "(kernel)": 0.1,
    a: 0,
  });
});

test("a suite's rows sum to its geometric mean", () => {
  const { functions, added } = attributed([
    ["T", "baseline", 100, { a: 10 }],
    ["T", "m", 400, { a: 10, b: 5 }],
    ["U", "baseline", 7, { c: 10 }],
    ["U", "m", 7.7, { c: 10 }],
  ]);
  const expected = Math.expm1(mean([4, 1.1], (ratio) => Math.log(ratio)));
  for (const total of [added, sum(functions, (each) => each.added)])
    assert.ok(Math.abs(total - expected) < 1e-12);
});

test("what a profile cannot do is refused before any engine is opened", async () => {
  for (const [args, cause] of [
    [["--max-overhead", "5%"], /meet no limit/],
    [["--scoring", "official"], /in lockstep/],
    [["--engine", "firefox"], /sampler of d8 or node/],
    [["--hosts", "x"], /drop --hosts/],
  ]) {
    const { status, stderr } = await spectax(["profile", ...args]);
    assert.deepEqual([status, cause.test(stderr)], [2, true], stderr);
  }
});
