const SIGNATURES = {
  "image/png": /^89504e470d0a1a0a/,
  "image/jpeg": /^ffd8ff/,
  "image/gif": /^474946383[79]61/,
  "image/webp": /^52494646.{8}57454250/,
};

/** The type of an image that models can read, told by its first bytes and never by its name. */
export function imageTypeOf(bytes: Uint8Array): string | undefined {
  const start = bytes.subarray(0, 12).toHex();
  return Object.entries(SIGNATURES).find(([, signature]) => signature.test(start))?.[0];
}
