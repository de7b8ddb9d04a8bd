import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { ensureCompiler } from "../dist/build/native.js";
import { findAccesses } from "../dist/prove/data-flow.js";
import { judge } from "../dist/prove/prove.js";
import { observeThreads, obstacleIn } from "../dist/prove/store-bypass.js";
import { trace } from "../dist/prove/trace.js";
import { outputOf } from "../dist/support/commands.js";
import { scratchFile } from "./support/cli.js";

/** Assembles and traces `code`, with the index in rdi, the length in rsi and the array in rdx. */
async function masksIn(code) {
  const source = scratchFile(
    "probe.c",
    `#include <stdio.h>
    long array[64];
    __attribute__((noinline)) void probe(long index) {
      long length = 64, *base = array;
      __asm__ volatile("int3; .intel_syntax noprefix; ${code}; .att_syntax; int3"
                       : "+D"(index), "+S"(length), "+d"(base) : : "rax", "rcx", "memory");
    }
    int main(void) { probe(3); probe(20); puts("@spectax {}"); }`,
  );
  const program = source.slice(0, -2);
  await outputOf([await ensureCompiler(), "-mno-red-zone", "-o", program, source]);
  const [{ traces }] = await trace([program]);
  return findAccesses(traces[0].steps, traces[1].steps, 17n * 8n).map(({ mask }) => mask ?? "raw");
}

describe("an access is masked only if the index reaches its address through the cmov alone", () => {
  const mask = "xor eax, eax; cmp rdi, rsi; cmovb rax, rdi";
  const cases = {
    "no cmov": ["mov rcx, [rdx+rdi*8]", "raw"],
    "a mask": [`${mask}; mov rcx, [rdx+rax*8]`, "cmovb rax,rdi"],
    "a mask in place": [
      "cmp rdi, rsi; mov eax, 0; cmovae rdi, rax; mov [rdx+rdi*8], rsi",
      "cmovae rdi,rax",
    ],
    "a mask that is spilled and scaled": [
      `${mask}; push rax; pop rcx; shl rcx, 3; add rdx, rcx; mov rcx, [rdx]`,
      "cmovb rax,rdi",
    ],
    "a mask that the access ignores": [`${mask}; mov rcx, [rdx+rdi*8]`, "raw"],
    "a mask that is overwritten": [`${mask}; mov rax, rdi; mov rcx, [rdx+rax*8]`, "raw"],
    "a mask mixed with the raw index": [`${mask}; or rax, rdi; mov rcx, [rdx+rax*8]`, "raw"],
    "a cmov on another comparison": [
      "xor eax, eax; cmp rax, rsi; cmovb rax, rdi; mov rcx, [rdx+rax*8]",
      "raw",
    ],
    "a cmov whose flags an xor destroyed": [
      "cmp rsi, rdi; xor eax, eax; stc; cmovb rax, rdi; mov rcx, [rdx+rax*8]",
      "raw",
    ],
    "a cmov that does not give zero": [
      "mov eax, 99; cmp rdi, rsi; cmovb rax, rdi; mov rcx, [rdx+rax*8]",
      "raw",
    ],
  };
  for (const [name, [code, expected]] of Object.entries(cases)) {
    test(name, async () => assert.deepEqual(await masksIn(code), [expected]));
  }
});

describe("verdicts", () => {
  const verdict = (baseline, hardened) =>
    judge([
      { arm: "baseline", expected: "off", state: baseline, evidence: "" },
      { arm: "m", expected: "on", state: hardened, evidence: "" },
    ]).proof;

  test("only off then on is verified", () => {
    assert.equal(verdict("off", "on"), "verified");
    assert.equal(verdict("off", "off"), "contradicted");
    assert.equal(verdict("on", "on"), "contradicted");
    assert.equal(verdict("off", "unclear"), "contradicted");
    assert.equal(verdict("unseen", "unseen"), "unverified");
    assert.equal(verdict("on", "unseen"), "contradicted");
  });

  test("SSBD must hold in every thread", () => {
    assert.equal(observeThreads(["thread mitigated", "thread mitigated"]).state, "on");
    assert.equal(observeThreads(["thread vulnerable"]).state, "off");
    assert.equal(observeThreads(["thread mitigated", "thread vulnerable"]).state, "unclear");
    assert.equal(observeThreads([]).state, "unclear");
  });

  test("SSBD is unavailable unless the kernel lets a thread choose", () => {
    assert.equal(obstacleIn("thread vulnerable"), undefined);
    assert.equal(obstacleIn("thread mitigated"), undefined);
    assert.match(obstacleIn("thread force mitigated"), /seccomp/);
    assert.match(obstacleIn("globally mitigated"), /whole system/);
    assert.match(obstacleIn("unknown"), /no per-process control/);
  });
});
