import { InvalidArgumentError } from "commander";

export function wholeNumberFrom(least: number): (text: string) => number {
  const most = 2 ** 32 - 1;
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

/** For an option that takes a list with commas, and may be repeated. */
export function names(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",")];
}
