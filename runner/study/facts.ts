// The one account of a plan's facts. Every "is it the same?" is asked of some of these.

import { hashOf } from "../system/hash.js";
import type { Plan } from "./plan.js";

function conditionsOf({ settings, held }: Plan): string[] {
  const { hasNoSandbox, isRoot, sibling, network, viewport, nodeEnv } = settings;
  const { tenants, earlyTiming } = settings;
  return [
    hasNoSandbox && "no-sandbox",
    isRoot && "as-root",
    sibling?.hash && `the sibling's load ${sibling.hash}`,
    network && `the network ${network.name}`,
    viewport && `the viewport ${viewport.width}x${viewport.height}`,
    nodeEnv && `NODE_ENV=${nodeEnv}`,
    tenants && `${tenants.count} tenants, with IBPB ${tenants.flushing}`,
    earlyTiming && `the timing of records of version ${earlyTiming}`,
    held && `${held.join(", ")} held on`,
  ].filter((condition) => typeof condition === "string");
}

/** Identities and editions are hashes of these, so a change of shape starts new ones. */
export const facts = {
  study: ({ study }) => study,
  seed: ({ seed }) => seed,
  engineName: ({ engine }) => engine.name,
  engine: ({ engine }) => [engine.name, engine.version, engine.hash],
  conditions: conditionsOf,
  protocol: ({ protocol }) => protocol,
  suite: ({ suite }) => suite,
  scoring: ({ scoring }) => scoring,
  tests: ({ tests }) => tests.map(({ name, hash, parts }) => [name, hash, parts]),
  /** A suite's test stays itself when its source changes. A user's script does not. */
  testNames: ({ tests, traits }) =>
    tests.map(({ name, hash }) => (traits.isUsersOwn ? [name, hash] : name)),
  scores: ({ tests }) => tests.flatMap(({ figures }) => figures),
  work: (plan): unknown[] => [plan.suite, plan.scoring, facts.tests(plan), plan.missing],
  viewport: ({ settings }) => settings.viewport,
  source: ({ settings, recording }) => [settings.network, recording],
  steps: ({ comparisons }) =>
    comparisons.filter(({ kind }) => kind === "step").map(({ mitigation }) => mitigation),
  isAgainstAll: ({ isAgainstAll }) => isAgainstAll,
  held: ({ held = [] }) => held,
  extras: ({ extras }) => extras,
  tenants: ({ settings }) => settings.tenants?.count,
  arms: ({ arms }) => arms.map((arm) => [arm.name, arm.flags, arm.launcher, arm.binaryHash]),
  comparisons: ({ comparisons }) =>
    comparisons.map((own) => [own.kind, own.mitigation, own.withArm, own.withoutArm, own.weights]),
} satisfies Record<string, (plan: Plan) => unknown>;

const subsets = {
  /** May a folder be resumed, or blocks pooled? It holds no path or block count. */
  identity: [
    "study",
    "seed",
    "engine",
    "conditions",
    "protocol",
    "work",
    "arms",
    "comparisons",
    "extras",
  ],
  /** Leaves out what may differ between hosts: the engine's build, and what they can toggle. */
  question: [
    "study",
    "engineName",
    "suite",
    "scoring",
    "testNames",
    "steps",
    "isAgainstAll",
    "held",
    "source",
    "extras",
    "tenants",
  ],
  /** The same loads, on any network. */
  loads: ["engine", "viewport", "tests", "held"],
  /** The same tests, on any engine. */
  benchmark: ["suite", "scores"],
} satisfies Record<string, (keyof typeof facts)[]>;

export const keyOf = (subset: keyof typeof subsets, plan: Plan): string =>
  hashOf(Object.fromEntries(subsets[subset].map((name) => [name, facts[name](plan)])));

export const identityOf = (plan: Plan): string => keyOf("identity", plan);

/** The names under which two accounts, of a plan or of what a fleet was asked, are not the same. */
export const changesBetween = (there: Record<string, unknown>, here: typeof there): string[] =>
  Object.keys({ ...there, ...here }).filter(
    (name) => JSON.stringify(there[name]) !== JSON.stringify(here[name]),
  );

/** A plan's identity as a message names it, the most basic first. */
function inWords(plan: Plan): Record<string, string> {
  const { study, engine, suite, scoring, protocol, seed, arms, tests } = plan;
  const short = (hash = ""): string => hash.slice(0, 10);
  const hashed = plan.traits.isUsersOwn ? "code, work and what it reads" : "code and work";
  const words = {
    study,
    engine: `${engine.name} ${engine.version} (${short(engine.hash)})`,
    suite,
    scoring,
    "way of timing": `protocol ${protocol}`,
    setting: conditionsOf(plan).join(", ") || "as usual",
    seed: String(seed),
    "choice of metrics": plan.extras?.join(",") ?? "time",
  } as Record<string, string>;
  for (const { name, flags, launcher, binaryHash } of arms)
    words[`arm ${name}`] = JSON.stringify(
      [short(binaryHash), ...launcher, ...flags].join(" ").trim(),
    );
  for (const { name, hash, parts } of tests)
    words[`test ${name}`] = `${short(hashOf([hash, parts]))} by the hash of its ${hashed}`;
  return words;
}

/** How the plan in a folder differs from the one asked for. */
export function differencesBetween(stored: Plan, asked: Plan): string[] {
  const [there, here] = [inWords(stored), inWords(asked)];
  const found = changesBetween(there, here).map((name) =>
    name in there && name in here
      ? `the ${name} is ${there[name]} there, and ${here[name]} here`
      : `the ${name} is only ${name in there ? "there" : "here"}`,
  );
  return found.length > 0 ? found : ["the design, or the order of the mitigations, differs"];
}
