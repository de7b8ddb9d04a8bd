// Finds the element accesses in machine code, and whether their addresses depend on a mask.
//
// One piece of code is traced twice, with two indices. Whatever differs between the traces
// depends on the index, and an address that moves by the distance between the two elements is
// the access. It is masked if the index reaches that address through a cmov alone.

import {
  Decoder,
  DecoderOptions,
  type Instruction,
  InstructionInfoFactory,
  Mnemonic,
  OpAccess,
  Register,
  RegisterExt,
  RflagsBits,
  type UsedMemory,
  type UsedRegister,
} from "iced-x86";
import type { Step } from "./trace.js";

export interface Access {
  pc: bigint;
  instruction: string;
  /** The cmov that the address depends on, if it does. */
  mask: string | undefined;
}

const reads = [OpAccess.Read, OpAccess.CondRead, OpAccess.ReadWrite, OpAccess.ReadCondWrite];
const writes = [OpAccess.Write, OpAccess.CondWrite, OpAccess.ReadWrite, OpAccess.ReadCondWrite];

interface Decoded {
  instruction: Instruction;
  /** General registers, by number. */
  inputs: number[];
  outputs: number[];
  memory: UsedMemory[];
}

function numberOf(register: Register): number[] {
  if (!RegisterExt.isGPR(register)) return [];
  return [RegisterExt.number(RegisterExt.fullRegister(register))];
}

const infoFactory = new InstructionInfoFactory();
const decodedByBytes = new Map<string, Decoded>();

function decode({ bytes }: Step): Decoded {
  const key = bytes.join();
  let decoded = decodedByBytes.get(key);
  if (!decoded) {
    const instruction = new Decoder(64, bytes, DecoderOptions.None).decode();
    const info = infoFactory.info(instruction);
    const registers = (accesses: OpAccess[]): number[] =>
      (info.usedRegisters() as UsedRegister[])
        .filter(({ access }) => accesses.includes(access))
        .flatMap(({ register }) => numberOf(register));
    const memory = info.usedMemory() as UsedMemory[];
    decoded = { instruction, inputs: registers(reads), outputs: registers(writes), memory };
    decodedByBytes.set(key, decoded);
  }
  return decoded;
}

function valueOf(register: Register, step: Step): bigint {
  const [number] = numberOf(register);
  return number === undefined ? 0n : (step.registers[number] ?? 0n);
}

function addressOf({ base, index, scale, displacement }: UsedMemory, step: Step): bigint {
  const address = valueOf(base, step) + valueOf(index, step) * BigInt(scale) + displacement;
  return BigInt.asUintN(64, address);
}

/** True for a cmov that gives zero unless an unsigned comparison found "below". */
function zeroesUnlessBelow(
  { mnemonic, op0Register, op1Register }: Instruction,
  step: Step,
): boolean {
  const isZero = (register: Register): boolean =>
    RegisterExt.isGPR(register) && valueOf(register, step) === 0n;
  return (
    (mnemonic === Mnemonic.Cmovb && isZero(op0Register)) ||
    (mnemonic === Mnemonic.Cmovae && isZero(op1Register))
  );
}

/** `distance` is how many bytes the second trace's element lies beyond the first's. */
export function findAccesses(first: Step[], second: Step[], distance: bigint): Access[] {
  const accesses: Access[] = [];
  // The mask that a value came through, by register number or by address, as for a spill.
  const masks = new Map<number | bigint, string | undefined>();
  let comparedIndex = false;

  for (const [n, step] of first.entries()) {
    const twin = second[n];
    if (twin?.pc !== step.pc) break;
    const { instruction, inputs, outputs, memory } = decode(step);
    const varying = (registers: number[]): number[] =>
      registers.filter((number) => step.registers[number] !== twin.registers[number]);
    const maskOf = (places: (number | bigint)[]): string | undefined =>
      places.every((place) => masks.get(place)) ? masks.get(places[0] ?? -1) : undefined;

    for (const operand of memory) {
      if (addressOf(operand, twin) - addressOf(operand, step) !== distance) continue;
      const mask = maskOf(varying([operand.base, operand.index].flatMap(numberOf)));
      accesses.push({ pc: step.pc, instruction: instruction.toString(), mask });
    }

    const addresses = (kinds: OpAccess[]): bigint[] =>
      memory.filter(({ access }) => kinds.includes(access)).map((m) => addressOf(m, step));
    const isMask = comparedIndex && zeroesUnlessBelow(instruction, step);
    const mask = isMask
      ? instruction.toString()
      : maskOf([...varying(inputs), ...addresses(reads)]);
    for (const place of [...outputs, ...addresses(writes)]) masks.set(place, mask);

    if (instruction.rflagsModified & RflagsBits.CF) {
      comparedIndex = instruction.mnemonic === Mnemonic.Cmp && varying(inputs).length > 0;
    }
  }
  return accesses;
}
