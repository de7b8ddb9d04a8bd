import type { Mitigation } from "../study/catalogue.js";
import { lookUp } from "../system/names.js";
import { coarseClock, noSharedMemory, tiersOfAnyV8, tiersOfD8, withoutTiers } from "./behaviour.js";
import type { Observer } from "./observer.js";
import { processModelObservers } from "./process-model.js";
import { indirectBranch, storeBypass } from "./speculation-control.js";
import { type RuleName, codeRules } from "./x64/code-rules.js";
import { hardenedCode, sandboxedPointers } from "./x64/hardened-code.js";
import { checkedWasmMemory, detachedMasks, maskedAccesses } from "./x64/masked-accesses.js";
import { detachedPoison, poisonedAccesses, poisonedLoads } from "./x64/poisoned-accesses.js";
import { stockObservers } from "./x64/stock-code.js";

/** By the names that flags/mitigations.yaml gives as `proof`. */
export const observers: Record<string, Observer> = {
  "masked-accesses": maskedAccesses,
  "detached-masks": detachedMasks,
  "poisoned-accesses": poisonedAccesses,
  "poisoned-loads": poisonedLoads,
  "detached-poison": detachedPoison,
  ...Object.fromEntries(
    Object.keys(codeRules).map((rule) => [rule, hardenedCode(rule as RuleName)]),
  ),
  "coarse-clock": coarseClock,
  "no-shared-memory": noSharedMemory,
  "no-compilers": withoutTiers(tiersOfD8, "Sparkplug", "Maglev", "Turbofan", "Liftoff"),
  "no-optimisers": withoutTiers(tiersOfD8, "Maglev", "Turbofan"),
  "any-v8-no-compilers": withoutTiers(tiersOfAnyV8, "Irregexp", "Maglev", "Turbofan"),
  "any-v8-no-optimisers": withoutTiers(tiersOfAnyV8, "Maglev", "Turbofan"),
  "checked-wasm-memory": checkedWasmMemory,
  "sandboxed-pointers": sandboxedPointers,
  "store-bypass": storeBypass,
  "indirect-branch": indirectBranch,
  ...stockObservers,
  ...processModelObservers,
};

export function observerOf(mitigation: Mitigation, engine: string): Observer | undefined {
  const proof = mitigation.engines?.[engine]?.proof ?? mitigation.proof;
  return proof === undefined ? undefined : lookUp("proof", proof, observers);
}
