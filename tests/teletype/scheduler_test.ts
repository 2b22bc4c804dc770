import assert from "node:assert/strict";
import { sentMessages } from "../../evals/projects/mod.ts";
import { SECOND } from "../../lib/clock.ts";
import { connect } from "./connect.ts";

Deno.test("a write is not refused because a scan has just used up the rate limit", async () => {
  const { project, call } = connect({ rateLimit: { requests: 4, perMs: SECOND } });
  const scanning = call().with({ scanning: true });
  await Promise.all(Array.from({ length: 8 }, (_, page) => scanning.listDialogs({ page: page + 1 })));
  await call({ live: true }).sendMessage(project.dialogs[0].id, { text: "It ships today." });
  assert.equal(sentMessages(project).length, 1);
});
