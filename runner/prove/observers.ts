import type { Mitigation } from "../plan/catalogue.js";
import { lookUp } from "../support/names.js";
import { coarseClock, noSharedMemory, withoutTiers } from "./behaviour.js";
import { type RuleName, codeRules } from "./code-rules.js";
import { hardenedCode, sandboxedPointers } from "./hardened-code.js";
import { checkedWasmMemory, detachedMasks, maskedAccesses } from "./masked-accesses.js";
import type { Observer } from "./observer.js";
import { detachedPoison, poisonedAccesses } from "./poisoned-accesses.js";
import { indirectBranch, storeBypass } from "./speculation-control.js";

/** By the names that flags/mitigations.yaml gives as `proof`. */
export const observers: Record<string, Observer> = {
  "masked-accesses": maskedAccesses,
  "detached-masks": detachedMasks,
  "poisoned-accesses": poisonedAccesses,
  "detached-poison": detachedPoison,
  ...Object.fromEntries(
    Object.keys(codeRules).map((rule) => [rule, hardenedCode(rule as RuleName)]),
  ),
  "coarse-clock": coarseClock,
  "no-shared-memory": noSharedMemory,
  "no-compilers": withoutTiers("Sparkplug", "Maglev", "Turbofan", "Liftoff"),
  "no-optimisers": withoutTiers("Maglev", "Turbofan"),
  "checked-wasm-memory": checkedWasmMemory,
  "sandboxed-pointers": sandboxedPointers,
  "store-bypass": storeBypass,
  "indirect-branch": indirectBranch,
};

export const observerOf = ({ proof }: Mitigation): Observer | undefined =>
  proof === undefined ? undefined : lookUp("proof", proof, observers);
