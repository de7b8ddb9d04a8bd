// The words for one result's warnings, and for the hazards among them.

import type { Warning } from "../analyse/results.js";
import { fewestSoundBlocks } from "../analyse/statistics.js";
import type { EntryOf } from "../records/format.js";
import type { FoundHazard } from "../system/hazard.js";
import { formatMilliseconds, listOf, percent } from "../system/text.js";
import { countsByArm, partOf } from "./traffic.js";

export interface WordedHazard {
  name: string;
  finding: string;
  advice: string;
}

function findingAndAdviceOn(hazard: FoundHazard): [string, string] {
  switch (hazard.name) {
    case "load":
      return [
        `the load was ${hazard.load} on ${hazard.cpus} CPUs over the last minute`,
        "Stop other work: it widens the intervals, and changes some costs.",
      ];
    case "governor":
      return [
        `CPU ${hazard.cpu} has the governor ${hazard.governor}, so its speed varies`,
        "Run `cpupower frequency-set -g performance` as root.",
      ];
    case "smt-sibling":
      return [
        `CPU ${hazard.cpu} shares its core with CPU ${hazard.siblings.join(", ")}`,
        'Give --sibling idle. Writing "off" to /sys/devices/system/cpu/smt/control works too, but then stibp cannot be measured.',
      ];
    case "mixed-cores":
      return [
        `the cores are of several types, and CPU ${hazard.cpu} is ${hazard.core}`,
        "Choose one type with `taskset -c LIST spectax ...`.",
      ];
    case "cpu-quota":
      return [
        `a quota of ${hazard.quota} CPUs can pause the processes in mid-turn`,
        "Limit the container by a set of CPUs (--cpuset-cpus) in place of a quota.",
      ];
    case "forced-ssbd":
      return [
        `SSBD is on for this process (${hazard.status}), and so in arms that do not turn it off`,
        "Boot with spec_store_bypass_disable=prctl, and start outside any seccomp filter.",
      ];
    case "variables":
      return [
        `the environment has ${listOf(hazard.variables)}, which can change how every arm runs`,
        "Unset what you do not mean to measure with.",
      ];
    case "debug-build":
      return [
        "the engine has debug checks, whose time hides a mitigation's",
        "Build it with is_debug=false and dcheck_always_on=false.",
      ];
    case "other-copy":
      return [`Another ${hazard.program} is running, and lowers the memory figures`, "Close it."];
  }
}

export function worded(hazard: FoundHazard): WordedHazard {
  const [finding, advice] = findingAndAdviceOn(hazard);
  return { name: hazard.name, finding, advice };
}

export const lineOf = ({ name, finding, advice }: WordedHazard): string =>
  `${name}: ${finding}. ${advice}`;

export function describeStall(stall: EntryOf<"stall">): string {
  const { arm, block, cause, ms, isRepeated, isOfSuite } = stall;
  const test = isOfSuite ? "The suite" : stall.test;
  const outcome = isRepeated
    ? `so ${isOfSuite ? "it" : "the test"} was run again`
    : "and that run was kept";
  return `${test}, ${arm} arm, block ${block}: ${cause} for ${ms} ms of a turn, ${outcome}`;
}

