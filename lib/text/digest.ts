import { hash } from "node:crypto";

/** SHA-256 in hex. Web Crypto's digest is asynchronous, and this one runs on every request. */
export function sha256(data: string | Uint8Array): string {
  return hash("sha256", data);
}

/** The same digest for the same JSON value, whatever the order of its keys. */
export function fingerprint(value: unknown): string {
  return sha256(JSON.stringify(value ?? null, sortKeys));
}

/** A `JSON.stringify` replacer. */
export function sortKeys(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1));
}
