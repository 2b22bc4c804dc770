import type { Clock } from "../clock.ts";
import type { Config } from "../config/mod.ts";
import type { Fetch } from "../fetch.ts";
import type { Locale, Prose, Say } from "../i18n/prose.ts";
import type { Mirrors } from "../mirror/mod.ts";
import type { Store } from "../store/mod.ts";
import type { Observer } from "../telemetry/observer.ts";
import type { TeletypeApi } from "../teletype/mod.ts";

/** What support logic is given for the length of one call. */
export interface InboxContext {
  /** The caller's project. It holds the call's deadline: `api.timeLeft()`. For a write tool it is live. */
  api: TeletypeApi;
  config: Config;
  clock: Clock;
  locale: Locale;
  say: Say;
  /** Aborts when the caller cancels or leaves. */
  signal: AbortSignal;
  /** The command line counts as stdio: either way the caller is on this machine. */
  transport: "stdio" | "http";
  store: Store;
  mirrors: Mirrors;
  /** For hosts other than Teletype's API. It adds no token. */
  fetch: Fetch;
  observer: Observer;
  /** Tells the client that work goes on, if it asked to be told. */
  progress(message: Prose): void;
}
