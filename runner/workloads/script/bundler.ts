// Makes one classic script of a module and all that it imports. Hosts never load this.

import { dirname, extname, join } from "node:path";
import { type BuildFailure, type BuildOptions, type Message, build } from "esbuild";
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

export async function formOf({ path, text }: Source): Promise<Form> {
  if (/^\.([cm]js|[cm]?ts|[jt]sx)$/.test(extname(path))) return "module";
  try {
    // As text, so that no package.json can call a classic script a module.
    const stdin = { contents: text };
    const { metafile } = await build({
      ...common,
      stdin,
      external: ["*"],
      format: "esm",
      metafile: true,
    });
    const { format, imports = [] } = metafile.inputs["<stdin>"] ?? {};
    if (format === "esm" || imports.some(({ kind }) => kind === "dynamic-import")) return "module";
    return format === "cjs" || imports.length > 0 ? "commonjs" : "classic";
  } catch {
    // The engine may know syntax that esbuild does not, and will say if it is wrong.
    return /^\s*(import|export)\s/m.test(text) ? "module" : "classic";
  }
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
    (await formOf({ ...source, path: "" })) !== "module";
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
