// The words for a plan's settings and notes.

import { type Mitigation, readCatalogue } from "../study/catalogue.js";
import { type Manifest, readManifests } from "../study/manifests.js";
import type { Network } from "../study/network.js";
import type { Note, UncheckedCause } from "../study/notes.js";
import type { Flushing, Plan } from "../study/plan.js";
import { countOf, listOf } from "../system/text.js";

let catalogue: Record<string, Mitigation> | undefined;
let manifests: Record<string, Manifest> | undefined;

export const manifestOf = (suite: string): Manifest | undefined =>
  (manifests ??= readManifests())[suite];

export function describeNetwork({ roundTripMs, downKbps, upKbps }: Omit<Network, "name">): string {
  const limit = downKbps ? `${downKbps} kbit/s down and ${upKbps} up` : "no limit on bandwidth";
  return `a round trip of ${roundTripMs} ms, and ${limit}`;
}

const whyUnchecked: Record<UncheckedCause, string> = {
  "other-engine": "only --engine node can do that",
  "not-for-node": "Node cannot run the file as it is written",
  "not-exported": "the script does not export its run() or setup()",
  "no-result": "a benchmark returns nothing, or a whole script prints nothing",
  varies: "it varies from run to run",
  "benchmark-library": "spectax takes the place of its benchmark library",
};

const has = ({ notes }: Plan, kind: Note["kind"]): boolean =>
  notes.some((note) => note.kind === kind);

function describeShares(shares: (number | null)[]): string {
  const known = shares.filter((share) => share !== null);
  if (known.length < shares.length || known.length === 0)
    return "The share of the time in stand-ins is not known. It needs d8's sampler, and a script that is timed by its calls.";
  const [least, most] = [Math.min(...known), Math.max(...known)].map(
    (share) => `${Math.round(share * 100)}%`,
  );
  const range = least === most ? least : `${least} to ${most}`;
  const where = shares.length > 1 ? ", in the tests that use them" : "";
  const amount = most === "0%" ? "Under 1%" : `About ${range}`;
  return `${amount} of the baseline's time was in stand-ins${where}, by a short sampled run.`;
}

const mostNamed = 5;

