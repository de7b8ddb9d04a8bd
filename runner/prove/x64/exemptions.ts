// Everything in generated code that the fences and retpolines leave alone.

import { FlowControl, type Instruction, OpKind, Register, RegisterExt } from "iced-x86";

export interface Exemption {
  /** The rule of code-rules.ts that it is exempt from. */
  from: string;
  what: string;
  covers(instruction: Instruction): boolean;
}

const operandsOf = ({ opCount }: Instruction): number[] => [...Array(opCount).keys()];

export const exemptions: Exemption[] = [
  {
    from: "retpoline",
    what: "deoptimisation exits, which must be four bytes long",
    covers: ({ flowControl, memoryBase, length }) =>
      flowControl === FlowControl.IndirectCall && memoryBase === Register.R13 && length === 4,
  },
  {
    from: "retpoline",
    what: "the slots of WebAssembly's far jump table, which have a fixed size",
    covers: ({ flowControl, memoryBase }) =>
      flowControl === FlowControl.IndirectBranch && memoryBase === Register.RIP,
  },
  {
    from: "load-fence",
    what: "returns, calls and jumps, which use their load at once; see return-fence and retpoline",
    covers: ({ flowControl }) => flowControl !== FlowControl.Next,
  },
  {
    from: "load-fence",
    what: "SIMD instructions that take an immediate, whose emitters do not know where they end",
    covers: (instruction) =>
      RegisterExt.isVectorRegister(instruction.op0Register) &&
      operandsOf(instruction).some((n) => instruction.opKind(n) === OpKind.Immediate8),
  },
  {
    from: "load-fence",
    what: "string instructions, which repeat their load",
    covers: ({ isStringInstruction }) => isStringInstruction,
  },
];
