import assert from "node:assert/strict";
import { generateProject } from "../../evals/projects/mod.ts";
import { TEST_NOW } from "../support/clock.ts";
import { ERAS, openServer } from "./server.ts";

// The calls queue for slots on real time, so the limits are lifted: a busy machine must not turn one into a 429.
const ROOM_FOR_ALL = { MAX_CONCURRENT_REQUESTS: "1000", MAX_CONCURRENT_PER_TOKEN: "20" };
const NAMESAKE = "Anna Namesake";

/** Every id of the fake has 64 characters, and no two projects share one. */
const idsIn = (value) => new Set(JSON.stringify(value).match(/(?<![\w-])[\w-]{64}(?![\w-])/g));

function smallProject(seed) {
  const project = generateProject({ now: TEST_NOW, seed, clients: 30, openDialogs: 12, messages: 100 });
  project.name = `Project ${seed}`;
  project.clients.at(-1).name = NAMESAKE;
  return project;
}

Deno.test("50 projects ask the same things at once, cold and then cached, and each sees only its own", async () => {
  const projects = Array.from({ length: 50 }, (_, index) => smallProject(index + 1));
  await using server = await openServer({ projects, realTools: true, env: ROOM_FOR_ALL });
  server.fake.latencyMs = 2;

  async function visit(project, index) {
    const own = idsIn(project);
    const options = { era: ERAS[index % 2], headers: { "X-Teletype-Api-Token": project.token } };
    async function call(name, args) {
      const { result } = await (await server.call(name, { ...options, args })).json();
      assert.ok(!result.isError, result.content[0].text);
      const seen = idsIn(result);
      assert.ok(seen.size > 0, `${name} shows no id`);
      assert.deepEqual([...seen.difference(own)], [], name);
      return result.structuredContent;
    }
    const [profile] = await Promise.all([
      call("lookup_client_profile", { client: NAMESAKE }),
      call("find_conversations", { limit: 5 }),
      call("list_clients", { limit: 5 }),
      call("list_workspace_metadata", { resource: "channels" }),
    ]);
    assert.equal(profile.client_id, project.clients.at(-1).id);
  }

  await Promise.all(projects.map(visit));
  await Promise.all(projects.map(visit));
  assert.ok(server.fake.peakConcurrency() > 8, "more than one project was being served at a time");
});

Deno.test("what one project has cached is closed to another token, and to a near miss of its own", async () => {
  const [own, other] = [smallProject(1), smallProject(2)];
  await using server = await openServer({ projects: [own, other], realTools: true });
  const reads = [
    ["read_conversation_thread", { dialog_id: own.dialogs[0].id }],
    ["lookup_client_profile", { client: own.clients[0].id }],
  ];
  for (const [name, args] of reads) {
    const failed = async (token) =>
      (await (await server.call(name, { args, headers: { "X-Teletype-Api-Token": token } })).json()).result.isError;
    assert.ok(!await failed(own.token));
    for (const token of [other.token, own.token.slice(0, -1), `${own.token}x`]) assert.ok(await failed(token), name);
  }
});
