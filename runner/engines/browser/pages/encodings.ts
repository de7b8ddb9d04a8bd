// HTTP's content encodings.

import * as zlib from "node:zlib";
import { decompress } from "fzstd";

export const largestBody = 256 * 2 ** 20;

const limit = { maxOutputLength: largestBody };
const { BROTLI_PARAM_QUALITY } = zlib.constants;

export const decoders: Record<string, (bytes: Buffer) => Buffer> = {
  gzip: (bytes) => zlib.gunzipSync(bytes, limit),
  deflate: (bytes) => zlib.inflateSync(bytes, limit),
  br: (bytes) => zlib.brotliDecompressSync(bytes, limit),
  zstd: (bytes) => Buffer.from(decompress(bytes)),
};

/** At the qualities that servers use as they go. */
export const encoders: Record<string, (bytes: Buffer) => Buffer> = {
  gzip: (bytes) => zlib.gzipSync(bytes),
  deflate: (bytes) => zlib.deflateSync(bytes),
  br: (bytes) => zlib.brotliCompressSync(bytes, { params: { [BROTLI_PARAM_QUALITY]: 5 } }),
};
