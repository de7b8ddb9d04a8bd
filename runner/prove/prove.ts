import pMap from "p-map";
import type { Engine } from "../engines/engine.js";
import { launch } from "../engines/launch.js";
import { type Layout, type LocalArm, layOut } from "../study/arms.js";
import { type Mitigation, membersOf } from "../study/catalogue.js";
import type { Design } from "../study/designs.js";
import { Failure } from "../system/errors.js";
import { Fault } from "../system/fault.js";
import { type Observation, type Observer, Unobservable } from "./observer.js";
import { observerOf } from "./observers.js";
import { type Circumstances, obstacleTo } from "./obstacles.js";
import type { Proof } from "./proof.js";
import { contradictionBetween, contradictionIn } from "./settings.js";

type Verdict = Pick<Proof, "proof" | "evidence" | "excerpt">;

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
  const [on, off] = ["on", "off"].map((wanted) => sightings.find(({ state }) => state === wanted));
  return {
    proof: "verified",
    evidence: off
      ? `on: ${on?.evidence}; off: ${off.evidence}`
      : `on in every arm: ${on?.evidence}`,
    ...(on?.excerpt && off?.excerpt && { excerpt: { on: on.excerpt, off: off.excerpt } }),
  };
}

/** The arms of a study, before they are proved. */
export interface Setting extends Layout {
  engine: Engine;
  asked: Mitigation[];
  /** On in every arm, unless they are unavailable. */
  held: Mitigation[];
  /** By the names of the mitigations that are unavailable. */
  obstacles: Map<string, string>;
  /** For a native program: runs it once, and returns the launcher's report. */
  reportOf?: (arm: LocalArm) => Promise<string>;
}

async function observe(observer: Observer, arm: LocalArm, setting: Setting): Promise<Observation> {
  const { engine, reportOf } = setting;
  if (reportOf && observer.readReport) return observer.readReport(await reportOf(arm));
  try {
    return await observer((await launch(engine, arm)).argv);
  } catch (error) {
    if (error instanceof Fault) throw new Failure(`the ${arm.name} arm ${error.describe()}`);
    if (!(error instanceof Unobservable)) throw error;
    return { state: "unseen", evidence: error.message };
  }
}

/** The control's command is the baseline's. */
const distinctArmsOf = ({ arms }: Setting): LocalArm[] =>
  arms.filter(({ name }) => name !== "control");

/** The arms with and without it. One that is held has no step. */
function stepOf({ name }: Mitigation, { comparisons, arms }: Setting): (LocalArm | undefined)[] {
  const step = comparisons.find(({ mitigation }) => mitigation === name);
  return [step?.withArm, step?.withoutArm].map((arm) => arms.find((each) => each.name === arm));
}

async function verdictOnSettings(mitigation: Mitigation, setting: Setting): Promise<Verdict> {
  const [on, off] = stepOf(mitigation, setting);
  const isHeld = membersOf(setting.held).includes(mitigation);
  let contradiction = on && off && (await contradictionBetween(setting.engine, on, off));
  for (const arm of isHeld ? distinctArmsOf(setting) : [])
    contradiction ??= await contradictionIn(setting.engine, arm);
  if (contradiction) return { proof: "contradicted", evidence: contradiction };
  const known = isHeld ? "every arm has its settings" : "its arms differ";
  return { proof: "unverified", evidence: `${known}, but it has no proof that can look at it` };
}

const provedNameOf = ({ name, provedAs }: Mitigation): string => provedAs ?? name;

/** The mitigation in this arm that should make the proof of `proved` say "on", if any. */
function causeIn(arm: LocalArm, proved: string, { asked, held }: Setting): Mitigation | undefined {
  const inForce = [...membersOf(held), ...membersOf(asked).filter((m) => arm.on.includes(m.name))];
  return inForce.find((each) => provedNameOf(each) === proved || each.implies?.includes(proved));
}

/** Looks at every arm, since a mitigation must also be off in those that do not name it. */
async function verdictOn(mitigation: Mitigation, setting: Setting): Promise<Verdict> {
  const proved = provedNameOf(mitigation);
  const observer = observerOf(mitigation, setting.engine.name);
  if (!observer) return verdictOnSettings(mitigation, setting);
  if (mitigation.provedAs) {
    const ofSettings = await verdictOnSettings(mitigation, setting);
    if (ofSettings.proof === "contradicted") return ofSettings;
    const [, off] = stepOf(mitigation, setting);
    const other = off && causeIn(off, proved, setting);
    if (other)
      return { proof: "unverified", evidence: `${other.name} passes its proof without it` };
  }
  const sight = async (arm: LocalArm): Promise<Sighting> => {
    const expected = causeIn(arm, proved, setting) ? "on" : "off";
    return { arm: arm.name, expected, ...(await observe(observer, arm, setting)) };
  };
  // Another with the same proof answers for its own arms.
  const distinct = distinctArmsOf(setting).filter((arm) => {
    const cause = causeIn(arm, proved, setting) ?? mitigation;
    return cause === mitigation || provedNameOf(cause) !== proved;
  });
  // One at a time, so that no file which they need is made twice.
  for (const arm of distinct) await launch(setting.engine, arm);
  return judge(await pMap(distinct, sight, { concurrency: setting.engine.traits.provedAtOnce }));
}

export interface ProofOptions extends Circumstances {
  /** Go to every arm. */
  flags?: string[];
  /** On in every arm. */
  held?: Mitigation[];
  design?: Design;
}

/** Makes arms of the mitigations that can be toggled here. */
export async function arrange(
  engine: Engine,
  asked: Mitigation[],
  { flags = [], held = [], design = "apart", ...circumstances }: ProofOptions = {},
): Promise<Setting> {
  const obstacles = new Map<string, string>();
  const check = (each: Mitigation): Promise<string | undefined> =>
    obstacleTo(each, engine, circumstances);
  const all = [...held, ...asked];
  const found = await pMap(all, check, { concurrency: 6 });
  all.forEach(({ name }, index) => found[index] && obstacles.set(name, found[index]));
  const isAvailable = ({ name }: Mitigation): boolean => !obstacles.has(name);
  const available = asked.filter(isAvailable);
  const layout = layOut(engine.name, { asked, available }, flags, design, held.filter(isAvailable));
  return { engine, asked, held, obstacles, ...layout };
}

/** The verdicts that need no run. */
export function unavailableIn({ engine, held, obstacles }: Setting): Proof[] {
  return [...obstacles].map(([mitigation, evidence]) => {
    const proof: Proof = { engine: engine.name, mitigation, proof: "unavailable", evidence };
    return held.some(({ name }) => name === mitigation) ? { ...proof, isHeld: true } : proof;
  });
}

/** Proves the arms in untimed runs. A set has its members' proofs, unless it is unavailable. */
export async function prove(setting: Setting): Promise<Proof[]> {
  const { engine, asked, held } = setting;
  const unavailable = unavailableIn(setting);
  // These are not the study's arms, so nothing can be proved of them.
  if (unavailable.some(({ isHeld }) => isHeld)) return unavailable;
  const proofs = new Map<string, Proof>();
  for (const mitigation of [...held, ...asked]) {
    const lack = unavailable.find((each) => each.mitigation === mitigation.name);
    if (lack) proofs.set(mitigation.name, lack);
    for (const member of lack ? [] : membersOf([mitigation])) {
      if (proofs.has(member.name)) continue;
      proofs.set(member.name, {
        engine: engine.name,
        mitigation: member.name,
        ...(await verdictOn(member, setting)),
        ...(held.includes(mitigation) && { isHeld: true }),
      });
    }
  }
  return [...proofs.values()];
}
