import { type Clock, SECOND } from "../clock.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { type Store, StoreUnavailableError } from "./store.ts";

export class LockBusyError extends ExplainedError {
  override name = "LockBusyError";
  constructor() {
    super({
      en: "Another call is still working on the same thing.",
      ru: "Другой вызов ещё работает с тем же объектом.",
    }, {
      hint: {
        en: "Wait for it to end, check its result, then repeat this call if it is still needed.",
        ru: "Дождитесь его завершения, проверьте результат и повторите вызов, если он ещё нужен.",
      },
    });
  }
}

export class LeaseLostError extends ExplainedError {
  override name = "LeaseLostError";
  constructor() {
    super({
      en: "This call lost its lock, so another call may have done the same work.",
      ru: "Вызов потерял блокировку, поэтому ту же работу мог выполнить другой вызов.",
    }, {
      hint: {
        en: "Check the current state before repeating the call.",
        ru: "Прежде чем повторять вызов, проверьте текущее состояние.",
      },
    });
  }
}

/** The sole right to a key. It renews itself until it is released, and lapses if its process dies. */
export interface Lease {
  /** Aborts when the lease is lost or released. */
  readonly signal: AbortSignal;
  /** Renews the lease now, or throws `LeaseLostError`. Call it just before a step that cannot be undone. */
  assertHeld(): Promise<void>;
  /** Never throws: a lease that cannot be released lapses. */
  release(): Promise<void>;
}

export interface LeaseOptions {
  clock: Clock;
  /** How long a dead holder blocks the others. Default: 15 s. */
  ttlMs?: number;
  /** How long to wait for another holder before throwing `LockBusyError`. Default: 30 s. */
  waitMs?: number;
  /** Ends the wait. It does not release a lease that is already held. */
  signal?: AbortSignal;
}

/** Takes the key as soon as it is free. */
export async function acquireLease(store: Store, key: string, options: LeaseOptions): Promise<Lease> {
  const { clock, ttlMs = 15 * SECOND, waitMs = 30 * SECOND, signal } = options;
  signal?.throwIfAborted();
  const holder = crypto.randomUUID();
  const take = (): Promise<boolean> => store.swap(key, undefined, holder, { ttlMs });
  if (!await take()) {
    const patience = new AbortController();
    clock.sleep(waitMs, patience.signal).then(() => patience.abort(new LockBusyError()), () => {});
    const waiting = AbortSignal.any([patience.signal, ...signal ? [signal] : []]);
    try {
      do {
        const other = await store.get(key);
        if (other !== undefined) await store.waitForChange(key, other, waiting);
      } while (!await take());
    } finally {
      patience.abort();
    }
  }
  return hold(store, key, holder, ttlMs, clock);
}

function hold(store: Store, key: string, holder: string, ttlMs: number, clock: Clock): Lease {
  const held = new AbortController();
  let safeUntil = clock.now() + ttlMs;

  async function assertHeld(): Promise<void> {
    const asked = clock.now();
    if (await store.swap(key, holder, holder, { ttlMs })) safeUntil = asked + ttlMs;
    else held.abort(new LeaseLostError());
    held.signal.throwIfAborted();
  }

  async function keepRenewing(): Promise<never> {
    while (true) {
      await clock.sleep(ttlMs / 3, held.signal);
      await assertHeld().catch((error: unknown) => {
        const outageEndsInTime = error instanceof StoreUnavailableError && clock.now() + ttlMs / 3 < safeUntil;
        if (!outageEndsInTime) throw error;
      });
    }
  }

  keepRenewing().catch(() => held.abort(new LeaseLostError()));
  return {
    signal: held.signal,
    assertHeld,
    async release(): Promise<void> {
      held.abort(new LeaseLostError());
      await store.swap(key, holder, undefined).catch(() => {});
    },
  };
}

/** Runs `work` while no other caller, in any process, runs under the same key. */
export async function withLock<T>(
  store: Store,
  key: string,
  options: LeaseOptions,
  work: (lock: Lease) => Promise<T>,
): Promise<T> {
  const lock = await acquireLease(store, key, options);
  try {
    return await work(lock);
  } finally {
    await lock.release();
  }
}
