// Makes a classic script of each group of stand-ins, and a small one that loads them. Hosts never load this.

import { basename } from "node:path";
import { type BuildOptions, type Plugin, build } from "esbuild";
import { hashOf } from "../../system/hash.js";
import { inProject } from "../../system/paths.js";
import { filePrefix, groups } from "./stand-ins/groups.js";

const folder = inProject("dist", "workloads", "script", "stand-ins");

const nodeForUndici: Plugin = {
  name: "node-for-undici",
  setup(build) {
    build.onResolve({ filter: /^node:/ }, ({ path }) => ({
      path: path.slice("node:".length),
      namespace: "node",
    }));
    build.onLoad({ filter: /./, namespace: "node" }, ({ path }) => ({
      contents: `module.exports = require("./for-undici.js").modules["${path}"]?.() ?? {};`,
      resolveDir: folder,
    }));
  },
};

async function filesOf(options: BuildOptions): Promise<Record<string, string>> {
  const { outputFiles } = await build({
    ...options,
    bundle: true,
    write: false,
    logLevel: "silent",
    absWorkingDir: folder,
    outdir: ".",
    format: "iife",
    // A package's build for browsers leans on what these stand in for.
    platform: "neutral",
    mainFields: ["main"],
    target: "es2022",
    // That drops the paths of this installation, which would be in a test's hash.
    minify: true,
    keepNames: true,
  });
  return Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path), text]));
}

async function bundle(): Promise<Record<string, string>> {
  const files = await filesOf({
    entryPoints: Object.keys(groups).map((name) => ({
      in: `./${name}.js`,
      out: `${filePrefix}-${name}`,
    })),
    globalName: "this.spectaxScript.lastStandIns",
    inject: ["./for-undici.js"],
    plugins: [nodeForUndici],
  });
  const loader = await filesOf({
    entryPoints: { [filePrefix]: "./install.js" },
    // A test's hash has only this file's, which must change with the others.
    footer: { js: `// ${hashOf(files)}` },
  });
  return { ...files, ...loader };
}

let bundled: ReturnType<typeof bundle> | undefined;

/** Their code, by the names of its files. */
export const bundleStandIns = (): ReturnType<typeof bundle> => (bundled ??= bundle());
