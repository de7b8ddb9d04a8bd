// What esbuild is taught: Node's own modules, WebAssembly, and where a file was.

import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, extname, relative, resolve } from "node:path";
import { type Loader, type Plugin, transform } from "esbuild";
import type { Engine } from "../../engines/engine.js";
import { type Source, readCode } from "./source.js";

const quoted = JSON.stringify;

const isInPackage = (path: string): boolean => path.includes("/node_modules/");

export const loaderOf = (path: string): Loader =>
  (/^\.[cm]?(ts|[jt]sx|json)$/.exec(extname(path))?.[1] as Loader | undefined) ?? "js";

export const nodeModules = ({ name, traits }: Engine): Plugin => ({
  name: "node-modules",
  setup(build) {
    const refusalOf = (path: string): string =>
      `${name} has no ${path.replace(/^(node:)?/, "node:")}. Use --engine node, where it works.`;

    build.onResolve({ filter: /^[a-z_]/ }, async (request) => {
      const { path, kind, importer, resolveDir, namespace } = request;
      if (!isBuiltin(path) || request.pluginData) return undefined;
      // A bundle is no module, so it has to require them.
      if (traits.hasNodeModules) return { path, external: namespace === "node", namespace: "node" };
      // A package may stand in for it, or its importer may say how to do without.
      const other = await build.resolve(path, { kind, importer, resolveDir, pluginData: true });
      if (other.errors.length === 0) return undefined;
      // A package may never run this line.
      if (kind !== "import-statement" && isInPackage(importer)) return { path, namespace: "node" };
      return { errors: [{ text: refusalOf(path) }] };
    });

    build.onLoad({ filter: /./, namespace: "node" }, ({ path }) => ({
      contents: traits.hasNodeModules
        ? `module.exports = require(${quoted(path)});`
        : `throw new Error(${quoted(refusalOf(path))});`,
    }));
  },
});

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

/** Its place is given from the script's folder, so that the bundle holds no path of this machine. */
async function withPlace(text: string, path: string, folder: string): Promise<string> {
  const from = (place: string): string =>
    `spectaxScript.folder + ${quoted(`/${relative(folder, place)}`)}`;
  const url = `"file://" + (${from(path)}).replace(/[%?#]/g, encodeURIComponent)`;
  const { code } = await transform(text, {
    loader: loaderOf(path),
    jsx: "preserve",
    sourcefile: resolve(path),
    sourcemap: "inline",
    sourcesContent: false,
    banner: `var spectaxPlace = { filename: ${from(path)}, dirname: ${from(dirname(path))}, url: ${url} };`,
    define: {
      "import.meta": "spectaxPlace",
      __filename: "spectaxPlace.filename",
      __dirname: "spectaxPlace.dirname",
    },
  });
  return code;
}

/** A script need not export these. */
const declarations = `\n;spectaxScript.declared = { ${["run", "setup", "teardown"]
  .map((name) => `${name}: typeof ${name} === "undefined" ? undefined : ${name}`)
  .join()} };`;

export const sourceFiles = (entry: Source, { traits }: Engine): Plugin => ({
  name: "source-files",
  setup(build) {
    build.onLoad({ filter: /./, namespace: "file" }, async ({ path }) => {
      const isEntry = path === entry.path;
      if (!isEntry && !/\.([cm]?[jt]s|[jt]sx|json)$/.test(path)) return undefined;
      const text = isEntry ? entry.text + declarations : readCode(path).text;
      const loader = loaderOf(path);
      const hasFiles = traits.hasNodeModules || !isInPackage(path);
      const asksPlace = (hasFiles ? /import\.meta|__(dir|file)name/ : /import\.meta/).test(text);
      if (!asksPlace || loader === "json") return { contents: text, loader };
      // The build itself names any error in the text.
      const contents = await withPlace(text, path, dirname(entry.path)).catch(() => text);
      return { contents, loader };
    });
  },
});
