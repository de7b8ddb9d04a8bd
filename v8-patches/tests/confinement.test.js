import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { before, describe, test } from "node:test";
import { FlowControl, Mnemonic, Register } from "iced-x86";
import { traceProbes } from "../../dist/prove/probes.js";
import { findChain, stateOfChain } from "../../dist/prove/x64/confined-accesses.js";
import { decode, listingOf } from "../../dist/prove/x64/instructions.js";
import { isStateUpdate, isTracked, takesState, testsState } from "../../dist/prove/x64/state.js";
import { isGenerated } from "../../dist/prove/x64/trace.js";
import { d8With, describeWithEngine } from "./engine.js";

const flag = "--spectre-cage-confinement";
const tiers = ["Ignition", "Sparkplug", "Maglev", "Turbofan", "Liftoff", "Wasm Turbofan"];

const traced = async (scripts, ...flags) =>
  traceProbes([...(await d8With(...flags)), "--single-threaded"], scripts);
const instructionOf = (step) => decode(step).instruction;
const placesOf = (steps, is) => steps.flatMap((step, n) => (is(instructionOf(step)) ? [n] : []));
const withCode = (steps, n, hex) => steps.with(n, { ...steps[n], bytes: Buffer.from(hex, "hex") });
const [nop, rdi] = ["90", 7];

describeWithEngine("the proof of cage confinement", () => {
  let cells;
  before(async () => (cells = await traced(["confinement.js"], flag)));

  for (const tier of tiers) {
    describe(`in ${tier}`, () => {
      /** Up to the access, with the updates that follow the guards. */
      function chainIn() {
        const { first, reached } = cells.find((cell) => cell.tier === tier);
        assert.ok(reached);
        const chain = findChain(first);
        const steps = first.slice(0, first.findIndex(({ pc }) => pc === chain.pc) + 1);
        const updates = placesOf(steps, isStateUpdate).filter((n) =>
          findChain(withCode(steps, n, nop)).guards.includes(false),
        );
        assert.equal(updates.length, chain.guards.length);
        return { steps, updates };
      }
      const assertFails = (steps) => assert.equal(stateOfChain(findChain(steps)), "unclear");

      test("holds", () => assert.equal(stateOfChain(findChain(chainIn().steps)), "on"));

      test("fails if any guard's update is missing, inverted, or gives no zero", () => {
        const { steps, updates } = chainIn();
        for (const n of updates) {
          assertFails(withCode(steps, n, nop));
          const bytes = steps[n].bytes.map((byte, k) => (k === 2 ? byte ^ 1 : byte));
          assertFails(steps.with(n, { ...steps[n], bytes }));
          assertFails(steps.with(n, { ...steps[n], word: 1n }));
        }
      });

      test("fails if any call or return after the guard sets the state afresh", () => {
        const { steps, updates } = chainIn();
        const flows = [FlowControl.Call, FlowControl.IndirectCall, FlowControl.Return];
        const crossings = placesOf(steps, ({ flowControl }) => flows.includes(flowControl));
        const later = crossings.filter((n) => n > updates[0]);
        assert.ok(later.length >= 2);
        const popR13 = Buffer.from("415d", "hex");
        for (const n of later)
          assertFails(steps.toSpliced(n + 1, 0, { ...steps[n + 1], bytes: popR13 }));
      });

      test("fails if the pointer does not take the state, or takes other flags", () => {
        const { steps } = chainIn();
        for (const is of [takesState, testsState]) {
          const without = (rest, n) => withCode(rest, n, nop);
          assertFails(placesOf(steps, is).reduce(without, steps));
        }
      });
    });
  }
});

const isBranch = ({ flowControl }) => flowControl === FlowControl.ConditionalBranch;

/** The branches that the state does not follow, each with the instruction that set its flags. */
const untrackedIn = ({ first }) =>
  placesOf(first, isBranch)
    .filter((n) => isGenerated(first[n]) && !isTracked(first, n))
    .map((n) => ({
      isJit: first[n].file === "",
      setter: instructionOf(first.slice(0, n).findLast((s) => instructionOf(s).rflagsModified)),
      listing: listingOf(first.slice(n - 3, n + 2)).join("; "),
    }));

describeWithEngine("with cage confinement", () => {
  let cells;
  before(async () => {
    const scripts = [
      ["accesses.js", "wasm-accesses.js"],
      ["guards.js", "wasm-casts.js"],
      ["routines.js"],
    ];
    cells = (await Promise.all(scripts.map((each) => traced(each, flag))))
      .flat()
      .filter(({ tier }) => tier !== "Irregexp");
  });

  test("outside Turbofan's code, the state follows every branch but the stack's check", () => {
    const untracked = cells.flatMap((cell) =>
      untrackedIn(cell)
        .filter(({ isJit }) => !(isJit && /Turbofan/.test(cell.tier)))
        .filter(({ setter }) => setter.op0Register !== Register.RSP)
        .map(({ listing }) => `${cell.probe} in ${cell.tier}: ${listing}`),
    );
    assert.ok(cells.length > 200);
    assert.deepEqual(untracked, []);
  });

  test("each entry into C++ has its first argument from the state", () => {
    const entries = cells.flatMap(({ first }) =>
      first.flatMap((step, n) =>
        n > 0 && isGenerated(first[n - 1]) && !isGenerated(step) ? [first.slice(0, n)] : [],
      ),
    );
    assert.ok(entries.length > 12);
    for (const steps of entries) {
      const setter = instructionOf(steps.findLast((step) => decode(step).outputs.includes(rdi)));
      // The isolate's address is an offset from the state.
      const isIsolate = setter.mnemonic === Mnemonic.Lea && setter.memoryBase === Register.R13;
      assert.ok(takesState(setter) || isIsolate, listingOf(steps.slice(-12)).join("; "));
    }
  });

  test("no buffer lies within 64 GiB of the cage's end, though one does without it", async () => {
    const script = `
      const kept = [];
      for (let n = 0; n < 100; n++) kept.push(new WebAssembly.Memory({ initial: 1 }));
      %DebugPrint({});
      readline();`;
    async function mappedInGap(...flags) {
      const [d8, ...args] = await d8With(...flags, "--allow-natives-syntax");
      const child = spawn(d8, [...args, "-e", script], { stdio: ["pipe", "pipe", "inherit"] });
      const [printed] = await once(child.stdout, "data");
      const end = ((BigInt(/0x[\da-f]+/.exec(printed)[0]) >> 32n) + 1n) << 32n;
      const maps = readFileSync(`/proc/${child.pid}/maps`, "utf8");
      child.stdin.end();
      await once(child, "exit");
      const starts = Array.from(maps.matchAll(/^(\w+)-\w+ r/gm), ([, hex]) => BigInt(`0x${hex}`));
      return starts.filter((start) => end <= start && start < end + (64n << 30n)).length;
    }
    assert.equal(await mappedInGap(flag), 0);
    assert.ok((await mappedInGap()) > 0);
  });
});
