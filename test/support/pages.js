// Pages and recordings that the tests make, and single loads of them.

import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { zipSync } from "fflate";
import { launch } from "../../dist/engines/launch.js";
import { runToEnd } from "../../dist/system/child.js";
import { folderOf } from "./cli.js";

/** A folder for profiles, which the user that root becomes can reach. */
export function useOwnProfiles() {
  const profiles = mkdtempSync(join(tmpdir(), "spectax-profiles-"));
  chmodSync(profiles, 0o755);
  after(() => rmSync(profiles, { recursive: true }));
  return (process.env.TMPDIR = profiles);
}

export const pageOf = (html, more = {}) =>
  folderOf({
    "pages.yaml": "sites: a.test, b.test\npages: { p: a.test/ }",
    "index.html": html,
    ...more,
  });

export async function loadPage(engine, folder, options = {}) {
  const { page = "p", temperature = "cold", flags = [], launcher = [], network } = options;
  const { argv } = await launch(engine, { flags, launcher });
  const words = ["--load", folder, page, temperature, ...(network ? [network] : [])];
  let metrics;
  const watch = (line) => line[0] === "{" && Boolean((metrics = line));
  await runToEnd([...argv, ...words], { patience: 120_000 }, watch);
  return JSON.parse(metrics);
}

/** Each response is [url, body, headers, status]. */
export function harOf(responses) {
  const entries = responses.map(([url, text, headers = {}, status = 200]) => ({
    pageref: "page_1",
    request: { method: "GET", url, headers: [{ name: "Authorization", value: "Bearer SECRET" }] },
    response: {
      status,
      headers: Object.entries({ "Content-Type": "text/html", ...headers }).map(([name, value]) => ({
        name,
        value,
      })),
      content: { size: text?.length ?? 99, text },
    },
  }));
  return JSON.stringify({ log: { version: "1.2", entries } });
}

/** Its records, as wget writes them. Each body is as it crossed the network. */
export function warcOf(responses) {
  return responses.map(([url, body, headers = {}, status = 200]) => {
    const lines = Object.entries({ "Content-Type": "text/html", ...headers }).map(
      (each) => `${each.join(": ")}\r\n`,
    );
    const block = Buffer.concat([
      Buffer.from(`HTTP/1.1 ${status} X\r\n${lines.join("")}\r\n`),
      Buffer.from(body),
    ]);
    const head =
      `WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: <${url}>\r\n` +
      `Content-Type: application/http;msgtype=response\r\nContent-Length: ${block.length}\r\n\r\n`;
    return Buffer.concat([Buffer.from(head), block, Buffer.from("\r\n\r\n")]);
  });
}

export const zipOf = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, own]) => [name, Buffer.from(own)])));
