import type { Clock } from "./clock.ts";
import type { Config } from "./config/mod.ts";
import type { Fetch } from "./fetch.ts";
import type { Mirrors } from "./mirror/mod.ts";
import type { Store } from "./store/mod.ts";
import type { Telegram } from "./telegram/mod.ts";
import type { Observer } from "./telemetry/observer.ts";
import type { Teletype } from "./teletype/mod.ts";

/** What one process holds for all its calls. */
export interface Runtime {
  config: Config;
  clock: Clock;
  fetch: Fetch;
  observer: Observer;
  store: Store;
  teletype: Teletype;
  mirrors: Mirrors;
  /** Set when a bot and a chat are. Use it only for a caller that `ownsTelegram`. */
  telegram: Telegram | undefined;
  /** Aborts when the process begins to stop. */
  stopping: AbortSignal;
  /** Work that outlives its call. Stopping waits for it, so it must heed `stopping`. */
  background(work: Promise<unknown>): void;
}
