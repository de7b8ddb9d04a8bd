// What job.sh starts on a host: it carries out one order, and says how that ended.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { examineHost } from "./doctor.js";
import { prepareJobs } from "../run/prepare.js";
import { measureParts } from "../run/measure.js";
import { type Study, withAbsolutePaths } from "../study/study-file.js";
import { Failure, exitStatus } from "../system/errors.js";
import { runProgram } from "./exit.js";
import { writeWhole } from "../system/files.js";
import { inCache } from "../system/paths.js";
import type { Order } from "../fleet/assignment.js";

const [place = ""] = process.argv.slice(2);
const root = inCache();

async function carryOut(order: Order): Promise<void> {
  if (order.arch !== process.arch) {
    throw new Failure(
      `this host is ${process.arch}, and what it was sent is for ${order.arch}. Run spectax there, and copy the results.`,
    );
  }
  if (order.task === "examine") {
    const selections = order.engines.map(
      (engine) => withAbsolutePaths({ engine }, root).engine ?? engine,
    );
    return writeWhole("examined.json", JSON.stringify(await examineHost(selections)));
  }
  const studies = order.parts.map((fields): Study => {
    const blame: Study["blame"] = async (_, work) => work();
    return {
      ...withAbsolutePaths(fields, root),
      parts: undefined,
      name: order.name,
      folder: root,
      blame,
    };
  });
  const jobs = await prepareJobs(
    studies,
    { isDryRun: false, wereNamed: order.wereNamed },
    order.arguments,
  );
  const stopped = await measureParts(jobs, "results");
  if (stopped) throw stopped;
}

let status: number | string = exitStatus.failed;
try {
  await runProgram(() => carryOut(JSON.parse(readFileSync(join(root, place), "utf8")) as Order));
  status = process.exitCode ?? exitStatus.done;
} finally {
  writeWhole("ending.json", JSON.stringify({ order: place, status }));
}
