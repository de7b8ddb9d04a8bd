import { shuffler } from "d3-array";
import { randomLcg } from "d3-random";
import { hashOf } from "./hash.js";

export type Random = () => number;

/** A stream that depends on its key alone, so a resumed study draws what an unbroken one would. */
export function seededRandom(...key: (string | number)[]): Random {
  return randomLcg(Number.parseInt(hashOf(key).slice(0, 8), 16));
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  return shuffler(random)([...items]);
}
