// The network between a browser and its pages.

import { z } from "zod";
import { BadInput } from "../system/errors.js";
import { lookUp } from "../system/names.js";

export const networkSchema = z.object({
  name: z.string(),
  roundTripMs: z.number(),
  /** Without these, there is no limit. */
  downKbps: z.number().optional(),
  upKbps: z.number().optional(),
});
export type Network = z.infer<typeof networkSchema>;

/** WebPageTest's, from its settings/connectivity.ini.sample. */
export const networkProfiles: Record<string, Omit<Network, "name">> = {
  fios: { roundTripMs: 4, downKbps: 20_000, upKbps: 5000 },
  cable: { roundTripMs: 28, downKbps: 5000, upKbps: 1000 },
  dsl: { roundTripMs: 50, downKbps: 1500, upKbps: 384 },
  lte: { roundTripMs: 70, downKbps: 12_000, upKbps: 12_000 },
  "4g": { roundTripMs: 170, downKbps: 9000, upKbps: 9000 },
  "3g": { roundTripMs: 300, downKbps: 1600, upKbps: 768 },
};

const longestMs = 2000;

/** A profile's name, a round-trip time such as 40ms, or that with a bandwidth, as 40ms,10mbit. */
export function parseNetwork(text: string): Network {
  const given = text.toLowerCase().replace(/\s/g, "");
  const [, ms, mbit] = /^(\d+(?:\.\d+)?)ms(?:,(\d+(?:\.\d+)?)mb(?:it|ps))?$/.exec(given) ?? [];
  if (ms === undefined && /^[\d.-]+(ms|s|,|$)/.test(given))
    throw new BadInput(`"${text}" is not a round-trip time such as 40ms, or 40ms,10mbit`);
  if (ms === undefined) return { name: given, ...lookUp("network", given, networkProfiles) };
  if (Number(ms) > longestMs) throw new BadInput(`a round trip takes at most ${longestMs}ms`);
  if (Number(mbit) < 0.1) throw new BadInput("the bandwidth is at least 0.1mbit");
  const kbps = mbit === undefined ? undefined : 1000 * Number(mbit);
  const name = `${Number(ms)}ms${mbit === undefined ? "" : `,${Number(mbit)}mbit`}`;
  return { name, roundTripMs: Number(ms), downKbps: kbps, upKbps: kbps };
}
