// What job.sh starts on a host: it carries out one assignment, and says how that ended.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Assignment } from "../fleet/assignment.js";
import { examineHost } from "../run/examine.js";
import { measureParts } from "../run/run.js";
import { prepareJobs } from "../run/prepare.js";
import { blameNothing, resolveStudy } from "../study/study.js";
import { withAbsolutePaths } from "../study/study-file.js";
import { Failure, exitStatus } from "../system/errors.js";
import { writeWhole } from "../system/files.js";
import { inCache } from "../system/paths.js";
import { interruptibly, runProgram } from "./terminal.js";

const [place = ""] = process.argv.slice(2);
const root = inCache();

async function carryOut(assignment: Assignment): Promise<void> {
  if (assignment.arch !== process.arch) {
    throw new Failure(
      `this host is ${process.arch}, and what it was sent is for ${assignment.arch}. Run spectax there, and copy the results.`,
    );
  }
  if (assignment.task === "examine") {
    const selections = assignment.engines.map(
      (engine) => withAbsolutePaths({ engine }, root).engine ?? engine,
    );
    return writeWhole("examined.json", JSON.stringify(await examineHost(selections)));
  }
  const parts = assignment.parts.map((fields) => {
    return { fields: withAbsolutePaths(fields, root), folder: root, blame: blameNothing };
  });
  const study = {
    ...resolveStudy(assignment.name, parts, assignment.wereNamed),
    arguments: assignment.arguments,
    spectax: assignment.spectax,
  };
  const stopped = await interruptibly("the study", async () =>
    measureParts(await prepareJobs(study), "results"),
  );
  if (stopped) throw stopped;
}

let status: number | string = exitStatus.failed;
try {
  await runProgram(() =>
    carryOut(JSON.parse(readFileSync(join(root, place), "utf8")) as Assignment),
  );
  status = process.exitCode ?? exitStatus.done;
} finally {
  writeWhole("ending.json", JSON.stringify({ order: place, status }));
}
