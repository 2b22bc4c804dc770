// Projects share the process, its cache and its queues. These keys are all that keeps them apart.
import { sha256 } from "../text/digest.ts";

/** Stands for a token wherever one must be told from another. */
export function hashToken(token: string): string {
  return sha256(token);
}

/** A hash has a fixed length, so no choice of `key` reaches into another project's keys. */
export function tenantKey(tokenHash: string, key: string): string {
  return tokenHash + key;
}
