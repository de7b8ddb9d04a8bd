// undici's classes, which are Node's own. ./for-undici.ts has what they ask of Node.

import { lacking } from "./lacking.js";

export { FormData } from "undici/lib/web/fetch/formdata.js";
export { Headers } from "undici/lib/web/fetch/headers.js";
// In this order: Request takes its check of a body from the file of Response, as it loads.
export { Response } from "undici/lib/web/fetch/response.js";
export { Request } from "undici/lib/web/fetch/request.js";

// Code that has a Request expects this to be there. Other code may look for it, and do without.
globalThis.fetch ??= (): Promise<never> => Promise.reject(lacking("fetch()"));
