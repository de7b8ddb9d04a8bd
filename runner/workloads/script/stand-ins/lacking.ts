/** ../advice.ts knows these words. */
export const lacking = (what: string): TypeError =>
  new TypeError(`${what} has no stand-in on this engine`);
