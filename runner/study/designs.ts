// Which sets of mitigations a study compares. In every design that has a total, the log ratios of
// the steps and interactions add up to it.

import { BadInput } from "../system/errors.js";
import { type Mitigation, membersOf } from "./catalogue.js";
import type { Comparison } from "./plan.js";

/** `apart` is `alone` without the arm that has them all. */
export const designs = ["alone", "ladder", "leave-one-out", "full", "apart"] as const;
export type Design = (typeof designs)[number];

const mostInFull = 8;

/** The mitigations that are on in one arm. */
type Mix = Mitigation[];

export const armNameOf = (on: Mix): string => on.map(({ name }) => name).join("+") || "baseline";
export const namesIn = (on: Mix): string[] => membersOf(on).map(({ name }) => name);

function subsetsOf(all: Mix): Mix[] {
  const subsets = all.reduce<Mix[]>(
    (some, each) => [...some, ...some.map((s) => [...s, each])],
    [[]],
  );
  return subsets.sort((a, b) => a.length - b.length);
}

/** The arms with and without one mitigation. */
function stepOf(mitigation: Mitigation, all: Mix, design: Design): [Mix, Mix] {
  const place = all.indexOf(mitigation);
  if (place >= 0 && design === "ladder") return [all.slice(0, place + 1), all.slice(0, place)];
  if (place >= 0 && design === "leave-one-out") return [all, all.toSpliced(place, 1)];
  return [[mitigation], []];
}

const hasTotal = (all: Mix, design: Design): boolean => design !== "apart" && all.length > 1;

/** The baseline comes first. */
export function mixesOf(all: Mix, design: Design): Mix[] {
  if (design === "full" && all.length > mostInFull) {
    const most = `${mostInFull} mitigations, which make ${2 ** mostInFull} arms`;
    throw new BadInput(`the full design takes at most ${most}, and this study has ${all.length}`);
  }
  if (design === "full") return subsetsOf(all);
  const steps = all.flatMap((each) => stepOf(each, all, design).reverse());
  const mixes = [[], ...steps, ...(hasTotal(all, design) ? [all] : [])];
  return [...new Map(mixes.map((mix) => [armNameOf(mix), mix])).values()];
}

function compare(
  kind: Comparison["kind"],
  on: Mix,
  off: Mix,
  mitigation: string = kind,
): Comparison {
  const arms = { withArm: armNameOf(on), withoutArm: armNameOf(off) };
  return { kind, mitigation, with: namesIn(on), without: namesIn(off), ...arms };
}

function interaction(on: Mix, terms: [Mix, number][]): Comparison {
  const weights = new Map<string, number>();
  for (const [mix, weight] of terms) {
    weights.set(armNameOf(mix), (weights.get(armNameOf(mix)) ?? 0) + weight);
  }
  return { ...compare("interaction", on, []), weights: Object.fromEntries(weights) };
}

function interactionsOf(all: Mix, design: Design): Comparison[] {
  if (design === "ladder") return [];
  if (design === "full") {
    // What each combination costs beyond all of its parts, by inclusion and exclusion.
    return subsetsOf(all)
      .filter((mix) => mix.length > 1)
      .map((mix) => {
        const terms = subsetsOf(mix).map((part): [Mix, number] => [
          part,
          (-1) ** (mix.length - part.length),
        ]);
        return { ...interaction(mix, terms), among: mix.map(({ name }) => name) };
      });
  }
  const lessSteps = all.flatMap((each): [Mix, number][] => {
    const [on, off] = stepOf(each, all, design);
    return [
      [on, -1],
      [off, 1],
    ];
  });
  return [interaction(all, [[all, 1], [[], -1], ...lessSteps])];
}

/** A step for each mitigation that was asked for, whether or not it is available. */
export function comparisonsFor(
  asked: Mix,
  available = asked,
  design: Design = "apart",
): Comparison[] {
  const steps = asked.flatMap((mitigation) => {
    // Against its detached variant, a mitigation shows the cost of the data dependency alone.
    const detached = available.filter(({ detachedFrom }) => detachedFrom === mitigation.name);
    const pairs = [
      stepOf(mitigation, available, design),
      ...detached.map((variant): [Mix, Mix] => [[mitigation], [variant]]),
    ];
    return pairs.map(([on, off]) => compare("step", on, off, mitigation.name));
  });
  const whole = hasTotal(available, design)
    ? [...interactionsOf(available, design), compare("total", available, [])]
    : [];
  return [...steps, ...whole, { ...compare("control", [], []), withArm: "control" }];
}
