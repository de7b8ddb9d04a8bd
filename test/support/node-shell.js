// Gives Node the little of a JavaScript shell that the harness uses, so that the runner's tests
// need no V8 build. Its first argument becomes the global `arm`.

import { appendFileSync, readFileSync, readSync, writeSync } from "node:fs";
import { runInThisContext } from "node:vm";

const [arm, ...files] = process.argv.slice(2);

function readline() {
  const [byte, line] = [Buffer.alloc(1), []];
  while (readSync(0, byte) && byte[0] !== 10) line.push(byte[0]);
  return Buffer.from(line).toString();
}

const print = (text) => writeSync(1, `${text}\n`);
Object.assign(globalThis, { arm, appendFileSync, print, readline });
for (const file of files) runInThisContext(readFileSync(file, "utf8"), file);
