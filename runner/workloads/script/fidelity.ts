// Does the bundle give what Node gives for the user's own file?

import type { UncheckedCause } from "../../study/notes.js";
import { BadInput } from "../../system/errors.js";
import { inProject } from "../../system/paths.js";
import type { Venue } from "../venue.js";
import type { Source } from "./source.js";
import { type Trial, tryOut } from "./trial.js";

/** A tossed coin then passes for a steady difference once in 30,000 times. */
const rounds = 8;

/** These may differ steadily between two ways of loading the same code. */
const readsOwnProcess = /\.(now|hrtime|uptime|cpuUsage|memoryUsage|stack)\b|new Date\b(?!\([^)])/;

const digestIn = ({ results }: Trial, name: string): string | undefined =>
  results.get(name)?.digest;

/** Has Node itself load the user's file, in place of the bundle. */
const tryAsWritten = ({ script }: Trial, venue: Venue): Promise<Trial> =>
  tryOut({ ...script, code: inProject("suites", "script", "as-written.js") }, venue);

function refusal(name: string, bundled: Trial, written: Trial): BadInput {
  const [got, wanted] = [bundled, written].map(({ results }) => {
    const result = results.get(name);
    return !result ? "nothing" : result.shown ? JSON.stringify(result.shown) : "an object";
  });
  const verb = name ? `${name}() returns` : "it prints";
  const how = got === wanted ? "something else than" : `${got}, but ${wanted}`;
  return new BadInput(
    `bundling changes what ${bundled.script.name} does: ${verb} ${how} when Node runs the file itself.\n` +
      "In a bundle, a function's source text is rewritten, a top-level const is a var, all that an " +
      "ES module imports is strict, and `module` and `require` are imitations. Make it depend on none of these.",
  );
}

/** Those of the `suspects` whose results stay the same on each side, run after run. */
async function steadyAmong(suspects: string[], sides: Trial[], venue: Venue): Promise<string[]> {
  let steady = suspects;
  for (let round = 1; round < rounds; round++) {
    for (const first of sides) {
      if (steady.length === 0) return [];
      const again = await tryOut(first.script, venue, steady);
      steady = steady.filter(
        (name) => !again.fault && digestIn(again, name) === digestIn(first, name),
      );
    }
  }
  return steady;
}

/** Refuses a bundle that does something else. If it cannot tell, it returns why. */
export async function checkBundle(
  source: Source,
  bundled: Trial,
  venue: Venue,
): Promise<UncheckedCause | undefined> {
  if (bundled.library) return "benchmark-library";
  if (!venue.engine.traits.hasNodeModules) return "other-engine";
  if (!bundled.found) return "no-result";
  const { names, hasSetup } = bundled.found;
  const written = await tryAsWritten(bundled, venue);
  if (!written.found) return "not-for-node";
  if (written.found.names.join() !== names.join() || written.found.hasSetup !== hasSetup)
    return "not-exported";
  if (written.fault) return "not-for-node";

  const all = names.length > 0 ? names : [""];
  const differing = all.filter((name) => digestIn(bundled, name) !== digestIn(written, name));
  if (differing.length === 0) return bundled.results.size < all.length ? "no-result" : undefined;
  if (readsOwnProcess.test(source.text)) return "varies";
  const [changed] = await steadyAmong(differing, [written, bundled], venue);
  if (changed !== undefined) throw refusal(changed, bundled, written);
  return "varies";
}

/** Whether Node runs the benchmarks of the file itself, where those of its bundle failed. */
export async function failsOnlyBundled(bundled: Trial, venue: Venue): Promise<boolean> {
  if (!bundled.script.map || bundled.library || !venue.engine.traits.hasNodeModules) return false;
  const { found, fault } = await tryAsWritten(bundled, venue);
  return !fault && Boolean(found?.names.length);
}
