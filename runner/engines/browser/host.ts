// host.js KIND LAUNCHER [OPTION...] -- BROWSER [SWITCH...] then WORK...
//
// One run of one browser, under the launcher's --keep and --scratch, which clear up after it. No
// driver is attached: the pages talk to this process's server. WORK is one of
//
//   [V8 FLAG...] SCRIPT... [-- ARGUMENT...]    runs scripts in a page, as d8 would
//   --load FOLDER PAGE cold|warm               prints the metrics of one page load

import { messageOf } from "../../system/errors.js";
import { lookUp } from "../../system/names.js";
import { isolatePages, kinds } from "./kinds.js";
import { pageLoad } from "./page-load.js";
import { BrowserDied, startBrowser } from "./processes.js";
import { startServer } from "./server.js";
import { shell } from "./shell.js";

async function main([kind = "", ...words]: string[]): Promise<number> {
  const [dashes, then] = [words.indexOf("--"), words.indexOf("then")];
  const [command, flags] = [words.slice(0, dashes + 2), words.slice(dashes + 2, then)];
  const given = words.slice(then + 1);
  const isolates = flags.includes(isolatePages);
  const work = given[0] === "--load" ? pageLoad(given.slice(1), isolates) : shell(given);

  const server = await startServer({ isolates, serve: work.serve });
  const place = { port: server.port, sites: work.sites, v8Flags: work.v8Flags };
  const browser = startBrowser(command, server.urlOf("start.test", "start.html"), (profile) =>
    lookUp("browser", kind, kinds)(flags, { ...place, profile }),
  );
  return Promise.race([work.run(server, browser), browser.ended]);
}

const status = await main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(messageOf(error));
  return error instanceof BrowserDied ? error.status : 1;
});
process.stdout.write("", () => process.exit(status));
