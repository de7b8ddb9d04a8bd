import { onPath, outputOf } from "../support/commands.js";
import { say } from "../support/progress.js";

export const condaClient = (): string | undefined => onPath("micromamba", "mamba", "conda")[0];

/** Returns false if there is no client to do it with. */
export async function installFromConda(specification: string, prefix: string): Promise<boolean> {
  const conda = condaClient();
  if (!conda) return false;
  say(`Installing ${specification} from conda-forge into ${prefix}`);
  const channel = ["--override-channels", "--channel", "conda-forge"];
  await outputOf([conda, "create", "--yes", "--prefix", prefix, ...channel, specification]);
  return true;
}