function firstFewOf(names: string[]): string {
  const more = names.length - mostNamed;
  return names.slice(0, mostNamed).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** A mitigation's or a suite's own note stands in its description. */
function describeNote(note: Note, plan: Plan): string | undefined {
  const { suite, tests, missing = [] } = plan;
  switch (note.kind) {
    case "own-v8":
      return "Chromium has its own V8, without the patches.";
    case "all-processes":
      return `${note.name} is set for all of the browser's processes, not its renderers alone.`;
    case "paired":
      return manifestOf(suite)?.pairedNote;
    case "mitigation":
      return (catalogue ??= readCatalogue())[note.name]?.note;
    case "parallel-loads":
      return (
        "Page loads start processes in parallel, so their times depend on the number of cores." +
        (plan.settings.network
          ? ""
          : " These were on loopback, with no delay to hide that work behind: see --network.")
      );
    case "saved-frames":
      return `A browser saved ${note.count} frame(s) beside the page. Any third party's are now same-site, and are not isolated. Record the page as HAR to keep their sites.`;
    case "partial":
      if (missing.length === 0) return undefined;
      return `The score is partial. It leaves out ${missing.join(", ")}, for lack of ${note.files.join(", ")}.`;
    case "no-inlining":
      return "Inlining is off, since this engine's sampler may credit an inlined function to its caller. Calls weigh more than they would in a run.";
    case "no-total":
      return `There is no total, because ${note.conflict}.`;
    case "timed-by-calls":
      return `${tests[0]?.name} was timed by calls to its run().`;
    case "handler": {
      const total = note.answers.reduce((sum, { count }) => sum + count, 0);
      const given = note.hasRequests ? `${countOf(total, "request")} in turn` : "a GET of /";
      const answers = note.answers.map(({ status, count }) =>
        total > 1 ? `${count} with ${status}` : `with ${status}`,
      );
      return `${tests[0]?.name} was timed by calls to its fetch handler, with ${given}. It answered ${listOf(answers)}.`;
    }
    case "library-tasks":
      return (
        `Each of the file's ${note.library} tasks is a test. spectax timed them, and ignored the library's own times and counts.` +
        (note.mayLackSome
          ? " The file failed, or was stopped from writing, after a run() that gave it no results. So any later tasks were not found."
          : "")
      );
    case "stand-in-shares":
      return describeShares(note.shares);
    case "untimed":
      return `It has a ${has(plan, "handler") ? "fetch handler" : "run()"}, so its other exports were not timed: ${note.names.join(", ")}.`;
    case "skipped-hooks":
      return `spectax did not call ${note.names.join(" or ")}, since the script has a use of its own for that. Export it to have it called.`;
    case "stand-ins":
      return (
        `These were JavaScript stand-ins, which the mitigations slow: ${note.names.join(", ")}. ` +
        "In a browser or in Node they are largely native code."
      );
    case "read-files":
      return `The figures are for these files as they were: ${firstFewOf(note.names)}.`;
    case "read-variables":
      return `The figures are for these environment variables as they were set: ${firstFewOf(note.names)}.`;
    case "lowered-syntax":
      return "The script has syntax that this engine lacks, so esbuild's rewriting of it was timed.";
    case "unchecked-bundle":
      return `The bundle's result was not checked against the file's own, since ${whyUnchecked[note.cause]}.`;
    case "timed-with-engine":
      return `${tests[0]?.name} defines no run(), so it was timed whole, with the engine's start-up.`;
    case "sentence":
      return note.text;
  }
}

const withoutSandbox =
  "The sandbox is off, because Chromium did not start for an ordinary user, and root cannot " +
  "have it. Renderers then start faster, with no seccomp filter and no limit on indirect " +
  "branch speculation, so this is not the browser that users run.";

/** Only where they took enough of the time to move a figure, or may have. */
export const describeStandIns = ({ notes }: Plan): string[] =>
  notes
    .filter((note) => note.kind === "stand-in-shares")
    .filter(({ shares }) => shares.some((share) => share === null || share >= 0.01))
    .map(
      ({ shares }) =>
        `${describeShares(shares)} A real runtime has those web APIs natively, and may pay less.`,
    );

function describeRecording(recording: NonNullable<Plan["recording"]>): string {
  const { responses, withoutBody, cut = [], otherSites } = recording;
  return [
    `The pages were replayed from a recording of ${responses} responses.`,
    withoutBody > 0 && `It lacks the bodies of ${withoutBody} more.`,
    cut.length > 0 && `It has only the start of ${firstFewOf(cut)}.`,
    otherSites === 0 && "It has no cross-site frame, so site isolation has little to do.",
  ]
    .filter(Boolean)
    .join(" ");
}

const flushings: Record<Flushing, string> = {
  on: "The kernel also cleared the branch predictors at each switch to or from a tenant's own process (IBPB).",
  "with-stibp":
    "The kernel also cleared the branch predictors at each switch to or from a tenant's own process (IBPB), and kept them from the core's other thread (STIBP).",
  always: "The kernel cleared the branch predictors between all processes (IBPB), in every arm.",
  off: "This host cannot clear the branch predictors between processes (IBPB), so that was off, and is not in the price.",
};

export const describeFlushing = ({ settings: { tenants } }: Plan): string =>
  tenants ? flushings[tenants.flushing] : "";

function describeTenants(plan: Plan): string {
  const { held = [], arms } = plan;
  const roundTrip = "The time is of a request's round trip, from a dispatcher on the same CPU.";
  const hasIsolation = [...held, ...arms.flatMap(({ on }) => on)].includes("site-isolation");
  return hasIsolation ? `${roundTrip} ${describeFlushing(plan)}` : roundTrip;
}

function describeFields(plan: Plan): string[] {
  const { settings, recording, subset, script, command, isAgainstAll, held } = plan;
  const { hasNoSandbox, isRoot, viewport, network, nodeEnv = "production", sibling } = settings;
  const { printed } = command ?? {};
  return [
    held &&
      `Every arm had ${listOf(held)} held on, the baseline and the control included. Each figure is a cost on top of that.`,
    settings.tenants && describeTenants(plan),
    hasNoSandbox && withoutSandbox,
    isRoot && "Firefox ran as root: it did not start for another user.",
    viewport && `The viewport was ${viewport.width}×${viewport.height}, as each page confirmed.`,
    network && `The network was ${network.name}: ${describeNetwork(network)}.`,
    recording && describeRecording(recording),
    subset && `This is ${subset.chosen} of ${subset.all} ${subset.of}.`,
    script &&
      !has(plan, "library-tasks") &&
      `${script} was timed by calls to the functions that it exports.`,
    command &&
      (printed
        ? `${command.line} was measured by the ${printed.meaning} that it prints, as /${printed.pattern}/ finds it.`
        : `${command.line} was timed whole, with its start-up.`),
    nodeEnv !== "production" &&
      `NODE_ENV was ${nodeEnv}, so packages may have run their slower builds for development.`,
    isAgainstAll && "Each step is on top of all the other mitigations.",
    sibling &&
      (sibling.hash
        ? `The core's other hardware thread ran ${sibling.workload}, over and over.`
        : "spectax kept its own processes off the core's other hardware thread."),
  ].filter((sentence) => typeof sentence === "string");
}

/** These say what the engine and the suite are, and so come first. */
const isOpening = ({ kind }: Note): boolean =>
  ["own-v8", "all-processes", "paired", "parallel-loads"].includes(kind);

export function describeNotes(plan: Plan): string[] {
  const wordsOf = (notes: Note[]): string[] =>
    notes.flatMap((note) => describeNote(note, plan) ?? []);
  const others = plan.notes.filter((note) => !isOpening(note));
  return [...wordsOf(plan.notes.filter(isOpening)), ...describeFields(plan), ...wordsOf(others)];
}

/** These say that something else was timed than the user may expect. */
const surprising: Note["kind"][] = [
  "timed-with-engine",
  "untimed",
  "skipped-hooks",
  "lowered-syntax",
  "partial",
  "saved-frames",
  "no-total",
];

export function describeSurprises(plan: Plan): string[] {
  const notes = plan.notes.filter(({ kind }) => surprising.includes(kind));
  return [
    ...notes.flatMap((note) => describeNote(note, plan) ?? []),
    ...(plan.settings.hasNoSandbox ? [withoutSandbox] : []),
  ];
}
