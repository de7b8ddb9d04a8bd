// Numbers as people type them. None depends on the locale.

import durationOf from "parse-duration";
import { BadInput } from "./errors.js";

/** A comma is a decimal point, unless three digits follow it: 1,500 could mean either. */
const decimal = String.raw`(?:\d+(?:\.\d*|,\d{1,2})?|\.\d+)`;
const valueOf = (digits: string): number => Number(digits.replace(",", "."));

export function wholeNumberFrom(least: number): (text: string) => number {
  const most = 2 ** 32 - 1;
  return (text) => {
    const value = /^\s*\d+(\.0+)?\s*$/.test(text) ? Number(text) : NaN;
    if (value >= least && value <= most) return value;
    throw new BadInput(`"${text}" is not a whole number from ${least} to ${most}`);
  };
}

/** As a fraction. The sign is required, since 0.5 could be a fraction or a percentage. */
export function parsePercentage(text: string): number {
  const digits = new RegExp(String.raw`^\s*(?:±|\+/?-)?\s*(${decimal})\s*%\s*$`).exec(text)?.[1];
  if (digits && valueOf(digits) > 0) return valueOf(digits) / 100;
  throw new BadInput(`"${text}" is not a percentage above zero, such as 1% or 0.5%`);
}

/** The library passes over whatever it does not understand, so that is refused first. */
const durationShape = new RegExp(
  String.raw`^\s*(${decimal}\s*([smhd]|(sec|second|min|minute|hr|hour|day)s?)\s*)+$`,
  "i",
);

/** In seconds. */
export function parseDuration(text: string): number {
  const seconds = durationShape.test(text) && durationOf(text.replaceAll(",", "."), "s");
  if (seconds) return seconds;
  throw new BadInput(`"${text}" is not a duration, such as 90s, 10 min or 1h30m`);
}

/** A duration, or a bare number of seconds. */
export const parseSeconds = (text: string): number =>
  parseDuration(/^[\d.\s]+$/.test(text) ? `${text}s` : text);
