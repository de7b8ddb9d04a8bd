// A user's module, on the engines that have no file of such tests.

import assert from "node:assert/strict";
import { test } from "node:test";
import { skipFileIfLacking } from "../support/programs.js";
import { assertSound } from "../support/script-cases.js";
import { measureScript, prepareScript } from "../support/script.js";

await skipFileIfLacking("js102", "chromium");

const source = `import words from "./words.json";
let calls = 0;
export async function run(): Promise<string> {
  if (++calls > LAST) throw new Error("enough");
  return words.map((word) => new TextEncoder().encode(word.repeat(50)).join()).join();
}`;

test("spidermonkey times a handler, and a module's exports, and not its shell's own run()", async () => {
  const options = { engine: "spidermonkey", mitigations: ["index-masking"] };
  for (const [source, name] of [
    ['export default { fetch: () => new Response("a") }', "x.mjs"],
    ["export const parse = () => 1", "parse"],
  ])
    assert.equal((await prepareScript({ "x.mjs": source }, options)).job.plan.tests[0].name, name);
});

for (const [engine, mitigation] of [
  ["spidermonkey", "index-masking"],
  ["node", "untrusted-code"],
  ["chromium", "none"],
]) {
  const measure = (last) =>
    measureScript(
      { "x.ts": source.replace("LAST", last), "words.json": '["a", "b"]' },
      { engine, mitigations: [mitigation] },
    );

  test(`${engine}, with ${mitigation}, times a module and points to its lines`, async () => {
    assertSound(await measure("Infinity"));
    assert.match((await measure("1")).failures[0].message, /enough[^]*x\.ts:4/);
  });
}
