import { startRedis } from "../support/redis.ts";
import { survivesItsPoller } from "../telegram/processes.ts";

Deno.test("replicas on Redis get all 30 answers, with the poller killed halfway", async () => {
  await using redis = await startRedis();
  await survivesItsPoller({ dataDir: redis.dir, redisUrl: redis.url });
});
