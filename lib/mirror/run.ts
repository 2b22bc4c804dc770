import type { Clock } from "../clock.ts";
import type { ExplainedError } from "../i18n/explained_error.ts";
import { isRequestFailure, type TeletypeApi } from "../teletype/mod.ts";
import type { Database } from "./database.ts";

/** One update of a mirror: what its steps share. */
export interface Run {
  db: Database;
  /** Its time ends with the update's budget. */
  api: TeletypeApi;
  clock: Clock;
  /** No more history may be added. */
  isFull(): boolean;
  /** The ids of messages that this call has read live. A sync does not keep them. */
  fresh?: Set<string>;
  /** The ids of undelivered messages whose status this call has taken from a recent reading. */
  trusted: Set<string>;
  progress(): void;
  /** The first thing that went wrong. */
  failure?: ExplainedError;
}

/** Notes a failure that leaves the update incomplete. Without a valid token or a caller, there is no answer at all. */
export function noteFailure(run: Run, error: unknown): void {
  if (!isRequestFailure(error) || error.code === "unauthorized") throw error;
  run.failure ??= error;
}
