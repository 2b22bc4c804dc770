import { systemClock } from "../../lib/clock.ts";

/** Resolves with the first truthy value of `check`. The limit only keeps a broken test from hanging. */
export async function until(check, limitMs = 30_000) {
  const deadline = Date.now() + limitMs;
  while (true) {
    const value = await check();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Never came true: ${check}`);
    await systemClock.sleep(5);
  }
}
