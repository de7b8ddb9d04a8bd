// Times one load of one page. in-page/report.js is the other side.

import { setTimeout as sleep } from "node:timers/promises";
import { max, min } from "d3-array";
import { type Metric, readPages } from "../plan/pages.js";
import { lookUp } from "../support/names.js";
import type { Browser } from "./browser.js";
import type { Server } from "./server.js";
import { servePages } from "./site.js";
import { type Work, awaitStartPage, watchOver } from "./work.js";

/** After every frame is ready, so that late paints and the start of a spare renderer count. */
const settlingMs = 500;

/** From one document. It has no `ready` if it was left for another. */
interface Report {
  isTop: boolean;
  isIsolated: boolean;
  began: number;
  ready?: number;
  error?: string;
}

export function pageLoad([folder = "", name = "", temperature]: string[], isolates: boolean): Work {
  const pages = readPages(folder);
  const { url } = lookUp("page", name, pages.pages);
  let documents = 0;
  let onMissing: (message: string) => void = () => {};
  const missing = new Promise<never>((_, reject) => {
    onMissing = (message) => reject(new Error(message));
  });

  /** Waits for every document that was served since that time. */
  const collect = async (server: Server, since: number): Promise<Report[]> => {
    const reports: Report[] = [];
    while (reports.length < documents || !reports.some(({ isTop, ready }) => isTop && ready)) {
      const call = await server.next("ready");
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
    return reports;
  };

  const load = async (server: Server, browser: Browser): Promise<Record<Metric, number>> => {
    const start = await awaitStartPage(server, browser);
    const since = Date.now();
    await browser.quiet();
    documents = 0;
    const cpuBefore = browser.cpuTime();
    start.answer(url);

    const reports = await collect(server, since);
    const alive = await server.next("alive");
    const died = watchOver(alive);
    await Promise.race([sleep(settlingMs), died]);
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
    serve: servePages(pages, { onDocument: () => documents++, onMissing }),
    async run(server, browser) {
      if (temperature === "warm") await Promise.race([load(server, browser), missing]);
      console.log(JSON.stringify(await Promise.race([load(server, browser), missing])));
      return 0;
    },
  };
}
