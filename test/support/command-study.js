import { appendFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchFile } from "./cli.js";

/** A study of a shell script, whose one mitigation sets $SLOW. */
export function commandStudyOf(script, more = "time-figure: took (\\S+)") {
  const program = scratchFile("my program", `#!/bin/sh\n${script}\n`, 0o755);
  const [folder, file] = [dirname(program), join(dirname(program), "study.yaml")];
  appendFileSync(
    file,
    `command: "'./my program' 'a b'"\ndefine:\n  slow: {on: {env: {SLOW: 5}}}\n${more}\n`,
  );
  const out = join(folder, "out");
  return { folder, out, args: ["run", file, "--out", out] };
}

export const printing = 'echo "took 1 at first"; echo "$1 took 10${SLOW:-0}" >&2';
