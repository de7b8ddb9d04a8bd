// A program that is sent to a host brings its own loader and libraries, in a folder beside it, so
// that an old distribution runs the same code as a new one.

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";

export const librariesFolder = "libraries";
export const loaderName = "ld.so";

/** The words that start a program. */
export function startOf(program: string): string[] {
  const loader = join(dirname(program), librariesFolder, loaderName);
  if (!existsSync(loader)) return [program];
  return [loader, "--library-path", `$ORIGIN/${librariesFolder}`, program];
}

/** Node takes the loader that started it for its own binary. */
export const ownNode = basename(process.execPath) === loaderName ? process.argv0 : process.execPath;
