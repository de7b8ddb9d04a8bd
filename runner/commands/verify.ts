import { openEngine } from "../engines/index.js";
import { readCatalogue, selectMitigations } from "../plan/catalogue.js";
import { proveArms, requireSound } from "../prove/prove.js";
import { alignColumns } from "../report/text.js";

export interface VerifyOptions {
  engine: string;
  mitigation?: string[];
  json?: boolean;
}

export async function verify(options: VerifyOptions): Promise<void> {
  const mitigations = selectMitigations(options.mitigation ?? Object.keys(readCatalogue()));
  const { proofs } = await proveArms(await openEngine(options.engine), mitigations, []);
  const rows = proofs.map((proof) => [proof.engine, proof.mitigation, proof.proof, proof.evidence]);
  console.log(options.json ? JSON.stringify({ proofs }, null, 2) : alignColumns(rows));
  requireSound(proofs, options.mitigation !== undefined);
}
