// Times one load of one page. in-page/report.js is the other side.

import { setTimeout as sleep } from "node:timers/promises";
import { max, min } from "d3-array";
import { type Metric, readPages } from "../../study/pages-file.js";
import { lookUp } from "../../system/names.js";
import type { Browser } from "./processes.js";
import type { Server } from "./server.js";
import { servePages } from "./site.js";
import { type Work, awaitStartPage, watchOver } from "./work.js";

/** After every frame is ready, so that late paints and the start of a spare renderer count. */
const settlingMs = 500;
/** Chromium keeps a frame's process for two seconds, in case it can use it again. */
const betweenLoadsMs = 3000;
const silentSeconds = 60;

/** From one document. It has no `ready` if it was left for another. */
interface Report {
  url: string;
  isTop: boolean;
  isIsolated: boolean;
  began: number;
  ready?: number;
  error?: string;
}

export function pageLoad([folder = "", name = "", temperature]: string[], isolates: boolean): Work {
  const pages = readPages(folder);
  const { url } = lookUp("page", name, pages.pages);
  let documents: string[] = [];
  let onMissing: (message: string) => void = () => {};
  const missing = new Promise<never>((_, reject) => {
    onMissing = (message) => reject(new Error(message));
  });

  const silence = async (reports: Report[], signal: AbortSignal): Promise<never> => {
    await sleep(silentSeconds * 1000, null, { signal });
    const silent = documents.filter((each) => !reports.some(({ url }) => url.startsWith(each)));
    throw new Error(
      `nothing reported for ${silentSeconds} s. A process has hung or died, or a document may not ` +
        `run inline scripts. Still due: ${silent.join(", ") || url}`,
    );
  };

  /** Adds the report of every document that was served since that time. */
  const collect = async (server: Server, since: number, reports: Report[]): Promise<void> => {
    while (
      reports.length < documents.length ||
      !reports.some(({ isTop, ready }) => isTop && ready)
    ) {
      const heard = new AbortController();
      const call = await Promise.race([server.next("ready"), silence(reports, heard.signal)]);
      heard.abort();
      const report = JSON.parse(call.body) as Report;
      call.answer();
      // A frame of the load before may have been late.
      if (report.began < since) continue;
      if (report.error) throw new Error(report.error);
      if (report.isTop && report.isIsolated !== isolates) {
        throw new Error(`crossOriginIsolated is ${report.isIsolated} in the page`);
      }
      reports.push(report);
    }
  };

  const load = async (
    server: Server,
    browser: Browser,
    pauseMs = 0,
  ): Promise<Record<Metric, number>> => {
    const start = await awaitStartPage(server, browser);
    const since = Date.now();
    await sleep(pauseMs);
    await browser.quiet();
    documents = [];
    const cpuBefore = browser.cpuTime();
    start.answer(url);

    const reports: Report[] = [];
    await collect(server, since, reports);
    const alive = await server.next("alive");
    const died = watchOver(alive);
    // A frame that is added at the load event must count whether or not it wins the race.
    do {
      await Promise.race([collect(server, since, reports).then(() => sleep(settlingMs)), died]);
    } while (reports.length < documents.length);
    const cpu = browser.cpuTime() - cpuBefore;
    const size = browser.size();
    alive.answer();

    const last = await Promise.race([server.next("moments"), died]);
    last.answer(server.urlOf("start.test", "start.html"));
    const moments = JSON.parse(last.body) as Record<string, number>;
    const began = min(reports, (report) => (report.isTop ? report.began : undefined)) ?? NaN;
    const until = (moment = NaN): number => moment - began;
    const time = until(max(reports, ({ ready }) => ready));
    return {
      time,
      cpu,
      fcp: until(moments.fcp),
      lcp: until(moments.lcp),
      load: until(moments.load),
      ...size,
    };
  };

  return {
    sites: pages.sites,
    v8Flags: [],
    serve: servePages(pages, { onDocument: (served) => documents.push(served), onMissing }),
    async run(server, browser) {
      const loads = async (): Promise<object> => {
        const cold = await load(server, browser);
        return temperature === "warm" ? load(server, browser, betweenLoadsMs) : cold;
      };
      console.log(JSON.stringify(await Promise.race([loads(), missing])));
      return 0;
    },
  };
}
