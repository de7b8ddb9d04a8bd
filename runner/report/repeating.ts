// What someone needs to repeat a report's studies, or to cite it.

import { groups } from "d3-array";
import type { Result } from "../analyse/results.js";
import { commandLine } from "../system/text.js";
import { type Version, describeVersion } from "../system/version.js";
import { type Piece, paragraph } from "./pieces.js";
import type { View } from "./view.js";

const onPaths =
  "PATH stands for a file whose name was removed. Leave out any --hosts to run on your own machine.";

const nameOf = (version: Version | null): string =>
  version ? describeVersion(version) : "an earlier spectax, which did not record its version";

function stepsOf([measuredBy, results]: [string, Result[]]): Piece[] {
  const commit = results[0]?.versions.at(-1)?.commit;
  const commands = results.flatMap((each) => (each.arguments ? commandLine(each.arguments) : []));
  // A checkout has no spectax on PATH.
  const lines = [...new Set(commands)].map(
    (rest) => `${commit ? "npm start --" : "spectax"} ${rest}`,
  );
  if (commit) lines.unshift(`git checkout ${commit}`);
  return [
    paragraph(`Measured by ${measuredBy}.`),
    ...(lines.length > 0 ? [{ kind: "marked-code" as const, lines }] : []),
    ...(lines.some((line) => /\bPATH\b/.test(line)) ? [paragraph(onPaths)] : []),
  ];
}

export function piecesOnRepeating({ series, spectax }: View): Piece[] {
  const measured = series.flat().filter(({ versions }) => versions.length > 0);
  return [
    ...groups(measured, ({ versions }) => versions.map(nameOf).join(", and then ")).flatMap(
      stepsOf,
    ),
    ...(spectax ? [paragraph(`This report was made by ${describeVersion(spectax)}.`)] : []),
  ];
}
