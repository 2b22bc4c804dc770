import { type Clock, DAY, MINUTE, SECOND } from "../clock.ts";
import type { TelegramConfig } from "../config/telegram.ts";
import { acquireLease, type Lease, LeaseLostError, LockBusyError } from "../store/mod.ts";
import type { Observer } from "../telemetry/observer.ts";
import type { Bot } from "./bot.ts";
import { TelegramError } from "./errors.ts";
import { idOf, type Ledger } from "./ledger.ts";
import type { Router } from "./router.ts";

const LONGEST_PAUSE_MS = 30 * SECOND;
// One conflict is normal when a poller takes over.
const CONFLICTS_TOLERATED = 2;
const KEEP_FAULT_MS = 2 * MINUTE;

export interface PollerOptions {
  bot: Bot;
  ledger: Ledger;
  router: Router;
  config: TelegramConfig;
  clock: Clock;
  observer: Observer;
}

/**
 * Reads the bot's updates for as long as any question is open, whether or not a call waits for it: Telegram keeps a
 * press for only 150 s. One process holds the lease and polls; the others stand in line for it.
 */
export class Poller {
  readonly #options: PollerOptions;
  readonly #stopped = new AbortController();
  #running: Promise<void> | undefined;
  #wanted = false;
  #failures = 0;

  constructor(options: PollerOptions) {
    this.#options = options;
  }

  /** Call after a question is stored. */
  wake(): void {
    this.#wanted = true;
    if (!this.#stopped.signal.aborted) this.#running ??= this.#run();
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    await this.#running;
  }

  async #run(): Promise<void> {
    const { ledger, clock } = this.#options;
    const signal = this.#stopped.signal;
    while (this.#wanted && !signal.aborted) {
      this.#wanted = false;
      let lease: Lease | undefined;
      try {
        if (await ledger.countOpen() === 0) continue;
        lease = await acquireLease(ledger.store, ledger.pollerKey, { clock, signal, waitMs: DAY });
        await this.#poll(AbortSignal.any([signal, lease.signal]));
      } catch (error) {
        this.#wanted = true;
        // The lease goes first, so that a process in better health can take over during the pause.
        await lease?.release();
        // A lease also lapses when the computer sleeps, and answers should not wait after it wakes.
        const isLeaseOnly = error instanceof LeaseLostError || error instanceof LockBusyError;
        if (!signal.aborted && !isLeaseOnly) await this.#backOff(error).catch(() => {});
      } finally {
        await lease?.release();
      }
    }
    this.#running = undefined;
  }

  async #poll(signal: AbortSignal): Promise<void> {
    const { bot, ledger, router, config, clock } = this.#options;
    // Never saved: without one Telegram starts at the oldest unconfirmed update, and an old one can skip new updates.
    let offset: number | undefined;
    let hasUnconfirmed = false;
    while (true) {
      const open = await ledger.open();
      if (open.length === 0 && !hasUnconfirmed) return;
      const untilDue = Math.ceil((Math.min(...open.map(({ dueAt }) => dueAt)) - clock.now()) / SECOND);
      const timeout = open.length === 0 ? 0 : Math.max(0, Math.min(untilDue, config.pollTimeoutSeconds));
      const request = { offset, timeout, limit: 50, allowed_updates: ["message", "callback_query"] as const };
      const updates = await bot.call((api, signal) => api.getUpdates(request, signal), signal);
      if (this.#failures > 0) await ledger.faults.delete("poll");
      for (const update of updates) {
        await router.route(update, signal);
        offset = update.update_id + 1;
      }
      this.#failures = 0;
      hasUnconfirmed = updates.length > 0;
      // Only an empty poll proves that no answer, and no more of an album, is still on its way.
      if (hasUnconfirmed) continue;
      const now = clock.now();
      for (const question of open) if (question.dueAt <= now) await router.closeIfDue(idOf(question), now);
    }
  }

  async #backOff(error: unknown): Promise<void> {
    const { ledger, config, clock, observer } = this.#options;
    const failures = ++this.#failures;
    const failure = error instanceof TelegramError ? error.failure : error instanceof Error ? error.name : "unknown";
    observer.log("warn", "telegram_poll_failed", { failure, failures });
    if (error instanceof TelegramError) {
      const endsWaits = failure === "setup" || (failure === "conflict" && failures > CONFLICTS_TOLERATED);
      const fault = { id: crypto.randomUUID(), prose: error.prose, hint: error.hint, endsWaits };
      await ledger.faults.put("poll", fault, { ttlMs: KEEP_FAULT_MS }).catch(() => {});
    }
    const pause = config.pollIntervalMs * 2 ** Math.min(failures, 4) + Math.random() * 500;
    await clock.sleep(Math.min(pause, LONGEST_PAUSE_MS), this.#stopped.signal);
  }
}
