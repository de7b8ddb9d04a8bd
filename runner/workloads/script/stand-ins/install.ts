// Runs in the engine, before a script. A group's file is read only when the script first asks for it.

import { type Group, filePrefix, groups, needs } from "./groups.js";

type Exports = Record<string, unknown>;

const { load, spectaxScript } = globalThis as unknown as {
  load: (path: string) => void;
  spectaxScript: { usedStandIns: string[]; lastStandIns: Exports };
};

// A shell tells a file its own path in no other way, and a host has it in another folder.
const folder = /\/.*\//.exec(new Error().stack ?? "")?.[0];

const loaded: Partial<Record<Group, Exports>> = {};
let loading: Group | undefined;

function exportsOf(group: Group): Exports {
  if (loaded[group]) return loaded[group];
  const outer = loading;
  loading = group;
  try {
    load(`${folder}${filePrefix}-${group}.js`);
  } finally {
    loading = outer;
  }
  return (loaded[group] = spectaxScript.lastStandIns);
}

function install(name: string, group: Group): void {
  const set = (value: unknown): void =>
    void Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  const get = (): unknown => {
    if (loading) return needs[loading]?.includes(group) ? exportsOf(group)[name] : undefined;
    const value = exportsOf(group)[name];
    spectaxScript.usedStandIns.push(name);
    set(value);
    return value;
  };
  Object.defineProperty(globalThis, name, { get, set, configurable: true });
}

spectaxScript.usedStandIns = [];
if (!("self" in globalThis)) Reflect.set(globalThis, "self", globalThis);
for (const [group, names] of Object.entries(groups)) {
  // A shell's own half of a group would not work with our other half.
  if (!names.every((name) => name in globalThis))
    for (const name of names) install(name, group as Group);
}
