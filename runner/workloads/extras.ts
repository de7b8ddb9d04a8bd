// What --tenants and --metrics make of a workload.

import type { Engine } from "../engines/engine.js";
import { flushingOfKernel, inEachTenant } from "../engines/tenants/dispatcher.js";
import { type Extra, metricsIn } from "../study/plan.js";
import type { Part } from "../study/study.js";
import { BadInput } from "../system/errors.js";
import { inProject } from "../system/paths.js";
import type { Subject, Workload } from "./workload.js";

function objectionTo(extra: Extra, { engine, workload }: Subject): string | undefined {
  if (workload.timing !== "lockstep" || !engine.traits.runsProbes)
    return "it is for a script that exports a function, or for a JavaScript suite in paired scoring";
  if (extra === "start" && !engine.traits.canBeTimedWhole)
    return `the start-up of ${engine.name} would hide a script's`;
  const works = workload.tests.flatMap(({ subtests }) => Object.values(subtests));
  if (extra === "tail" && works.some((work) => "total" in work))
    return `${workload.suite} fixes how often each test is called, at too few for a percentile`;
  return undefined;
}

function withExtras(subject: Subject, extras: Extra[]): Workload {
  const { workload } = subject;
  for (const extra of extras) {
    const objection = objectionTo(extra, subject);
    if (objection) throw new BadInput(`${extra} cannot be measured here: ${objection}`);
  }
  const drivers = extras.includes("tail") ? [inProject("suites", "tail.js")] : [];
  return {
    ...workload,
    extras,
    argumentsFor: (tests) => workload.argumentsFor(tests).toSpliced(1, 0, ...drivers),
  };
}

/** Each turn starts with the predictors that another arm's processes had the kernel clear. */
const turnOfTenantsMs = 40;

function servedTo(count: number, engine: Engine, workload: Workload): Workload {
  if (!engine.traits.tenants)
    throw new BadInput(`${engine.name} has no tenants: use --engine d8, or --engine node`);
  if (workload.timing !== "lockstep")
    throw new BadInput("a tenant must export a function or a fetch handler, to be given requests");
  return {
    ...workload,
    argumentsFor: (tests) => inEachTenant(workload.argumentsFor(tests)),
    metrics: metricsIn({ time: "ms a request" }),
    settings: { ...workload.settings, tenants: { count, flushing: flushingOfKernel() } },
    turnMs: turnOfTenantsMs,
    secondsPerTest: 3 + (count > 1 ? 4 : 0) + count / 40,
  };
}

export async function extended({ fields, blame }: Part, subject: Subject): Promise<Workload> {
  const { tenants, metrics = [] } = fields;
  const extras = [...new Set(metrics)].filter((name) => name !== "time").sort();
  const workload =
    extras.length > 0
      ? await blame(["metrics"], () => withExtras(subject, extras))
      : subject.workload;
  return tenants === undefined
    ? workload
    : blame(["tenants"], () => servedTo(tenants, subject.engine, workload));
}
