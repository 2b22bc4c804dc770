import { once } from "node:events";
import { systemClock } from "../../lib/clock.ts";

/** A Thursday, noon in Moscow. */
export const TEST_NOW = Date.parse("2026-03-12T09:00:00Z");

/**
 * A clock that runs at real speed from `start` and can be moved on. A pause of 250 ms to `skipUpTo` ms passes at once,
 * so that retries and rate limits cost a test nothing; shorter and longer ones take their time, or end on `advance`.
 */
export function testClock({ start = TEST_NOW, skipUpTo = 3000 } = {}) {
  let offset = start - Date.now();
  const sleepers = new Set();
  const now = () => Date.now() + offset;
  function advance(ms) {
    offset += ms;
    for (const sleeper of sleepers) if (sleeper.until <= now()) sleeper.woken.abort();
  }
  async function sleep(ms, signal) {
    const sleeper = { until: now() + ms, woken: new AbortController() };
    const skipped = ms >= 250 && ms <= skipUpTo;
    sleepers.add(sleeper);
    try {
      await systemClock.sleep(skipped ? 1 : ms, AbortSignal.any([sleeper.woken.signal, ...signal ? [signal] : []]));
    } catch {
      signal?.throwIfAborted();
    } finally {
      sleepers.delete(sleeper);
    }
    advance(Math.max(0, sleeper.until - now()));
  }
  return { now, sleep, advance };
}

/**
 * Real time never moves it, so a test plays the same way on any machine. A pause of up to 3 seconds passes at once,
 * and a longer one ends only by its signal.
 */
export function steppedClock(start = TEST_NOW) {
  let now = start;
  const pauses = [];
  async function sleep(ms, signal) {
    pauses.push(ms);
    const until = now + ms;
    await (ms > 3000 ? once(signal, "abort") : new Promise(setImmediate));
    signal?.throwIfAborted();
    // Polling takes no time, or the other tasks' turns would decide how long it seems.
    if (ms >= 250) now = Math.max(now, until);
  }
  return { now: () => now, advance: (ms) => now += ms, sleep, pauses };
}
