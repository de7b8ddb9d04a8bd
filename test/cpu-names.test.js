import assert from "node:assert/strict";
import { test } from "node:test";
import { generationOf } from "../dist/analyse/microarchitecture.js";
import { modelIn } from "../dist/system/host.js";

test("a CPU has its name and year, on x86 and on Arm", () => {
  const arm =
    "processor\t: 0\nCPU implementer\t: 0x41\nCPU architecture: 8\nCPU part\t: 0xd4f\nCPU revision\t: 1\n";
  const x86 =
    "vendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: 158\nmodel name\t: x\nstepping\t: 10\n";
  const named = [arm, x86].map(modelIn).map(generationOf);
  assert.deepEqual(
    named.map(({ maker, microarchitecture, year }) => [maker, microarchitecture, year]),
    [
      ["Arm", "Neoverse V2", 2022],
      ["Intel", "Coffee Lake", 2017],
    ],
  );
});

test("Intel's CPUs have their line and core", () => {
  const named = (family, model, stepping = 0) => {
    const { microarchitecture, line, core } = generationOf({
      vendor: "GenuineIntel",
      family,
      model,
      stepping,
    });
    return [microarchitecture, line, core].join("/");
  };
  assert.deepEqual(
    [
      [6, 0x8e, 9],
      [6, 0xa5],
      [6, 0x8e, 10],
      [6, 0x8e, 11],
      [6, 0x9e, 12],
      [6, 0x2d],
      [6, 0x3a],
      [6, 0xbe],
      [6, 0xdd],
      [6, 0xd7],
      [6, 0xd5],
      [6, 0xe5],
      [18, 3],
      [19, 1],
    ].map((cpu) => named(...cpu)),
    [
      "Kaby Lake/client/Skylake",
      "Comet Lake/client/Skylake",
      "Coffee Lake/client/Skylake",
      "Whiskey Lake/client/Skylake",
      "Coffee Lake/client/Skylake",
      "Sandy Bridge/server/Sandy Bridge",
      "Ivy Bridge/client/Ivy Bridge",
      "Alder Lake-N/efficiency/Gracemont",
      "Clearwater Forest/efficiency/Darkmont",
      "Bartlett Lake/client/Raptor Cove",
      "Wildcat Lake/client/Cougar Cove",
      "Panther Lake/client/Cougar Cove",
      "Nova Lake/client/Coyote Cove",
      "Diamond Rapids/server/Panther Cove",
    ],
  );
  assert.equal(
    generationOf({ vendor: "AuthenticAMD", family: 26, model: 0xe0 }).microarchitecture,
    "Zen 6",
  );
  assert.equal(
    generationOf({ vendor: "0x6d", family: 8, model: 0xd49 }).microarchitecture,
    "Cobalt 100",
  );
});
