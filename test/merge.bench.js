// Times `spectax report` on synthetic hosts, at two sizes in one run. Each sample is a record of
// its own, which is the dearest way to have it.

import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { median } from "d3-array";
import { writeRecords } from "../dist/records/folder.js";
import { inProject } from "../dist/system/paths.js";
import { alignColumns } from "../dist/system/text.js";
import { scratchFolder } from "./support/cli.js";
import { cpus, syntheticSitting } from "./support/synthetic.js";

const costs = { "index-masking": 0.04, "pointer-poisoning": 0.1, "call-fence": 0.02, ssbd: 0.2 };
const tests = Array.from({ length: 15 }, (_, n) => `test ${n}`);
const blocks = 112;
const samplesPerHost = blocks * tests.length * (Object.keys(costs).length + 2);
const peak =
  'data:text/javascript,process.on("exit", () => console.log(process.resourceUsage().maxRSS))';

function folderOf(hosts) {
  const folder = scratchFolder();
  for (let n = 0; n < hosts; n++) {
    const cpu = Object.values(cpus)[n % 4];
    writeRecords(
      join(folder, `${n}`),
      syntheticSitting({ name: `host ${n}`, cpu, costs, tests, blocks }),
    );
  }
  return folder;
}

/** The median of three runs, and the largest peak. */
function measure(folder, format) {
  const out = join(scratchFolder(), "report");
  const runs = [1, 2, 3].map(() => {
    const start = performance.now();
    const args = [
      "--import",
      peak,
      inProject("dist", "main.js"),
      "report",
      folder,
      "--format",
      format,
      "--out",
      out,
    ];
    const kibibytes = Number(execFileSync(process.execPath, args));
    return { seconds: (performance.now() - start) / 1000, megabytes: (kibibytes * 1024) / 1e6 };
  });
  if (statSync(out).size === 0) throw new Error("the report is empty");
  return {
    seconds: median(runs, (run) => run.seconds),
    megabytes: Math.max(...runs.map((run) => run.megabytes)),
  };
}

const sizes = [10, 100];
const folders = sizes.map(folderOf);
const oneBlock = scratchFolder();
writeRecords(oneBlock, syntheticSitting({ name: "host", blocks: 2 }));

const rows = ["text", "json", "html"].map((format) => {
  const [fixed, small, large] = [oneBlock, ...folders].map((folder) => measure(folder, format));
  const net = (small.seconds - fixed.seconds) / (large.seconds - fixed.seconds);
  const cells = [fixed, small, large].map(
    ({ seconds, megabytes }) => `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`,
  );
  return [format, ...cells, (small.seconds / large.seconds).toFixed(2), net.toFixed(2)];
});
const heading = sizes.map((hosts) => `${hosts} hosts, ${hosts * samplesPerHost} samples`);
console.log(alignColumns([["Format", "Start-up", ...heading, "Ratio", "Less start-up"], ...rows]));
