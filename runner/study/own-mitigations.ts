// The mitigations of a study, those that its file defines included.

import { BadInput } from "../system/errors.js";
import { lookUp } from "../system/names.js";
import { type Mitigation, readAll, selectMitigations } from "./catalogue.js";
import type { Part } from "./study.js";
import type { Side } from "./study-schema.js";

const mostMitigations = 64;
const reserved = ["baseline", "control", "total", "interaction", "boot", "none"];

function define(
  name: string,
  { summary, on, off }: { summary: string; on: Side; off: Side },
  engine: string,
): Mitigation {
  if (JSON.stringify(on) === JSON.stringify(off)) {
    throw new BadInput(`${name} is the same on as off. Give it flags, env or a binary`);
  }
  const variables = [...new Set(Object.keys({ ...on.env, ...off.env }))];
  const optionsOf = ({ env }: Side): string[] =>
    variables.map((each) => `--env=${each}${Object.hasOwn(env, each) ? `=${env[each]}` : ""}`);
  const binaryOf = ({ binary }: Side): { path: string } | undefined =>
    binary === undefined ? undefined : { path: binary };
  const binaries = { on: binaryOf(on), off: binaryOf(off) };
  return {
    name,
    summary,
    engines: { [engine]: { on: on.flags, off: off.flags, binaries } },
    process: { on: optionsOf(on), off: optionsOf(off) },
  };
}

export async function mitigationsOf(part: Part, engine: string): Promise<Mitigation[]> {
  const all = readAll();
  const definitions = Object.entries(part.fields.define ?? {});
  for (const [name, definition] of definitions) {
    all[name] = await part.blame(["define", name], () => {
      if (Object.hasOwn(all, name) || reserved.includes(name))
        throw new BadInput(`the name ${name} is taken`);
      if (/^[\p{L}\p{N}][\p{L}\p{M}\p{N}.-]*$/u.test(name)) return define(name, definition, engine);
      throw new BadInput(`a name has letters, digits, dots and hyphens, unlike "${name}"`);
    });
  }

  const plain = (name: string): string => name.trim().replace(/[_ ]/g, "-");
  const names = part.fields.mitigations?.map(plain) ?? definitions.map(([name]) => name);
  // The baseline and its control alone, which is all that a comparison of boots needs.
  if (names.join().toLowerCase() === "none") return [];
  await part.blame(["mitigations"], () => {
    if (names.length > 0 && names.length <= mostMitigations) return;
    throw new BadInput(
      `a study needs 1 to ${mostMitigations} mitigations, and ${part.study} has ${names.length}`,
    );
  });
  for (const [index, name] of names.entries()) {
    await part.blame(["mitigations", index], () => lookUp("mitigation", name, all));
  }
  return selectMitigations(names, all);
}
