import { Failure } from "../errors.js";
import { type CommandOptions, attempt, lastLines } from "../programs.js";

/** Runs a program that fetches `what`, and says what to do if it fails. */
export async function download(
  what: string,
  argv: string[],
  { otherwise = "", ...options }: CommandOptions & { otherwise?: string } = {},
): Promise<void> {
  const { ok, ending, stdout, stderr } = await attempt(argv, options);
  if (ok) return;
  throw new Failure(
    `${what} was not fetched (${ending})\n${lastLines(stderr.trim() || stdout, 12)}\n` +
      "Check the network, and any proxy in HTTPS_PROXY. The same command resumes." +
      otherwise,
  );
}