export function describeWarning(warning: Warning): string {
  switch (warning.name) {
    case "sentence":
      return warning.text;
    case "few-blocks":
      return `With fewer than ${fewestSoundBlocks} blocks, the intervals are rough. Add some with --blocks.`;
    case "uneven-control":
      return (
        "The control's interval excludes zero. One in twenty does by chance; if more blocks do " +
        "not cure it, something on the machine favours one process."
      );
    case "changed-host":
      return (
        "The microcode, the governor or SMT changed between sittings. Start afresh to measure " +
        "one configuration."
      );
    case "stalls-kept":
      return `${warning.test ?? "The suite"} stalled in three runs in a row, and the last was kept. Find what stops it or takes its CPU, and measure again with a new --out.`;
    case "biased-control":
      return "The control differs from the baseline by more than chance explains, although they are the same. Something favours one process, or the work depends on its earlier runs.";
    case "insensitive": {
      const { test, shown, isPrinted } = warning;
      const advice = isPrinted
        ? "Have the pattern find a mean time or a rate that the program measured: not a constant, the length of its run, or a best or median of tiny samples."
        : "It seems to run for a fixed time, as a benchmark library does. Have it do a fixed amount of work: in a script, export the function and leave the repeating to spectax. For a command, --rate-figure can read what it prints.";
      return `${test} was slowed on purpose, and its figure showed ${percent(Math.max(shown, 0))} of that, so it would hide a mitigation's cost too. ${advice}`;
    }
    case "first-call": {
      const [first, later] = [warning.firstMs, warning.ms].map(formatMilliseconds);
      return `The first call in ${warning.test} took ${first}, and the later ones ${later}. Only those are timed, so work that is done once is missed. Have every call do it, as with a new cache, or move it to setup() if it only prepares.`;
    }
    case "unchecked-calls":
      return (
        "Some blocks are from a spectax that neither checked a script's calls, nor timed the work " +
        "that they set off. Give --out a new folder to have both."
      );
    case "empty-call": {
      const { test, ms, emptyMs, isWhole, takesArgument } = warning;
      const [own, empty] = [ms, emptyMs].map(formatMilliseconds);
      if (isWhole)
        return `${test} costs about what an empty script does (${own}, against ${empty}), so its figure is mostly the engine's start-up, and cannot pass --max-overhead. Export a run() or a fetch handler, or give it more work.`;
      const advice = takesArgument
        ? "It takes an argument, and is given none: give that a default, or return it from setup()."
        : "Have every call do the work, and return its result.";
      return `A call in ${test} costs about what an empty call does (${own}, against ${empty}), so its figure says nothing, and cannot pass --max-overhead. ${advice}`;
    }
    case "results-differ": {
      const { test, arms, kinds } = warning;
      const how = kinds.length > 1 ? ` (${kinds.join(", ")})` : "";
      return `${test} returns different results in ${listOf(arms)} than in the baseline${how}. The arms may not do the same work, so those figures cannot pass --max-overhead. Have it return the same in every arm.`;
    }
    case "many-unanswered":
      return `${warning.test} had no answer to ${percent(warning.unanswered / warning.requests)} of its requests, so it may be a lighter page than the real one.`;
    case "uneven-unanswered":
      return `The arms did not load the same ${warning.test}. Their requests without an answer: ${countsByArm(warning.unansweredByArm)}.`;
    case "uneven-frames":
      return `The arms did not load the same ${warning.test}. Their cross-site frames: ${countsByArm(warning.framesByArm)}. If a timer adds some, have window.spectaxReady wait for them.`;
    case "missing-frames":
      return `${warning.test} had only ${partOf(warning.frames)} cross-site frames, from ${partOf(warning.sites)} sites, so isolation would look cheaper than it is. Record it again in a desktop window, with its content, and with the cache and any advert blocker off.`;
    case "missing-scripts":
      return `${warning.test} had only ${partOf(warning.scripts)} scripts, so it did less than the real page. Look at its errors and its requests without an answer, and record it again with its content.`;
    case "never-varies":
      return `${warning.test} printed the same figure in every block. Check that the pattern finds a measurement, with enough digits: the intervals have no noise to go by.`;
    case "lines-differ":
      return `The pattern found ${warning.test}'s figure in different lines, which may not give the same thing: ${listOf(warning.lines.map((line) => `"${line}"`))}. Put more of the line in the pattern.`;
    case "left-running":
      return `${warning.test} left work running as it exited, which was killed and is not in its time. Have it wait. In sh, &> starts a job in the background.`;
    case "drift":
      return `${warning.test} drifts: its last calls took ${warning.ratio.toFixed(1)} times as long as its first. Something grows from call to call, so its figures hold for this window alone. Have each call start from the same state.`;
    default:
      return lineOf(worded(warning));
  }
}
