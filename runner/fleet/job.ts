// What job.sh starts on a host: it carries out one order, and says how that ended.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { examineHost } from "../commands/doctor.js";
import { prepareJobs } from "../commands/prepare.js";
import { measureParts } from "../measure/parts.js";
import { type Study, withAbsolutePaths } from "../plan/study.js";
import { Failure, exitStatus } from "../support/errors.js";
import { runProgram } from "../support/exit.js";
import { writeWhole } from "../support/files.js";
import { inCache } from "../support/paths.js";
import type { Order } from "./order.js";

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
