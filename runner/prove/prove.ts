import type { Engine } from "../engines/engine.js";
import { launch } from "../engines/index.js";
import { type Design, type LocalArm, armsFor, comparisonsFor } from "../plan/arms.js";
import { type EngineSwitch, type Mitigation, membersOf } from "../plan/catalogue.js";
import type { Plan, Proof, Scoring } from "../records/format.js";
import { describeProof } from "../report/phrases.js";
import { Failure } from "../support/errors.js";
import { lookUp } from "../support/names.js";
import type { Observation, Observer } from "./observer.js";
import { observers } from "./observers.js";
import { TracingRefused } from "./trace.js";

type Verdict = Pick<Proof, "proof" | "evidence">;

const observerOf = ({ proof }: Mitigation): Observer | undefined =>
  proof === undefined ? undefined : lookUp("proof", proof, observers);

async function objectionTo(settings: EngineSwitch, engine: Engine): Promise<string | undefined> {
  for (const side of ["on", "off"] as const) {
    const binary = settings.binaries?.[side];
    const found = binary ? await engine.from(binary) : engine;
    const objection = typeof found === "string" ? found : await found.objectionTo(settings[side]);
    if (objection) return objection;
  }
  return undefined;
}

async function obstacleTo(
  mitigation: Mitigation,
  engine: Engine,
  scoring?: Scoring,
): Promise<string | undefined> {
  for (const member of mitigation.members ?? []) {
    const obstacle = await obstacleTo(member, engine, scoring);
    if (obstacle) return `it holds ${member.name}, and ${obstacle}`;
  }
  const { engines, process, members, needs } = mitigation;
  const settings = engines?.[engine.name];
  if (!settings && !process && !members) return `${engine.name} does not have it`;
  const obstacle =
    observerOf(mitigation)?.obstacle?.() ?? (settings && (await objectionTo(settings, engine)));
  if (obstacle || !needs || !scoring || needs.scoring === scoring) return obstacle;
  return `it needs --scoring ${needs.scoring}, because ${needs.because}`;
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

async function observe(observer: Observer, argv: string[]): Promise<Observation> {
  try {
    return await observer.observe(argv);
  } catch (error) {
    if (!(error instanceof TracingRefused)) throw error;
    return { state: "unseen", evidence: `the engine cannot be traced here (${error.message})` };
  }
}

/** Looks at every arm, since a mitigation must also be off in those that do not name it. */
async function verdictOn(
  mitigation: Mitigation,
  all: Mitigation[],
  engine: Engine,
  arms: LocalArm[],
): Promise<Verdict> {
  const observer = observerOf(mitigation);
  if (!observer) return { proof: "unverified", evidence: "there is no way to observe it" };
  const causes = all.filter((each) =>
    [each.name, ...(each.implies ?? [])].includes(mitigation.name),
  );
  // The control's command is the baseline's.
  const distinct = arms.filter(({ name }) => name !== "control");
  const commands = [];
  for (const arm of distinct) commands.push({ arm, ...(await launch(engine, arm)) });
  const sightings = commands.map(async ({ arm, argv }): Promise<Sighting> => {
    const expected = causes.some(({ name }) => arm.on.includes(name)) ? "on" : "off";
    return { arm: arm.name, expected, ...(await observe(observer, argv)) };
  });
  return judge(await Promise.all(sightings));
}

export interface ProofOptions {
  /** Go to every arm. */
  flags?: string[];
  design?: Design;
  scoring?: Scoring;
}

/**
 * Makes arms of the mitigations that can be toggled here, and proves them in untimed runs. A set
 * has its members' proofs, unless it is unavailable.
 */
export async function proveArms(
  engine: Engine,
  mitigations: Mitigation[],
  { flags = [], design, scoring }: ProofOptions = {},
): Promise<Pick<Plan, "comparisons"> & { arms: LocalArm[]; proofs: Proof[] }> {
  const obstacles = await Promise.all(mitigations.map((each) => obstacleTo(each, engine, scoring)));
  const available = mitigations.filter((_, index) => !obstacles[index]);
  const arms = armsFor(engine.name, available, flags, design);

  const verdicts = new Map<string, Verdict>();
  for (const [index, mitigation] of mitigations.entries()) {
    const obstacle = obstacles[index];
    if (obstacle) verdicts.set(mitigation.name, { proof: "unavailable", evidence: obstacle });
    for (const member of obstacle ? [] : membersOf([mitigation])) {
      if (verdicts.has(member.name)) continue;
      verdicts.set(member.name, await verdictOn(member, membersOf(available), engine, arms));
    }
  }
  const proofs = [...verdicts].map(([mitigation, verdict]) => {
    return { engine: engine.name, mitigation, ...verdict };
  });
  return { arms, comparisons: comparisonsFor(mitigations, available, design), proofs };
}

/** A study goes on without an unavailable mitigation, unless the user asked for it by name. */
export function requireSound(proofs: Proof[], wereNamed: boolean): void {
  const faults = proofs
    .filter(({ proof }) => proof === "contradicted" || (wereNamed && proof === "unavailable"))
    .map(describeProof);
  if (faults.length > 0) throw new Failure(faults.join("\n"));
}
