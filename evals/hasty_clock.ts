import { type Clock, SECOND, systemClock } from "../lib/clock.ts";

/** Jumps over short pauses, such as the one that Teletype's rate limit puts between two reads of the operators. */
export function hastyClock(start: number = systemClock.now()): Clock {
  let offset = start - systemClock.now();
  return {
    now: () => systemClock.now() + offset,
    sleep(ms, signal): Promise<void> {
      if (ms > 3 * SECOND) return systemClock.sleep(ms, signal);
      offset += ms;
      return systemClock.sleep(0, signal);
    },
  };
}
