// Gives Node the little of a JavaScript shell that the harness uses, so that the runner's tests
// need no V8 build. Its first argument becomes the global `arm`.

import { appendFileSync, readFileSync, readSync, writeSync } from "node:fs";
import { runInThisContext } from "node:vm";

const [arm, ...files] = process.argv.slice(2);
const buffer = Buffer.alloc(1000);

Object.assign(globalThis, {
  arm,
  appendFileSync,
  print: (text) => writeSync(1, `${text}\n`),
  // The runner sends one line, then waits.
  readline: () => buffer.toString("utf8", 0, readSync(0, buffer)).trim(),
});
for (const file of files) runInThisContext(readFileSync(file, "utf8"), file);
