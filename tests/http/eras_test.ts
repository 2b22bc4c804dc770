import assert from "node:assert/strict";
import { openDesk } from "../support/harness.ts";

for (const era of [2025, 2026]) {
  Deno.test(`a ${era} client lists tools over HTTP`, async () => {
    await using desk = await openDesk({ transport: "http", era });
    assert.ok(Array.isArray((await desk.client.listTools()).tools));
  });
}
