// Serves a folder of pages, and nothing outside it.

import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { lookup } from "mrmime";
import { type Pages, fileFor, isServed } from "../../study/pages-file.js";
import { type ServerOptions, inPage } from "./server.js";

/** Added at the end, where it cannot displace a doctype or a charset. */
function withScript(html: Buffer, script: string): Buffer {
  const tag = `<script>${script}</script>`;
  const mark = html.subarray(0, 2).toString("hex");
  if (mark !== "fffe" && mark !== "feff") return Buffer.concat([html, Buffer.from(tag)]);
  const wide = Buffer.from(tag, "utf16le");
  return Buffer.concat([html, mark === "feff" ? wide.swap16() : wide]);
}

export interface Watcher {
  /** A document that will report has been served. */
  onDocument(url: string): void;
  /** A frame that stayed empty would make a page cheaper than it is. */
  onMissing(message: string): void;
}

export function servePages(pages: Pages, watcher: Watcher): ServerOptions["serve"] {
  const reporter = readFileSync(inPage("report.js"), "utf8");
  return (url, request, response, secret) => {
    // Browsers send this header with navigations alone.
    const isNavigation = "upgrade-insecure-requests" in request.headers;
    const file = isServed(pages, url) ? fileFor(pages, url) : undefined;
    if (file === undefined) {
      const lack = isServed(pages, url) ? "the folder has no such file" : "its site is not listed";
      if (isNavigation) watcher.onMissing(`the page opened ${url.href}, and ${lack}`);
      return void response.writeHead(404).end();
    }

    const type = lookup(file) ?? "application/octet-stream";
    const isDocument = isNavigation && type === "text/html";
    const contents = readFileSync(file);
    const charset = type.startsWith("text/") && isUtf8(contents) ? "; charset=utf-8" : "";
    response.setHeader("Content-Type", type + charset);
    // Documents are counted, so they are fetched again in a warm load, as most real ones are.
    response.setHeader("Cache-Control", isDocument ? "no-cache" : "max-age=3600");
    if (isDocument) watcher.onDocument(url.href);
    const script = `(() => { ${reporter} report(${JSON.stringify(secret)}); })()`;
    response.end(isDocument ? withScript(contents, script) : contents);
  };
}
