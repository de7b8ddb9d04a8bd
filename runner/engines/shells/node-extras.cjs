// Node's ShellExtras, which suites/globals.d.ts describes. Node 14 has to parse this.

const fs = require("fs");
const v8 = require("v8");

/** @type {import("inspector").Session | undefined} */
let session;
let heapPeak = 0;

function keepOutputBlocking() {
  for (const stream of [process.stdout, process.stderr])
    Reflect.get(stream, "_handle")?.setBlocking(true);
}

exports.later = setImmediate;

exports.end = process.exit.bind(process, 0);

/** @param {string} folder */
exports.requireFrom = (folder) => require("module").createRequire(`${folder}/`);

/** @param {string} path */
exports.importFile = (path) => import(require("url").pathToFileURL(path).href);

/** @param {string} path */
exports.connect = async (path) => {
  // Paused, it leaves the descriptor to us, and a request costs no more than it does in d8.
  const socket = require("net").connect(path).pause();
  await require("events").once(socket, "connect");
  const handle = Reflect.get(socket, "_handle");
  handle.setBlocking(true);
  const { readSync, writeSync } = fs;
  const bytes = Buffer.alloc(1 << 16);
  return (/** @type {string} */ line) => {
    writeSync(handle.fd, `${line}\n`);
    let size = 0;
    while (bytes[size - 1] !== 10) {
      const more = readSync(handle.fd, bytes, size, bytes.length - size, null);
      if (more === 0) return undefined;
      size += more;
    }
    return bytes.toString("utf8", 0, size - 1);
  };
};

/** @type {(script: string, words: string[]) => void} */
exports.startThread = (script, words) => {
  const { Worker } = require("worker_threads");
  // A worker opens them, and the dispatcher has the same descriptors.
  keepOutputBlocking();
  new Worker(require.resolve("./node.cjs"), { argv: [script, "--", ...words] });
};

exports.memoryUsage = () => {
  heapPeak = Math.max(heapPeak, v8.getHeapStatistics().total_heap_size);
  const spaces = v8.getHeapSpaceStatistics().filter((space) => /^code_/.test(space.space_name));
  return { heapPeak, code: spaces.reduce((sum, space) => sum + space.space_used_size, 0) };
};

exports.countRequests = () =>
  (process.getActiveResourcesInfo?.() ?? []).filter((kind) => /Req|Immediate/.test(kind)).length;

/** @param {number} longestWatchedMs */
exports.watchTimers = (longestWatchedMs) => {
  /** @type {Set<NodeJS.Timeout & { _idleTimeout: number, _destroyed: boolean }>} */
  const started = new Set();
  let wakings = 0;
  const sample = setTimeout(() => {});
  clearTimeout(sample);
  const start = Symbol("start");
  // Node sets this as any kind of timer starts, and reads it as one fires. An async hook, which is
  // public, would slow every promise.
  Object.defineProperty(Object.getPrototypeOf(sample), "_idleStart", {
    get() {
      wakings++;
      return this[start];
    },
    set(time) {
      this[start] = time;
      if (time !== null && this._idleTimeout <= longestWatchedMs) started.add(this);
    },
  });
  const { nodeTiming } = require("perf_hooks").performance;
  return {
    /** @param {number} longestMs */
    count(longestMs) {
      let count = 0;
      for (const timer of started) {
        if (timer._destroyed) started.delete(timer);
        else if (timer._idleTimeout <= longestMs && timer.hasRef()) count++;
      }
      return count;
    },
    callbacks: () => wakings + (Reflect.get(nodeTiming, "uvMetricsInfo")?.events ?? 0),
  };
};

/** @param {() => never} refuse */
exports.guardStreams = (refuse) => {
  // Output would queue up in memory until the event loop ran.
  keepOutputBlocking();
  Object.defineProperty(process, "stdin", {
    value: new (require("stream").Readable)({ read: refuse }),
  });
  for (const name of ["readFile", "readFileSync", "read", "readSync"]) {
    const guarded = new Proxy(Reflect.get(fs, name), {
      apply: (read, self, args) => (args[0] === 0 ? refuse() : Reflect.apply(read, self, args)),
    });
    Reflect.set(fs, name, guarded);
  }
};

/** @param {{ read: Function, printed: Function, before: Function, writes: Function }} watcher */
exports.watchScript = ({ read, printed, before, writes }) => {
  /** @param {unknown} place It may also be a descriptor. */
  const readFile = (place) => {
    const path = place instanceof URL ? require("url").fileURLToPath(place) : place;
    if (typeof path === "string" || Buffer.isBuffer(path))
      read("file", require("path").resolve(String(path)));
  };
  const readers = ["readFile", "open", "readdir", "opendir", "openAsBlob"];
  before(fs, [...readers, ...readers.map((name) => `${name}Sync`)], readFile);
  before(fs.promises, readers, readFile);
  before(process.stdout, ["write"], printed);

  const withSync = (/** @type {string[]} */ names) =>
    names.flatMap((name) => [name, `${name}Sync`]);
  for (const owner of [fs, fs.promises]) {
    before(
      owner,
      withSync(["writeFile", "appendFile", "createWriteStream", "rm", "unlink", "rename"]),
      writes,
    );
    before(
      owner,
      withSync(["open"]),
      (/** @type {unknown[]} */ ...[, flags]) =>
        /[wa+]/.test(typeof flags === "string" ? flags : "") && writes(),
    );
  }
  before(require("child_process"), withSync(["spawn", "exec", "execFile"]), writes);

  /** @type {<T>(name: string | symbol, answer: T) => T} */
  const readVariable = (name, answer) => (read("variable", String(name)), answer);
  process.env = new Proxy(process.env, {
    get: (env, name) => readVariable(name, Reflect.get(env, name)),
    has: (env, name) => readVariable(name, name in env),
    set: (env, name, value) => Reflect.set(env, name, value),
  });
};

exports.sampler = {
  start() {
    session = new (require("inspector").Session)();
    session.connect();
    session.post("Profiler.enable");
    session.post("Profiler.start");
  },
  /** @param {string} path A session within one thread answers at once. */
  save(path) {
    session?.post("Profiler.stop", (_, { profile }) =>
      fs.writeFileSync(path, JSON.stringify(profile)),
    );
    session?.disconnect();
  },
};
