// A line for each mitigation that a part of a report names.

import { readAll } from "../study/catalogue.js";
import type { Plan } from "../study/plan.js";
import { type Piece, allIn, list } from "./pieces.js";
import type { View } from "./view.js";

/** The records keep only the flags of a study's own mitigation. */
function describeOwn({ arms, comparisons }: Plan, name: string): string {
  const step = comparisons.find(({ mitigation }) => mitigation === name);
  const [on = [], off = []] = [step?.withArm, step?.withoutArm].map(
    (wanted) => arms.find((arm) => arm.name === wanted)?.flags,
  );
  const added = on.filter((flag) => !off.includes(flag));
  return `The study defines it${added.length > 0 ? `, with ${added.join(" ")}` : ""}`;
}

function wordsOf(piece: Piece): string[] {
  const texts = [
    piece.kind === "section" && piece.heading,
    piece.kind === "paragraph" && piece.text,
    piece.kind === "table" && [piece.caption, ...piece.rows.flat()].join(" "),
  ];
  return texts.flatMap((text) => (text ? text.split(/[\s,:()]+|\.(?!\S)/) : []));
}

/** `others` are those that only a chart names. */
export function explained(view: View, pieces: Piece[], others: string[] = []): Piece[] {
  const own = view.series.flatMap(([{ plan }]) =>
    [...plan.arms.flatMap(({ on }) => on), ...(plan.held ?? [])].map(
      (name) => [name, describeOwn(plan, name)] as const,
    ),
  );
  const ours = Object.values(readAll()).map(({ name, summary }) => [name, summary] as const);
  const summaries = new Map([...own, ...ours]);
  const named = new Set([...others, ...allIn(pieces).flatMap(wordsOf)]);
  const lines = [...named].flatMap((name) =>
    summaries.has(name) ? `${name}: ${summaries.get(name)}.` : [],
  );
  return list(lines);
}
