import assert from "node:assert/strict";
import { systemClock } from "../../lib/clock.ts";
import { openStore, StoreUnavailableError } from "../../lib/store/mod.ts";
import { storeContract } from "../store/contract.ts";
import { startRedis } from "../support/redis.ts";
import { until } from "../support/until.ts";

const connect = (redis) => openStore({ redisUrl: redis.url, path: ":memory:", clock: systemClock });
const isUp = (store) => store.ping().then(() => true, () => false);

storeContract("Redis", async () => {
  const redis = await startRedis();
  return { ...redis, open: () => connect(redis) };
});

Deno.test("while Redis is down a write is refused and never applied later, and the store recovers", async () => {
  await using redis = await startRedis();
  const [early, late] = [connect(redis), connect(redis)];
  await early.set("k", "before");
  await redis.stop();
  for (const store of [early, late]) await assert.rejects(store.set("k", "during"), StoreUnavailableError);
  await redis.start();
  for (const store of [early, late]) {
    await until(() => isUp(store));
    assert.equal(await store.get("k"), "before");
  }
  const changed = early.waitForChange("k", "before", new AbortController().signal);
  await late.set("k", "after");
  assert.equal(await changed, "after");
  await Promise.all([early.close(), late.close()]);
});
