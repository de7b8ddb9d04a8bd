import { fromBase64, toBase64 } from "@exodus/bytes/base64.js";
import { latin1fromString, latin1toString } from "@exodus/bytes/single-byte.js";

export const atob = (text: string): string =>
  latin1toString(fromBase64(String(text).replace(/[\t\n\f\r ]/g, ""), { padding: "both" }));

export const btoa = (text: string): string => toBase64(latin1fromString(String(text)));
