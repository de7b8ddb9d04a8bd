// What esbuild is taught: Node's own modules, missing ones, benchmark libraries, WebAssembly, and where a file was.

import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, dirname, relative } from "node:path";
import type { Plugin } from "esbuild";
import type { Engine } from "../../engines/engine.js";
import { inProject } from "../../system/paths.js";
import { useNode } from "./advice.js";
import { type Source, loaderOf, readCode } from "./source.js";

const quoted = JSON.stringify;

const isInPackage = (path: string): boolean => path.includes("/node_modules/");

export const nodeModules = ({ name, traits }: Engine): Plugin => ({
  name: "node-modules",
  setup(build) {
    const refusalOf = (path: string): string =>
      `${name} has no ${path.replace(/^(node:)?/, "node:")}. ${useNode}`;

    build.onResolve({ filter: /^[a-z_]/ }, async (request) => {
      const { path, kind, importer, resolveDir, namespace } = request;
      if (!isBuiltin(path) || request.pluginData) return undefined;
      // A bundle is no module, so it has to require them.
      if (traits.hasNodeModules) return { path, external: namespace === "node", namespace: "node" };
      if (!traits.hasWebBasics && /^(node:)?buffer$/.test(path))
        return { path, namespace: "buffer" };
      // A package may stand in for it, or its importer may say how to do without.
      const other = await build.resolve(path, { kind, importer, resolveDir, pluginData: true });
      if (other.errors.length === 0) return undefined;
      // This line may never run.
      if (kind === "dynamic-import" || (kind === "require-call" && isInPackage(importer)))
        return { path, namespace: "node" };
      return { errors: [{ text: refusalOf(path) }] };
    });

    build.onLoad({ filter: /./, namespace: "buffer" }, () => {
      const getters = ["Buffer", "Blob", "File", "atob", "btoa"].map(
        (name) => `get ${name}() { return ${name} }`,
      );
      return { contents: `module.exports = { ${getters.join()} };` };
    });

    build.onLoad({ filter: /./, namespace: "node" }, ({ path }) => ({
      contents: traits.hasNodeModules
        ? `module.exports = require(${quoted(path)});`
        : `throw new Error(${quoted(refusalOf(path))});`,
    }));
  },
});

/** These would time the tasks themselves. Their replacements hand the tasks to us. */
export const benchmarkLibraries: Plugin = {
  name: "benchmark-libraries",
  setup(build) {
    // It keeps this installation's path out of the bundle, and is what esbuild's messages show.
    const namespace = "spectax";
    build.onResolve({ filter: /^(tinybench|mitata|vitest)$/ }, ({ path }) => ({ path, namespace }));
    build.onResolve({ filter: /./, namespace }, ({ path }) => ({
      path: basename(path, ".js"),
      namespace,
    }));
    build.onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: readFileSync(inProject("dist", "workloads", "script", "libraries", `${path}.js`)),
    }));
  },
};

/** An import() or require() of what is not there fails when it runs, if it ever does. */
export const missingModules: Plugin = {
  name: "missing-modules",
  setup(build) {
    build.onResolve({ filter: /./, namespace: "file" }, async (request) => {
      const { path, kind, importer, resolveDir } = request;
      if (request.pluginData || isBuiltin(path)) return undefined;
      if (kind !== "dynamic-import" && kind !== "require-call") return undefined;
      const found = await build.resolve(path, { kind, importer, resolveDir, pluginData: true });
      if (found.errors.length === 0) return undefined;
      return {
        path,
        namespace: kind === "require-call" ? "MODULE_NOT_FOUND" : "ERR_MODULE_NOT_FOUND",
      };
    });

    for (const code of ["MODULE_NOT_FOUND", "ERR_MODULE_NOT_FOUND"]) {
      build.onLoad({ filter: /./, namespace: code }, ({ path }) => {
        const error = `new Error(${quoted(`Cannot find module '${path}'`)})`;
        return { contents: `throw Object.assign(${error}, ${quoted({ code })});` };
      });
    }
  },
};

