import { ExplainedError } from "../i18n/explained_error.ts";

export interface WriteOptions {
  /** The value is gone after this long. Without it, the value stays until it is deleted. */
  ttlMs?: number;
}

/** State that outlives a call and is shared by every process. Any method may throw `StoreUnavailableError`. */
export interface Store {
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string, options?: WriteOptions): Promise<void>;
  /**
   * Atomically replaces `expected` with `next`, and tells whether it did. `undefined` stands for an absent key, so this
   * is also set-if-absent and delete-if-equal.
   */
  swap(key: string, expected: string | undefined, next: string | undefined, options?: WriteOptions): Promise<boolean>;
  delete(key: string): Promise<void>;
  /** The entries whose key starts with `prefix`, in the order of their keys. */
  list(prefix: string): Promise<Map<string, string>>;
  /** Resolves with the key's value once it is no longer `known`. Rejects with the signal's reason when it aborts. */
  waitForChange(key: string, known: string | undefined, signal: AbortSignal): Promise<string | undefined>;
  /** Throws unless the store can be reached. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

/** The store cannot be reached or read. A write that failed this way may still have been stored. */
export class StoreUnavailableError extends ExplainedError {
  override name = "StoreUnavailableError";
}
