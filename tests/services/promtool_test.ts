import assert from "node:assert/strict";
import { seedProject } from "../../evals/projects/mod.ts";
import { openServer } from "../http/server.ts";
import { TEST_NOW } from "../support/clock.ts";

async function promtool(metrics) {
  const command = new Deno.Command("promtool", { args: ["check", "metrics"], stdin: "piped", stderr: "piped" }).spawn();
  await new Blob([metrics]).stream().pipeTo(command.stdin);
  const { code, stderr } = await command.output();
  return { code, complaints: new TextDecoder().decode(stderr) };
}

Deno.test("promtool accepts the metrics once every family has a sample", async () => {
  await using server = await openServer({ realTools: true, projects: [seedProject("demo", { now: TEST_NOW })] });
  server.fake.inject({ kind: "rate_limit", retryAfter: 1, times: 1 });
  for (const era of [2025, 2026]) {
    await server.complete("list_workspace_metadata", { era, args: { resource: "channels" } });
  }
  await server.send("/mcp");
  const metrics = await (await server.send("/health/mcp/metrics")).text();
  for (const [, family] of metrics.matchAll(/^# TYPE (\w+)/gm)) assert.match(metrics, new RegExp(`^${family}`, "m"));
  assert.deepEqual(await promtool(metrics), { code: 0, complaints: "" });
  assert.notEqual((await promtool(metrics.replaceAll("_total", ""))).code, 0);
});
