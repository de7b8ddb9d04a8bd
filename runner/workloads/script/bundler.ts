// Makes one classic script of a module and all that it imports. Hosts never load this.

import { dirname, extname, join } from "node:path";
import {
  type BuildFailure,
  type BuildOptions,
  type Message,
  type Metafile,
  build,
  transform,
} from "esbuild";
import type { Engine } from "../../engines/engine.js";
import { BadInput } from "../../system/errors.js";
import { inProject } from "../../system/paths.js";
import { loaderOf, nodeModules, sourceFiles, wasmFiles } from "./plugins.js";
import type { Source } from "./source.js";

export interface Bundled {
  code: string;
  map: string;
}

/** "commonjs" also runs as a classic script, if it only asks whether there is a `module`. */
export type Form = "classic" | "commonjs" | "module";

const common = { bundle: true, write: false, logLevel: "silent" } as const;

/** What the text says of itself, whatever a package.json says. Undefined if esbuild cannot parse it. */
async function scan({ text }: Source): Promise<Metafile["inputs"][string] | undefined> {
  const stdin = { contents: text };
  const scanning = build({ ...common, stdin, external: ["*"], format: "esm", metafile: true });
  return (await scanning.catch(() => undefined))?.metafile.inputs["<stdin>"];
}

export async function formOf(source: Source): Promise<Form> {
  if (/^\.([cm]js|[cm]?ts|[jt]sx)$/.test(extname(source.path))) return "module";
  const scanned = await scan(source);
  // The engine may know syntax that esbuild does not, and will say if it is wrong.
  if (!scanned) return /^\s*(import|export)\s/m.test(source.text) ? "module" : "classic";
  const { format, imports } = scanned;
  if (format === "esm" || imports.some(({ kind }) => kind === "dynamic-import")) return "module";
  return format === "cjs" || imports.length > 0 ? "commonjs" : "classic";
}

/** Those of setup and teardown that a script refers to itself, and so survive tree shaking. */
export async function ownHooksOf({ path, text }: Source): Promise<string[]> {
  const named = ["setup", "teardown"].filter((name) => text.includes(name));
  if (named.length === 0) return [];
  const options = { loader: loaderOf(path), treeShaking: true, logLevel: "silent" } as const;
  const { code } = await transform(`${text}\n;run();`, options).catch(() => ({ code: text }));
  return named.filter((name) =>
    new RegExp(`^((async )?function|var|let|const) ${name}\\b`, "m").test(code),
  );
}

function describeError({ text, location }: Message, folder: string): string {
  if (!location || location.file === "<stdin>") return text;
  const { file, line, column, lineText } = location;
  return `${join(folder, file)}:${line}:${column + 1}: ${text}\n  ${lineText.trim().slice(0, 200)}`;
}

function optionsFor({ traits, syntax = "es2024" }: Engine): BuildOptions {
  if (traits.hasNodeModules) return { target: syntax, platform: "node" };
  return {
    target: syntax,
    platform: "browser",
    conditions: traits.hasWebBasics ? ["module"] : ["worker", "module"],
    define: { "process.env.NODE_ENV": '"production"' },
  };
}

export async function bundleScript(source: Source, engine: Engine): Promise<Bundled> {
  const folder = dirname(source.path);
  const isCommonJs =
    loaderOf(source.path) === "js" &&
    extname(source.path) !== ".mjs" &&
    (await scan(source))?.format !== "esm";
  const entry = `import * as exported from ${JSON.stringify(source.path)};
spectaxScript.exported = exported;`;
  try {
    const { outputFiles } = await build({
      ...common,
      ...optionsFor(engine),
      stdin: { contents: entry, resolveDir: folder },
      absWorkingDir: folder,
      outfile: "code.js",
      // Only this format has top-level await, and only the other keeps sloppy code sloppy.
      format: isCommonJs ? "iife" : "esm",
      banner: {
        js: `spectaxScript.loaded = (async (require) => {${isCommonJs ? "" : '"use strict";'}`,
      },
      footer: { js: "})(globalThis.spectaxShell?.requireFrom?.(spectaxScript.folder));" },
      sourcemap: "external",
      sourcesContent: false,
      legalComments: "none",
      plugins: [nodeModules(engine), wasmFiles, sourceFiles(source, engine)],
    });
    const textOf = (ending: string): string =>
      outputFiles?.find(({ path }) => path.endsWith(ending))?.text ?? "";
    return { code: textOf(".js"), map: textOf(".map") };
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    if (!errors) throw error;
    const described = errors.slice(0, 5).map((each) => describeError(each, folder));
    throw new BadInput(`${source.name} cannot be bundled:\n${described.join("\n")}`);
  }
}

export async function bundleStandIns(): Promise<string> {
  const { outputFiles } = await build({
    ...common,
    entryPoints: [inProject("dist", "workloads", "script", "stand-ins", "install.js")],
    // A package's build for browsers leans on what these stand in for.
    platform: "neutral",
    mainFields: ["main"],
    target: "es2022",
    // That drops the paths of this installation, which would be in a test's hash.
    minify: true,
    keepNames: true,
  });
  return outputFiles[0]?.text ?? "";
}
