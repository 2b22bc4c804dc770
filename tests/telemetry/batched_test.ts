import assert from "node:assert/strict";
import { batched } from "../../lib/telemetry/batched.ts";
import { until } from "../support/until.ts";

Deno.test("a lone line is written at once, a burst in one write soon after, and the rest on closing", async () => {
  const writes = [];
  const log = batched((lines) => writes.push(lines));
  for (const line of ["a", "b", "c"]) log.write(line);
  assert.deepEqual(writes, ["a"]);
  await until(() => writes.length === 2);
  for (const line of ["d", "e"]) log.write(line);
  await log.close();
  await log.close();
  assert.deepEqual(writes, ["a", "b\nc", "d", "e"]);
});
