import { outputOf } from "../system/programs.js";

/** The bytes of each builtin and bytecode handler that a d8 runs, in hexadecimal, by name. */
export async function builtinCode(argv: string[]): Promise<Map<string, string>> {
  const listing = await outputOf([...argv, "--print-builtin-code", "-e", ""]);
  return new Map(
    listing
      .split(/^(?=kind = )/m)
      .filter((builtin) => builtin.startsWith("kind = "))
      .map((builtin) => {
        const name = /^name = (.+)$/m.exec(builtin)?.[1] ?? "";
        const lines = builtin.matchAll(
          /^0x[\da-f]+ +[\da-f]+ {2}(jump table entry \w+|[\da-f]+)/gm,
        );
        return [name, Array.from(lines, ([, bytes]) => bytes).join(" ")];
      }),
  );
}

/** The names of the builtins that differ, or that one side lacks. */
export function differingBuiltins(a: Map<string, string>, b: Map<string, string>): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((name) => a.get(name) !== b.get(name));
}
