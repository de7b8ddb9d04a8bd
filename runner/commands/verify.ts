import { openEngine } from "../engines/index.js";
import { mitigationsIn, selectMitigations } from "../study/catalogue.js";
import { namesIn } from "../study/designs.js";
import { arrange, prove, requireSound } from "../prove/prove.js";
import type { Proof } from "../records/format.js";
import { alignColumns } from "../system/text.js";

export interface VerifyOptions {
  engine: string;
  mitigation?: string[];
  json?: boolean;
}

export async function verify(options: VerifyOptions): Promise<void> {
  const named = options.mitigation && selectMitigations(options.mitigation);
  const engine = await openEngine(options.engine, namesIn(named ?? []));
  const mitigations = named ?? mitigationsIn(engine.name);
  const proofs: Proof[] = [];
  // One at a time, so that each is set against the baseline and not against every other.
  for (const mitigation of mitigations) {
    proofs.push(...(await prove(await arrange(engine, [mitigation]))));
  }
  const rows = proofs.map((proof) => [proof.engine, proof.mitigation, proof.proof, proof.evidence]);
  console.log(options.json ? JSON.stringify({ proofs }, null, 2) : alignColumns(rows));
  requireSound(proofs, options.mitigation !== undefined);
}
