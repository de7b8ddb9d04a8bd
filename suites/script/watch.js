// Loaded before a script that is being tried. It tells the runner what the script reads.

{
  const { send, shell } = spectax;
  const mostPrinted = 1e6;
  // The script may read the input itself.
  const trial = { benchmark: JSON.parse(readline() ?? "").name, printed: "" };
  spectaxScript.trial = trial;

  /** @type {Record<string, true>} */
  const told = {};
  /** @type {Watcher["read"]} At once, since the script may quit. */
  const read = (kind, name) => {
    if (!told[`${kind} ${name}`]) send({ [kind]: name });
    told[`${kind} ${name}`] = true;
  };

  /** @type {Watcher["before"]} */
  const before = (owner, names, act) => {
    for (const name of names.filter((each) => owner?.[each])) {
      owner[name] = new Proxy(owner[name], {
        apply: (work, self, args) => (act(...args), Reflect.apply(work, self, args)),
      });
    }
  };

  /** @type {Watcher["printed"]} */
  const printed = (text) => {
    if (trial.printed.length < mostPrinted) trial.printed += String(text);
  };

  /** @param {unknown} path */
  const readFile = (path) => read("file", String(path));
  before(globalThis, ["read", "readbuffer", "load", "snarf"], readFile);
  before(Reflect.get(globalThis, "d8")?.file, ["read", "execute"], readFile);
  before(globalThis, ["print"], (...words) => words.forEach(printed));

  /** While a benchmark library's tasks are sought, its results are NaN, and must replace no real ones. */
  const writes = () => {
    if (spectaxScript.hasTasks && !trial.benchmark) quit(1);
  };
  before(globalThis, ["writeFile"], writes);
  shell.watchScript?.({ read, printed, before, writes });
}
