// From a place in the timed copy back to the user's own file and line.

import { readFileSync } from "node:fs";
import { SourceMap, type SourceMapPayload, type SourceMapping } from "node:module";
import { dirname, resolve } from "node:path";
import type { Workload } from "../workload.js";
import type { CodePlace } from "../../system/text.js";
import { adviceOnMessage } from "./advice.js";
import { type PreparedScript, isStandIn, requestsOf } from "./prepared.js";
import { withoutRequests } from "./requests.js";

export function originsIn(
  script: PreparedScript,
): Required<Pick<Workload, "originOf" | "explain">> {
  const { code, path, map: mapFile } = script;
  let map: SourceMap | undefined;

  const mappingAt = (line: number, column: number): Partial<SourceMapping & { name: string }> => {
    map ??= new SourceMap(JSON.parse(readFileSync(mapFile ?? "", "utf8")) as SourceMapPayload);
    return map.findEntry(line - 1, column - 1);
  };

  function originOf(place: CodePlace): CodePlace {
    const { file, line, column, name } = place;
    if (isStandIn(script, file)) return { ...place, file: "(stand-ins)" };
    if (file !== code) return place;
    if (!mapFile) return { ...place, file: path };
    const { originalSource, originalLine = 0, originalColumn = 0 } = mappingAt(line, column);
    if (originalSource === undefined) return { ...place, file: "(bundler)" };
    // The bundler numbers names that clash. A function's place is just after its name.
    const own = mappingAt(line, column - 1).name ?? "";
    return {
      name: own && name.startsWith(own) ? own : name,
      file: resolve(dirname(path), originalSource),
      line: originalLine + 1,
      column: originalColumn + 1,
    };
  }

  function explain(message: string): string {
    const requests = requestsOf(script);
    // The line and column that follow a path are ours, and stay.
    const [before = "", ...places] = message
      .split(code)
      .map((text) =>
        text.replace(
          /^([:\d]*)([^]*)/,
          (_, place: string, rest: string) => place + withoutRequests(rest, requests),
        ),
      );
    const mapped = places.map((rest) =>
      rest.replace(/^(?::(\d+)(?::(\d+))?)?/, (_, line?: string, column?: string) => {
        if (!line) return path;
        // Without a column, the line's last code is as good as its first, which may be indented.
        const place = { name: "", file: code, line: Number(line), column: Number(column ?? 1e9) };
        const origin = originOf(place);
        return [origin.file, origin.line, ...(column ? [origin.column] : [])].join(":");
      }),
    );
    return [before, ...mapped, adviceOnMessage(message)].join("");
  }

  return { originOf, explain };
}
