// What the entries of one sitting must agree on, with its plan and with each other.

import type { Plan } from "../study/plan.js";
import type { Entry, EntryOf } from "./format.js";

type Placed = Exclude<Entry, { type: "block-end" }>;

/** One test in one arm. By type and subject, it has the first and the last block of its entries. */
type Cell = Map<Entry["type"], Map<string, { first: number; last: number }>>;

const timeTypes = ["turns", "score", "load"];

/** What tells an entry from the others of its type, test and arm. */
function subjectOf(entry: Placed): string {
  if ("part" in entry) return entry.part;
  if (entry.type === "score") return entry.figure;
  return entry.type === "sample" ? entry.metric : "";
}

function requireSoundTurns({ iterations, ms, widths }: EntryOf<"turns">): void {
  const [name, { length }] =
    ms.length === iterations.length ? ["widths", widths ?? ms] : ["ms", ms];
  if (length !== iterations.length)
    throw new Error(`iterations has ${iterations.length} turns, and ${name} has ${length}`);
  if (!ms.some((each) => each > 0)) throw new Error("its turns took no time");
}

/** A test that lacked a subtest in one arm would be compared on different work. */
function lackingIn(cell: Cell, subtests: string[], block: number): string | undefined {
  const lacking = subtests.filter((name) => cell.get("turns")?.get(name)?.last !== block);
  return lacking.length < subtests.length && !cell.has("failure") ? lacking[0] : undefined;
}

export class Consistency {
  private readonly tests: Map<string, Plan["tests"][number] & { cells: Map<string, Cell> }>;
  private lastEnded = -Infinity;
  private open?: number;

  constructor({ tests, arms }: Plan) {
    const cells = (): Map<string, Cell> =>
      new Map(arms.map(({ name }) => [name, new Map() as Cell]));
    this.tests = new Map(tests.map((test) => [test.name, { ...test, cells: cells() }]));
  }

  /** Throws if the entry contradicts the plan, itself, or those before it. */
  admit(entry: Entry): void {
    const { block, type } = entry;
    if (block <= this.lastEnded) throw new Error(`block ${block} has already ended`);
    if ((this.open ?? block) !== block) throw new Error(`block ${this.open} has not ended`);
    if (type === "block-end") return this.end(block);
    this.open = block;
    const [cell, subject] = [this.cellOf(entry), subjectOf(entry)];
    if (!cell.has(type)) cell.set(type, new Map());
    const seen = cell.get(type)?.get(subject);
    if (seen?.last === block && type !== "stall" && type !== "failure")
      throw new Error(`block ${block} already has ${entry.test} in the ${entry.arm} arm`);
    if (seen) seen.last = block;
    else cell.get(type)?.set(subject, { first: block, last: block });
  }

  private cellOf(entry: Placed): Cell {
    const test = this.tests.get(entry.test);
    if (!test) throw new Error(`the plan has no test ${entry.test}`);
    const cell = test.cells.get(entry.arm);
    if (!cell) throw new Error(`the plan has no arm ${entry.arm}`);
    if (entry.type === "score" && !test.figures.includes(entry.figure))
      throw new Error(`${test.name} has no score ${entry.figure}`);
    if (entry.type !== "turns") return cell;
    if (!Object.hasOwn(test.parts, entry.part))
      throw new Error(`${test.name} has no subtest ${entry.part}`);
    requireSoundTurns(entry);
    return cell;
  }

  private end(block: number): void {
    if (this.open === undefined) throw new Error("it ends a block that has no samples");
    for (const { name, parts, cells } of this.tests.values()) {
      const hasFailed = [...cells.values()].some((cell) => cell.has("failure"));
      const subtests = Object.keys(parts);
      for (const [arm, cell] of cells) {
        const lacking = subtests.length > 1 && lackingIn(cell, subtests, block);
        if (lacking) throw new Error(`its block lacks ${lacking} in the ${arm} arm`);
        // Until a test fails, each block has the same samples of it.
        for (const [type, bySubject] of cell) {
          if (hasFailed || !timeTypes.includes(type)) continue;
          for (const { first, last } of bySubject.values()) {
            if (last !== block) throw new Error(`its block lacks ${name} in the ${arm} arm`);
            if (first === block && this.lastEnded > -Infinity)
              throw new Error(`the block before lacks ${name} in the ${arm} arm`);
          }
        }
      }
    }
    [this.lastEnded, this.open] = [block, undefined];
  }
}
