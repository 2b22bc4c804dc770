import assert from "node:assert/strict";
import { createFakeTeletype } from "../../../evals/fake/mod.ts";
import { byId, customerWrites, seedProject } from "../../../evals/projects/mod.ts";
import { MINUTE } from "../../../lib/clock.ts";
import { testClock } from "../../support/clock.ts";
import { openDesk } from "../../support/harness.ts";

Deno.test("what is remembered for one project is not used for another with the very same ids", async () => {
  const clock = testClock();
  const [project, twin] = [1, 2].map(() => seedProject("demo", { now: clock.now() }));
  twin.token = "t".repeat(64);
  for (const client of twin.clients) client.tagIds = [];
  const other = createFakeTeletype({ project: twin, clock });
  const isTwin = (request) => [...request.headers.values()].includes(twin.token);
  const fetch = (request, fake) => (isTwin(request) ? other : fake).fetch(request);
  await using desk = await openDesk({ project, clock, transport: "http", fetch });
  async function asTwin(name, args) {
    const response = await desk.http.fetch(
      new Request("http://127.0.0.1:4311/mcp", {
        method: "POST",
        headers: { "X-Teletype-Api-Token": twin.token, "Content-Type": "application/json", Accept: "application/json" },
        body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } }),
      }),
    );
    return (await response.json()).result.structuredContent;
  }

  const tagsIn = ({ dialogs }) => dialogs.flatMap((row) => row.client_tags);
  assert.notDeepEqual(tagsIn((await desk.ok("triage_inbox")).data), []);
  assert.deepEqual(tagsIn(await asTwin("triage_inbox", {})), []);

  const { data: { dialogs, next_cursor: cursor } } = await desk.ok("find_conversations", { limit: 5 });
  const listed = dialogs[1].dialog_id;
  clock.advance(MINUTE);
  for (const each of [project, twin]) customerWrites(each, byId(each.dialogs, listed), "One more thing");
  const repeats = ({ dialogs }) => dialogs.some((row) => row.dialog_id === listed);
  assert.equal(repeats((await desk.ok("find_conversations", { limit: 100, cursor })).data), false);
  assert.equal(repeats(await asTwin("find_conversations", { limit: 100, cursor })), true);
});