/** The exports of an instance, as in Node. It is made only if one of them is used. */
function instanceOf(module: WebAssembly.Module): string[] {
  const imported = [...new Set(WebAssembly.Module.imports(module).map((each) => each.module))];
  if (!imported.every((path) => path.startsWith("."))) return [];
  const imports = imported.map((path, n) => `${quoted(path)}: import${n}`).join();
  return [
    ...imported.map((path, n) => `import * as import${n} from ${quoted(path)};`),
    "let instance;",
    "/* @__NO_SIDE_EFFECTS__ */ function exportOf(name) {",
    `instance ??= new WebAssembly.Instance(new WebAssembly.Module(bytes), { ${imports} });`,
    "return instance.exports[name]; }",
    ...WebAssembly.Module.exports(module)
      .filter(({ name }) => name !== "default")
      .map(
        ({ name }, n) =>
          `const export${n} = exportOf(${quoted(name)}); export { export${n} as ${quoted(name)} };`,
      ),
  ];
}

/** Its default export is its bytes, or with `?module` after its name, a WebAssembly.Module. */
export const wasmFiles: Plugin = {
  name: "wasm-files",
  setup(build) {
    build.onLoad({ filter: /\.wasm$/ }, ({ path, suffix }) => {
      const bytes = readFileSync(path);
      if (suffix === "?bytes") return { contents: bytes, loader: "binary" };
      const lines = [
        `import bytes from ${quoted(`${path}?bytes`)};`,
        `export default ${suffix === "?module" ? "new WebAssembly.Module(bytes)" : "bytes"};`,
        // It may use features that only the engine has.
        ...(WebAssembly.validate(bytes) ? instanceOf(new WebAssembly.Module(bytes)) : []),
      ];
      return { contents: lines.join("\n"), resolveDir: dirname(path) };
    });
  },
};

/** Each file that has one of these gets a `spectaxPlace` of its own. */
export const placeDefinitions = {
  "import.meta": "spectaxPlace",
  __filename: "spectaxPlace.filename",
  __dirname: "spectaxPlace.dirname",
  "require.resolve": "spectaxPlace.findRequired",
};
const asksPlace = /import\s*\.\s*meta|__(dir|file)name|require\s*\??[.[]/;

/** Comments and the directive for strict mode, which must stay first. */
const prologue = /^(\s+|#!.*|\/\/.*|\/\*[^]*?\*\/)*(["']use strict["'])?/;

/** Its place is given from the script's folder, so that the bundle holds no path of this machine. */
function withPlace(text: string, path: string, folder: string, hasFiles: boolean): string {
  const from = (place: string): string =>
    `spectaxScript.folder + ${quoted(`/${relative(folder, place)}`)}`;
  const fields = [
    `url: "file://" + (${from(path)}).replace(/[%?#]/g, encodeURIComponent)`,
    ...(hasFiles ? [`filename: ${from(path)}`, `dirname: ${from(dirname(path))}`] : []),
    `findRequired: globalThis.spectaxShell?.requireFrom?.(${from(dirname(path))}).resolve`,
  ];
  return text.replace(prologue, (start) => `${start};var spectaxPlace = { ${fields.join()} };`);
}

/** A line as the user wrote it, and a column in that. */
export function withoutPlace(line: string, column: number): [string, number] {
  const found = /;var spectaxPlace = .*?\.resolve \};/.exec(line);
  if (!found) return [line, column];
  return [line.replace(found[0], ""), column > found.index ? column - found[0].length : column];
}

/** A script need not export these. */
const declarationsOf = (names: string[]): string =>
  `\n;spectaxScript.declared = { ${names
    .map((name) => `${name}: typeof ${name} === "undefined" ? undefined : ${name}`)
    .join()} };`;

export const sourceFiles = (entry: Source, ownNames: string[], { traits }: Engine): Plugin => ({
  name: "source-files",
  setup(build) {
    build.onLoad({ filter: /./, namespace: "file" }, ({ path }) => {
      const isEntry = path === entry.path;
      if (!isEntry && !/\.([cm]?[jt]s|[jt]sx|json)$/.test(path)) return undefined;
      const text = isEntry ? entry.text + declarationsOf(ownNames) : readCode(path).text;
      const loader = loaderOf(path);
      if (loader === "json" || !asksPlace.test(text)) return { contents: text, loader };
      const hasFiles = traits.hasNodeModules || !isInPackage(path);
      return { contents: withPlace(text, path, dirname(entry.path), hasFiles), loader };
    });
  },
});
