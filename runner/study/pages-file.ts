// A folder of pages, as its pages.yaml describes it.

import { existsSync, realpathSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { z } from "zod";
import { BadInput } from "../system/errors.js";
import { inPackage, inProject } from "../system/paths.js";
import { readUserYaml } from "../system/user-yaml.js";
import { filled, listOf, mapping, parsed, whole } from "./user-schema.js";

/** What a load gives, with its unit. Times run from the start of the navigation. */
export const metrics = {
  time: "ms until every frame is ready",
  cpu: "ms of CPU time",
  memory: "MiB of PSS",
  fcp: "ms to the first contentful paint",
  lcp: "ms to the largest contentful paint",
  load: "ms to the load event",
  processes: "processes",
};
export type Metric = keyof typeof metrics;

export const ownPages = inProject("suites", "pageload", "pages");

function parseSite(text: string): string {
  const host = text.trim().replace(/^http:\/\/|\/$/gi, "");
  const name = URL.canParse(`http://${host}`) ? new URL(`http://${host}`).host : "";
  // Chromium would not take *.test for a secure context.
  if (/^(\*\.[\w-]+\.)?[\w.-]+$/.test(name) && !/[/\\@]/.test(host)) return name;
  throw new BadInput(`"${text}" is not a host name, such as news.test or *.news.test`);
}

function parseUrl(text: string): string {
  const whole = text.includes("://") ? text.trim() : `http://${text.trim()}`;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  if (url?.protocol === "http:" && url.port === "") return url.href;
  throw new BadInput(`"${text}" is not an http URL without a port`);
}

const pageSchema = z.preprocess(
  (value) => (typeof value === "string" ? { url: value } : value),
  mapping({ url: parsed(parseUrl), sites: whole(1).optional() }),
);

const pagesSchema = mapping({
  sites: listOf(parsed(parseSite), (line) => line.split(",")),
  pages: z.record(z.string(), pageSchema, { error: "it should be a mapping of names to URLs" }),
  usual: listOf(filled, (line) => line.split(",")).optional(),
});

export interface Pages extends z.infer<typeof pagesSchema> {
  folder: string;
  /** Files from npm, by the paths that they are served at. Only our own pages have any. */
  libraries: Record<string, string>;
}

function ownLibraries(): Pages["libraries"] {
  const bundleOf = (name: string): string => inPackage(name, "umd", `${name}.production.min.js`);
  return { "/react.js": bundleOf("react"), "/react-dom.js": bundleOf("react-dom") };
}

export const isServed = ({ sites }: Pages, { host }: URL): boolean =>
  sites.some((site) => (site.startsWith("*") ? host.endsWith(site.slice(1)) : host === site));

/** The file for a URL, unless it is hidden or, once links are followed, outside the folder. */
export function fileFor({ folder, libraries }: Pages, { pathname }: URL): string | undefined {
  try {
    const asked = join(folder, decodeURIComponent(pathname));
    const file = realpathSync(statSync(asked).isDirectory() ? join(asked, "index.html") : asked);
    const isInside = !relative(folder, file)
      .split(sep)
      .some((name) => name.startsWith("."));
    return isInside && statSync(file).isFile() ? file : undefined;
  } catch {
    return libraries[pathname];
  }
}

export const pageListsIn = (folder: string): string[] =>
  ["pages.yaml", "pages.yml"].map((name) => join(folder, name)).filter(existsSync);

export function readPages(given: string): Pages {
  const folder = realpathSync(given);
  const [manifest] = pageListsIn(folder);
  if (!manifest) throw new BadInput(`${given} has no pages.yaml, which names its sites and pages`);
  const { value, placeOf } = readUserYaml(manifest, pagesSchema);
  const pages = {
    ...value,
    folder,
    libraries: folder === realpathSync(ownPages) ? ownLibraries() : {},
  };
  const refuse = (path: string[], message: string): never => {
    throw new BadInput(`${placeOf(path)}: ${message}`);
  };

  if (Object.keys(pages.pages).length === 0) refuse(["pages"], "there is no page");
  for (const [name, page] of Object.entries(pages.pages)) {
    const url = new URL(page.url);
    if (name === "all" || /,|-warm$/.test(name)) {
      refuse(["pages", name], `a page cannot be named "all", have a comma, or end in "-warm"`);
    }
    if (!isServed(pages, url)) refuse(["pages", name], `${url.host} is not among the sites`);
    if (!/\.html?$/i.test(fileFor(pages, url) ?? "")) {
      refuse(["pages", name], `the folder has no HTML file for ${url.pathname}`);
    }
  }
  return pages;
}
