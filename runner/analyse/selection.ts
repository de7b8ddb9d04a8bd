// Keeps only the studies, engines, suites, tests and mitigations that a reader asks for.

import type { RecordFile } from "../records/format.js";
import { noteIn } from "../study/notes.js";
import type { Plan } from "../study/plan.js";
import { BadInput } from "../system/errors.js";
import { resolveName, splitOnce } from "../system/names.js";
import { addedBy } from "./effects.js";

/** Each is a list of names. As in `run`, a suite may be NAME:TEST,TEST. */
export type Selection = Partial<Record<"study" | "engine" | "suite" | "mitigation", string[]>>;

const stepsOf = ({ comparisons }: Plan): string[] =>
  comparisons.filter(({ kind }) => kind === "step").map(({ mitigation }) => mitigation);

/** A plan with only what was chosen, or none if it has none of that. */
type Narrowing = (plan: Plan) => Plan | undefined;

function resolveAll(kind: string, given: string[], present: string[]): string[] {
  const valid = [...new Set(present)];
  if (valid.length === 0) throw new BadInput(`these records have no ${kind}`);
  // A study is named after its file, which may have a comma.
  return given
    .flatMap((list) => (valid.includes(list) ? list : list.split(",")))
    .map((name) => resolveName(kind, name, valid));
}

function byName(
  kind: string,
  given: string[],
  plans: Plan[],
  of: (plan: Plan) => string,
): Narrowing {
  const names = resolveAll(kind, given, plans.map(of));
  return (plan) => (names.includes(of(plan)) ? plan : undefined);
}

function withTests(plan: Plan, names: string[]): Plan | undefined {
  const tests = plan.tests.filter(({ name }) => names.includes(name));
  if (tests.length === 0) return undefined;
  const missing = plan.missing?.filter((name) => names.includes(name)) ?? [];
  const asked = plan.tests.length + (plan.missing?.length ?? 0);
  const chosen = tests.length + missing.length;
  if (chosen === asked) return plan;
  const { all = asked, of = plan.metrics ? "loads" : "tests" } = noteIn(plan, "subset") ?? {};
  const others = plan.notes.filter((note) => !noteIn({ notes: [note] }, "subset"));
  return {
    ...plan,
    tests,
    missing: missing.length > 0 ? missing : undefined,
    notes: [
      ...others.filter((note) => missing.length > 0 || !noteIn({ notes: [note] }, "partial")),
      { kind: "subset", chosen, all, of },
    ],
  };
}

function bySuite(given: string[], plans: Plan[]): Narrowing {
  const chosen = given.flatMap((each) => {
    const [list, tests] = splitOnce(each, ":");
    const suites = resolveAll(
      "suite",
      [list],
      plans.map(({ suite }) => suite),
    );
    const present = plans
      .filter(({ suite }) => suites.includes(suite))
      .flatMap((plan) => [...plan.tests.map(({ name }) => name), ...(plan.missing ?? [])]);
    const names = tests === undefined ? present : resolveAll("test", [tests], present);
    return suites.map((suite) => ({ suite, names }));
  });
  return (plan) =>
    withTests(
      plan,
      chosen.filter(({ suite }) => suite === plan.suite).flatMap(({ names }) => names),
    );
}

/** The control stays, and so does a total or an interaction that is of the chosen ones alone. */
function byMitigation(given: string[], plans: Plan[]): Narrowing {
  const names = resolveAll("mitigation", given, plans.flatMap(stepsOf));
  return (plan) => {
    const steps = plan.comparisons.filter(
      ({ kind, mitigation }) => kind === "step" && names.includes(mitigation),
    );
    if (steps.length === 0) return undefined;
    const added = steps.flatMap(addedBy);
    const comparisons = plan.comparisons.filter((each) =>
      each.kind === "step" ? steps.includes(each) : each.with.every((name) => added.includes(name)),
    );
    const used = comparisons.flatMap(({ withArm, withoutArm, weights = {} }) => [
      withArm,
      withoutArm,
      ...Object.keys(weights),
    ]);
    return { ...plan, comparisons, arms: plan.arms.filter(({ name }) => used.includes(name)) };
  };
}

function narrowed(file: RecordFile, plan: Plan): RecordFile {
  const { sitting, entries } = file;
  const stated = [...stepsOf(plan), ...plan.arms.flatMap(({ on }) => on)];
  const proofs = sitting.proofs.filter(({ mitigation }) => stated.includes(mitigation));
  const [tests, arms] = [plan.tests, plan.arms].map(
    (list) => new Set(list.map(({ name }) => name)),
  );
  return {
    ...file,
    sitting: { ...sitting, plan, proofs },
    entries: entries.filter(
      (entry) => entry.type === "block-end" || (tests?.has(entry.test) && arms?.has(entry.arm)),
    ),
  };
}

/** Each of the `pools` is the sittings of one plan on one host. */
export function selectFrom(pools: RecordFile[][], selection: Selection): RecordFile[][] {
  const { study, engine, suite, mitigation } = selection;
  const planOf = (files: RecordFile[]): Plan => (files.at(-1) as RecordFile).sitting.plan;
  const plans = pools.map(planOf);
  const narrowings = [
    study && byName("study", study, plans, (plan) => plan.study),
    engine && byName("engine", engine, plans, (plan) => plan.engine.name),
    suite && bySuite(suite, plans),
    mitigation && byMitigation(mitigation, plans),
  ].filter((narrowing) => narrowing !== undefined);
  if (narrowings.length === 0) return pools;

  const kept = pools.flatMap((files) => {
    const plan = narrowings.reduce<Plan | undefined>(
      (left, narrow) => left && narrow(left),
      planOf(files),
    );
    return plan ? [files.map((file) => narrowed(file, plan))] : [];
  });
  if (kept.length > 0) return kept;
  throw new BadInput(
    `no study in these records fits all of --${Object.keys(selection)
      .filter((key) => selection[key as keyof Selection])
      .join(", --")}`,
  );
}
