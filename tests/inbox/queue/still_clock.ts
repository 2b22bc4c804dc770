import { systemClock } from "../../../lib/clock.ts";
import { TEST_NOW } from "../../support/clock.ts";

/** Moves only when told to or slept on, so that waiting times can be compared exactly. */
export function stillClock(start = TEST_NOW) {
  let now = start;
  return {
    now: () => now,
    advance: (ms) => void (now += ms),
    async sleep(ms, signal) {
      const until = now + ms;
      await systemClock.sleep(ms > 3000 ? ms : 1, signal);
      now = Math.max(now, until);
    },
  };
}
