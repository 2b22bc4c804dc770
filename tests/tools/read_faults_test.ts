import assert from "node:assert/strict";
import { dialogsOf, LANDMARKS, named, seedProject } from "../../evals/projects/mod.ts";
import { TOOLS } from "../../tools/mod.ts";
import { TEST_NOW } from "../support/clock.ts";
import { openDesk } from "../support/harness.ts";

const project = seedProject("demo", { now: TEST_NOW });
const [withFiles] = dialogsOf(project, named(project.clients, LANDMARKS.attachments));
const client = LANDMARKS.anna;
const CALLS = {
  find_conversations: { status: "unanswered", operator: "unassigned" },
  list_clients: { limit: 100 },
  find_messages: { query: "возврат" },
  lookup_client_profile: { client },
  read_conversation_thread: { client, include_sessions: true },
  read_client_history: { client },
  triage_inbox: {},
  view_attachment: { dialog_id: withFiles.id, message_id: withFiles.messages.find((one) => one.attachments.length).id },
  list_workspace_metadata: {},
  get_project_status: {},
  get_support_report: { since: "2026-03-01", until: "2026-03-11" },
  get_capabilities: {},
};
const env = { REQUEST_TIMEOUT_MS: "150", MAX_RESPONSE_BYTES: "500000", TELETYPE_MCP_TIMEZONE: "Europe/Moscow" };

/** What a result asserts: its ids and figures, less the links and whatever moves with the clock. */
function facts({ data, content }) {
  const passing = /link|url|cursor|minutes|verified|hint/;
  const json = JSON.stringify(data ?? content.at(-1), (key, value) => passing.test(key) ? undefined : value);
  return json.match(/"[\w-]{64}"|:\d+/g);
}

function admitsGap({ data = {} }, clean) {
  const lists = ["partial_errors", "resource_errors", "notices", "notes"].map((key) => Object.keys(data[key] ?? {}));
  return lists.some((list) => list.length > 0) || data.search_truncated || data.coverage?.complete === false ||
    JSON.stringify(data.warnings) !== JSON.stringify(clean.data?.warnings);
}

Deno.test("every tool that reads Teletype is put under faults", () => {
  const readers = TOOLS.filter(({ effect, toolset }) =>
    effect !== "writes" && !["telegram", "playbooks"].includes(toolset)
  );
  assert.deepEqual(readers.map(({ name }) => name).toSorted(), Object.keys(CALLS).toSorted());
});

for (const [name, args] of Object.entries(CALLS)) {
  Deno.test(`under random faults ${name} gives the right answer, admits a gap, or fails with a cause`, async () => {
    await using calm = await openDesk({ project, env: { ...env, REQUEST_TIMEOUT_MS: "" } });
    const clean = await calm.ok(name, args);
    const runs = Array.from({ length: 12 }, async (_, seed) => {
      await using desk = await openDesk({ project, env });
      desk.fake.injectRandomly({ seed, rate: [0.15, 0.5][seed % 2] });
      const result = await desk.call(name, args);
      assert.deepEqual(desk.fake.writes(), []);
      if (result.isError) assert.match(result.text, /Teletype|file|attachment/i);
      else if (!admitsGap(result, clean)) assert.deepEqual(facts(result), facts(clean), `seed ${seed}: ${result.text}`);
    });
    await Promise.all(runs);
  });
}
