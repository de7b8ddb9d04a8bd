// Makes one classic script of a module and all that it imports. Hosts never load this.

import { dirname, extname, join, resolve } from "node:path";
import { type BuildFailure, type BuildOptions, type Message, type Metafile, build } from "esbuild";
import type { Engine } from "../../engines/engine.js";
import { BadInput } from "../../system/errors.js";
import { noteSource } from "../../system/privacy.js";
import { withoutNeedlessNaming } from "./kept-names.js";
import { unimportedNamesOf } from "./own-names.js";
import {
  benchmarkLibraries,
  missingModules,
  nodeModules,
  placeDefinitions,
  sourceFiles,
  wasmFiles,
  withoutPlace,
} from "./plugins.js";
import { type Source, loaderOf } from "./source.js";

export interface Bundled {
  code: string;
  map: string;
}

/** "commonjs" also runs as a classic script, if it only asks whether there is a `module`. */
export type Form = "classic" | "commonjs" | "module";

const common = { bundle: true, write: false, logLevel: "silent" } as const;

type Scanned = Metafile["inputs"][string] & { exports: string[] };

/** What the text says of itself, whatever a package.json says. Undefined if esbuild cannot parse it. */
export async function scan({ path, text }: Source): Promise<Scanned | undefined> {
  const stdin = { contents: text, loader: loaderOf(path) };
  const scanning = build({ ...common, stdin, external: ["*"], format: "esm", metafile: true });
  const { inputs, outputs = {} } = (await scanning.catch(() => undefined))?.metafile ?? {};
  const input = inputs?.["<stdin>"];
  return input && { ...input, exports: Object.values(outputs).flatMap(({ exports }) => exports) };
}

export async function formOf(source: Source): Promise<Form> {
  const ending = extname(source.path);
  if (/^\.(mjs|[cm]?ts|[jt]sx)$/.test(ending)) return "module";
  // What a script gives to the shell's load() sees only global variables.
  if (ending === ".cjs" && !/^load\(/m.test(source.text)) return "module";
  const scanned = await scan(source);
  // The engine may know syntax that esbuild does not, and will say if it is wrong.
  if (!scanned) return /^\s*(import|export)\s/m.test(source.text) ? "module" : "classic";
  const { format, imports } = scanned;
  if (format === "esm" || imports.some(({ kind }) => kind === "dynamic-import")) return "module";
  return format === "cjs" || imports.length > 0 ? "commonjs" : "classic";
}

function describeError({ text, location }: Message, folder: string): string {
  text = text.replace(
    /^No matching export in "spectax:(\w+)" for import "(.*)"/,
    "$1's $2 is not supported",
  );
  if (!location || location.file === "<stdin>") return text;
  const { file, line } = location;
  const [lineText, column] = withoutPlace(location.lineText, location.column);
  return `${join(folder, file)}:${line}:${column + 1}: ${text}\n  ${lineText.trim().slice(0, 200)}`;
}

/** Node takes this condition if it can require an ES module. */
function takesModuleSync({ version }: Engine): boolean {
  const [major = Infinity, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  return major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19);
}

function optionsFor(engine: Engine, nodeEnv: string, isLowered: boolean): BuildOptions {
  const { traits, syntax = "es2024" } = engine;
  // No engine has decorators. The other is for esbuild's own decoding of a .wasm file's bytes.
  const supported = { decorators: false, "from-base64": false };
  const language = { target: isLowered ? syntax : "esnext", supported };
  if (traits.hasNodeModules) {
    // Given no list, esbuild would add "module", which Node does not know.
    const conditions = ["node-addons", ...(takesModuleSync(engine) ? ["module-sync"] : [])];
    return { ...language, platform: "node", conditions, define: placeDefinitions };
  }
  return {
    ...language,
    platform: "browser",
    conditions: traits.hasWebBasics ? ["module"] : ["workerd", "worker", "module"],
    define: { ...placeDefinitions, "process.env.NODE_ENV": JSON.stringify(nodeEnv) },
  };
}

async function buildBundle(source: Source, options: BuildOptions): Promise<Bundled> {
  const folder = dirname(source.path);
  const isCommonJs =
    loaderOf(source.path) === "js" &&
    extname(source.path) !== ".mjs" &&
    (await scan(source))?.format !== "esm";
  const entry = `import * as exported from ${JSON.stringify(source.path)};
spectaxScript.exported = exported;`;
  try {
    const { outputFiles, metafile } = await build({
      ...common,
      ...options,
      stdin: { contents: entry, resolveDir: folder },
      absWorkingDir: folder,
      outfile: "code.js",
      // Only this format has top-level await, and only the other keeps sloppy code sloppy.
      format: isCommonJs ? "iife" : "esm",
      banner: {
        js: `spectaxScript.loaded = (async (require) => {${isCommonJs ? "" : '"use strict";'}`,
      },
      footer: { js: "})(globalThis.spectaxShell?.requireFrom?.(spectaxScript.folder));" },
      keepNames: true,
      sourcemap: "external",
      sourcesContent: false,
      legalComments: "none",
      metafile: true,
    });
    for (const file of Object.keys(metafile.inputs)) noteSource(resolve(folder, file));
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

/** If any file uses a `React` that it does not declare, esbuild gives no variable that name. */
const lacksReact = (code: string): boolean =>
  code.includes("/* @__PURE__ */ React.createElement(") && !/\bReact = /.test(code);

/** If it `isLowered`, new syntax is rewritten as old, with helpers. */
export async function bundleScript(
  source: Source,
  engine: Engine,
  nodeEnv: string,
  isLowered: boolean,
): Promise<Bundled> {
  const files = sourceFiles(source, await unimportedNamesOf(source), engine);
  const plugins = [nodeModules(engine), benchmarkLibraries, missingModules, wasmFiles, files];
  const options = { ...optionsFor(engine, nodeEnv, isLowered), plugins };
  let bundled = await buildBundle(source, options);
  if (lacksReact(bundled.code))
    bundled = await buildBundle(source, { ...options, jsx: "automatic" });
  return { ...bundled, code: withoutNeedlessNaming(bundled.code) };
}
