import assert from "node:assert/strict";
import { openDesk } from "../support/harness.ts";

for (const era of [2025, 2026]) {
  Deno.test(`a ${era} client connects over stdio and calls a tool`, async () => {
    await using desk = await openDesk({ era });
    assert.equal(desk.client.getServerVersion().name, "teletype-mcp-server");
    assert.ok((await desk.client.listTools()).tools.some((tool) => tool.name === "get_capabilities"));
    assert.equal((await desk.ok("get_capabilities")).data.project.name, desk.project.name);
  });
}
