import assert from "node:assert/strict";
import { listen } from "../../lib/http/listen.ts";

Deno.test("draining gives up on a request that outlasts the grace period", async () => {
  const [arrived, answer] = [Promise.withResolvers(), Promise.withResolvers()];
  const stall = () => {
    arrived.resolve();
    return answer.promise;
  };
  const listener = listen(stall, { host: "127.0.0.1", port: 0, graceMs: 1 });
  assert.match(listener.url, /^http:\/\/127\.0\.0\.1:[1-9]\d+$/);
  const stalled = fetch(listener.url);
  await arrived.promise;
  await listener.drain();
  answer.resolve(new Response("late"));
  assert.equal(await (await stalled).text(), "late");
});
