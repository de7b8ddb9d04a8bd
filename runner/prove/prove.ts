import type { Engine } from "../engines/engine.js";
import { launch } from "../engines/index.js";
import { armsFor } from "../plan/arms.js";
import type { Mitigation } from "../plan/catalogue.js";
import type { Arm, Proof } from "../records/format.js";
import { describeProof } from "../report/phrases.js";
import { Failure } from "../support/errors.js";
import { lookUp } from "../support/names.js";
import { maskedAccesses } from "./masked-accesses.js";
import type { Observation, Observer } from "./observer.js";
import { storeBypass } from "./store-bypass.js";

const observers: Record<string, Observer> = {
  "masked-accesses": maskedAccesses,
  "store-bypass": storeBypass,
};

type Verdict = Pick<Proof, "proof" | "evidence">;

const observerOf = ({ proof }: Mitigation): Observer | undefined =>
  proof === undefined ? undefined : lookUp("proof", proof, observers);

async function obstacleTo(mitigation: Mitigation, engine: Engine): Promise<string | undefined> {
  const flags = mitigation.engines?.[engine.name]?.on;
  if (!flags && !mitigation.process) return `${engine.name} does not have it`;
  return observerOf(mitigation)?.obstacle?.() ?? (flags && (await engine.objectionTo(flags)));
}

export interface Sighting extends Observation {
  arm: string;
  expected: "on" | "off";
}

export function judge(sightings: Sighting[]): Verdict {
  const wrong = sightings.find(({ state, expected }) => state !== expected && state !== "unseen");
  if (wrong) {
    const evidence = `it should be ${wrong.expected} in the ${wrong.arm} arm, but ${wrong.evidence}`;
    return { proof: "contradicted", evidence };
  }
  const unseen = sightings.find(({ state }) => state === "unseen");
  if (unseen) return { proof: "unverified", evidence: unseen.evidence };
  const evidenceOf = (wanted: string): string | undefined =>
    sightings.find(({ state }) => state === wanted)?.evidence;
  return { proof: "verified", evidence: `on: ${evidenceOf("on")}; off: ${evidenceOf("off")}` };
}

/** Looks at every arm, since a mitigation must also be off in those that do not name it. */
async function verdictOn(mitigation: Mitigation, engine: Engine, arms: Arm[]): Promise<Verdict> {
  const observer = observerOf(mitigation);
  if (!observer) return { proof: "unverified", evidence: "there is no way to observe it" };
  // The control's command is the baseline's.
  const distinct = arms.filter(({ name }) => name !== "control");
  const commands = [];
  for (const arm of distinct) commands.push({ arm, ...(await launch(engine, arm)) });
  const sightings = commands.map(async ({ arm, argv }): Promise<Sighting> => {
    const expected = arm.on.includes(mitigation.name) ? "on" : "off";
    return { arm: arm.name, expected, ...(await observer.observe(argv)) };
  });
  return judge(await Promise.all(sightings));
}

/** Makes arms of the mitigations that can be toggled here, and proves them in untimed runs. */
export async function proveArms(
  engine: Engine,
  mitigations: Mitigation[],
  commonFlags: string[],
): Promise<{ arms: Arm[]; proofs: Proof[] }> {
  const obstacles = await Promise.all(mitigations.map((each) => obstacleTo(each, engine)));
  const available = mitigations.filter((_, index) => !obstacles[index]);
  const arms = armsFor(engine.name, available, commonFlags);

  const proofs: Proof[] = [];
  for (const [index, mitigation] of mitigations.entries()) {
    const obstacle = obstacles[index];
    const verdict: Verdict = obstacle
      ? { proof: "unavailable", evidence: obstacle }
      : await verdictOn(mitigation, engine, arms);
    proofs.push({ engine: engine.name, mitigation: mitigation.name, ...verdict });
  }
  return { arms, proofs };
}

/** A study goes on without an unavailable mitigation, unless the user asked for it by name. */
export function requireSound(proofs: Proof[], wereNamed: boolean): void {
  const faults = proofs
    .filter(({ proof }) => proof === "contradicted" || (wereNamed && proof === "unavailable"))
    .map(describeProof);
  if (faults.length > 0) throw new Failure(faults.join("\n"));
}
