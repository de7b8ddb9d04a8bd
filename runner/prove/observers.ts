import type { Mitigation } from "../study/catalogue.js";
import { lookUp } from "../system/names.js";
import { behaviourObservers } from "./behaviour.js";
import type { Observer } from "./observer.js";
import { processModelObservers } from "./process-model.js";
import { indirectBranch, storeBypass } from "./speculation-control.js";
import { tenantsApart } from "./tenants.js";
import { confinementObservers } from "./x64/confined-accesses.js";
import { hardenedCodeObservers } from "./x64/hardened-code.js";
import { maskObservers } from "./x64/masked-accesses.js";
import { poisonObservers } from "./x64/poisoned-accesses.js";
import { stockObservers } from "./x64/stock-code.js";

/** By the names that flags/mitigations.yaml gives as `proof`. */
export const observers: Record<string, Observer> = {
  ...maskObservers,
  ...poisonObservers,
  ...confinementObservers,
  ...hardenedCodeObservers,
  ...behaviourObservers,
  "store-bypass": storeBypass,
  "indirect-branch": indirectBranch,
  ...stockObservers,
  ...processModelObservers,
  "tenants-apart": tenantsApart,
};

export function observerOf(mitigation: Mitigation, engine: string): Observer | undefined {
  const proof = mitigation.engines?.[engine]?.proof ?? mitigation.proof;
  return proof === undefined ? undefined : lookUp("proof", proof, observers);
}
