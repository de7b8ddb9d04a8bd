// Proves the core's probe as a flag is proved: on this host, the control's speed must follow it.

import { mean, sum } from "d3-array";
import type { EntryOf, Host, Proof } from "../records/format.js";
import type { Plan } from "../study/plan.js";
import { isSharedAt } from "../system/core-states.js";
import { percent } from "../system/text.js";
import { sharedFractionOf } from "./core-states.js";
import { fullWidthOf } from "./microarchitecture.js";

export type CoreProof = Pick<Proof, "proof" | "evidence">;

/** A busy sibling slows nearly any code by far more. */
const leastSlowdown = 0.05;
const standardErrors = 3;
/** Of the readings. A few strays are expected on either side. */
const strayShare = 0.01;

/** The slope of a turn's log time on its shared fraction, within each window, and its margin. */
function slowdownOf(
  control: EntryOf<"turns">[],
  fullWidth: number,
): { slope: number; margin: number } {
  const centred = (values: number[]): number[] => {
    const centre = mean(values) ?? NaN;
    return values.map((value) => value - centre);
  };
  const x = control.flatMap(({ widths = [] }) =>
    centred(widths.map((own) => sharedFractionOf(fullWidth, own))),
  );
  const y = control.flatMap(({ ms, iterations }) =>
    centred(ms.map((time, n) => Math.log(time / (iterations[n] ?? NaN)))),
  );
  const spread = sum(x, (value) => value * value);
  const slope = sum(x, (value, n) => value * (y[n] ?? NaN)) / spread;
  const residue = sum(x, (value, n) => ((y[n] ?? NaN) - slope * value) ** 2);
  const variance = residue / (x.length - control.length - 1) / spread;
  return { slope, margin: standardErrors * Math.sqrt(variance) };
}

export function proveCore(
  plan: Pick<Plan, "scoring" | "metrics">,
  { cpu }: Host,
  turns: EntryOf<"turns">[],
  controlArm = "control",
): CoreProof {
  const lack = (evidence: string): CoreProof => ({ proof: "unavailable", evidence });
  const fullWidth = fullWidthOf(cpu);
  if (plan.scoring !== "paired" || plan.metrics) return lack("the arms were not in lockstep");
  if (fullWidth === undefined) return lack("the width of this CPU's core is not known");
  const readings = turns.flatMap(({ widths = [] }) => widths.flat());
  if (readings.length === 0) return lack("these records have no readings of the core");

  const shareOf = (holds: (width: number) => boolean): number =>
    mean(readings, (width) => Number(holds(width))) ?? NaN;
  if (shareOf((width) => width > 1.1 * fullWidth) > strayShare) {
    return { proof: "contradicted", evidence: `it read more than the core's width, ${fullWidth}` };
  }
  const control = turns.filter(({ arm }) => arm === controlArm);
  const { slope, margin } = slowdownOf(control, fullWidth);
  const [slowdown, low, high] = [slope, slope - margin, slope + margin].map(Math.expm1);
  const evidence = `with the core shared, the control took ${percent(slowdown ?? NaN)} longer`;
  if (Number(high) < leastSlowdown) {
    return {
      proof: "contradicted",
      evidence: `${evidence}, so its speed does not follow the probe`,
    };
  }
  if (Number(low) > 0) return { proof: "verified", evidence };
  if (shareOf((width) => !isSharedAt(fullWidth, width)) < strayShare) {
    return lack(
      `it hardly ever read the core's full width, ${fullWidth}, and so may not work here`,
    );
  }
  return {
    proof: "unverified",
    evidence: "the state changed too seldom for the control to show it",
  };
}
