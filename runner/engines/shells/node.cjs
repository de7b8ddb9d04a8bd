// node node.cjs [V8 FLAG...] SCRIPT... [-- ARGUMENT...]
//
// Runs scripts as d8 does. They run in the main context, since a new one pays for every access to
// a global. Node 14 has to parse this.

const { readFileSync, readSync, writeSync } = require("fs");
const { performance } = require("perf_hooks");
const { setFlagsFromString } = require("v8");
const { runInThisContext } = require("vm");
const { isMainThread } = require("worker_threads");

/** @param {Buffer} bytes */
function write(bytes) {
  for (let done = 0; done < bytes.length;) {
    try {
      done += writeSync(1, bytes, done);
    } catch (error) {
      // A script that uses console makes the pipe non-blocking.
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") throw error;
    }
  }
}

const print = (/** @type {unknown[]} */ ...text) => write(Buffer.from(`${text.join(" ")}\n`));

// A thread's output and errors would queue up for the main thread, which is waiting for the dispatcher.
if (!isMainThread) {
  for (const stream of [process.stdout, process.stderr])
    stream.write = (text) => (write(Buffer.from(text)), true);
  process.on("uncaughtException", (error) => (print("Uncaught", error), process.exit(1)));
}

let input = "";
function readline() {
  const chunk = Buffer.alloc(4096);
  for (let size; !input.includes("\n") && (size = readSync(0, chunk)) > 0;) {
    input += chunk.toString("latin1", 0, size);
  }
  const [line = "", ...rest] = input.split("\n");
  input = rest.join("\n");
  return Buffer.from(line, "latin1").toString();
}

/** @param {string} path */
const read = (path) => readFileSync(path, "utf8");
/** @param {string} path */
const load = (path) => void runInThisContext(read(path), { filename: path });

Object.defineProperty(globalThis, "spectaxShell", { value: require("./node-extras.cjs") });

const given = process.argv.slice(2);
const end = given.includes("--") ? given.indexOf("--") : given.length;
Object.assign(globalThis, { print, readline, read, load, quit: process.exit.bind(process) });
Object.assign(globalThis, { performance, arguments: given.slice(end + 1) });
// Node 14 only warns.
process.on("unhandledRejection", (reason) => {
  throw reason;
});
for (const word of given.slice(0, end)) (word.startsWith("--") ? setFlagsFromString : load)(word);
