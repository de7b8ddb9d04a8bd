// Finds the element accesses in machine code, and whether their addresses depend on a mask.
//
// One piece of code is traced twice, with two indices. Whatever differs between the traces
// depends on the index, and an address that moves by the distance between the two elements is
// the access. It is masked if the index reaches that address through a cmov alone.

import { type Instruction, Mnemonic, OpKind, Register, RflagsBits } from "iced-x86";
import { addressOf, holdsZero, inTwins, numberOf } from "./instructions.js";
import type { Step } from "./trace.js";

export interface Access {
  pc: bigint;
  instruction: string;
  /** The cmov that the address depends on, if it does. */
  mask: string | undefined;
  /** A cmov on the index's comparison came first, whether or not the address depends on it. */
  followsCmov: boolean;
  /** The last comparison before it was of the index. */
  followsCheck: boolean;
}

/** True for a cmov that gives zero unless an unsigned comparison found the index in bounds. */
function isMask(instruction: Instruction, step: Step): boolean {
  const { mnemonic, op1Kind, memoryBase } = instruction;
  // Irregexp's indices are negative, and give way to the subject's start, which is in its frame.
  const takesStart = op1Kind === OpKind.Memory && memoryBase === Register.RBP;
  if (mnemonic === Mnemonic.Cmovb) return takesStart || holdsZero(instruction, 0, step);
  return unsignedCmovs.includes(mnemonic) && holdsZero(instruction, 1, step);
}

const unsignedCmovs = [Mnemonic.Cmovb, Mnemonic.Cmovae, Mnemonic.Cmovbe, Mnemonic.Cmova];

/** `distance` is how many bytes the second trace's element lies beyond the first's. */
export function findAccesses(first: Step[], second: Step[], distance: bigint): Access[] {
  const accesses: Access[] = [];
  // The mask that a value came through, by register number or by address, as for a spill.
  const masks = new Map<number | bigint, string | undefined>();
  const maskOf = (places: (number | bigint)[]): string | undefined =>
    places.every((place) => masks.get(place)) ? masks.get(places[0] ?? -1) : undefined;
  let [comparedIndex, followsCmov] = [false, false];

  for (const twins of inTwins(first, second)) {
    const { step, instruction, inputs, outputs, memory, loads, stores, varying, shiftOf } = twins;
    for (const operand of memory.filter((operand) => shiftOf(operand) === distance)) {
      const mask = maskOf(varying([operand.base, operand.index].flatMap(numberOf)));
      const text = instruction.toString();
      accesses.push({
        pc: step.pc,
        instruction: text,
        mask,
        followsCmov,
        followsCheck: comparedIndex,
      });
    }

    const [read, written] = [loads, stores].map((all) => all.map((m) => addressOf(m, step)));
    const mask =
      comparedIndex && isMask(instruction, step)
        ? instruction.toString()
        : maskOf([...varying(inputs), ...(read ?? [])]);
    for (const place of [...outputs, ...(written ?? [])]) masks.set(place, mask);

    followsCmov ||= comparedIndex && unsignedCmovs.includes(instruction.mnemonic);
    if (instruction.rflagsModified & RflagsBits.CF) {
      comparedIndex = instruction.mnemonic === Mnemonic.Cmp && varying(inputs).length > 0;
    }
  }
  return accesses;
}
