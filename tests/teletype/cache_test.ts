import assert from "node:assert/strict";
import { seedProject } from "../../evals/projects/mod.ts";
import { MINUTE } from "../../lib/clock.ts";
import { TEST_NOW } from "../support/clock.ts";
import { until } from "../support/until.ts";
import { connect, gate } from "./connect.ts";

Deno.test("a reference list is kept for a minute, unless fresh data is asked for", async () => {
  const { api, call, fake, clock } = connect();
  await Promise.all([api.tags(), call().tags()]);
  await call().tags();
  assert.equal(fake.requestCount(), 1);
  await api.tags({ fresh: true });
  clock.advance(MINUTE);
  await api.tags();
  assert.equal(fake.requestCount(), 3);
});

Deno.test("a live call uses nothing cached before it began, and reads each list once", async () => {
  const { api, call, fake, project } = connect();
  await Promise.all([api.tags(), api.project()]);
  project.tags.push({ id: "new", name: "New" });
  fake.resetRequests();
  const live = call({ live: true });
  assert.equal((await live.tags()).at(-1).name, "New");
  await Promise.all([live.tags(), live.project()]);
  assert.equal(fake.requestCount(), 1);
});

Deno.test("a failure or a value that is not to be kept is not stored", async () => {
  const { api, fake, project } = connect();
  fake.inject({ kind: "error", status: 403 });
  await Promise.all([api.tags(), api.tags()].map((tags) => assert.rejects(tags, { code: "forbidden" })));
  assert.equal((await api.tags()).length, project.tags.length);
  await api.cached("part", MINUTE, () => Promise.resolve(1), { keep: () => false });
  assert.equal(api.peek("part"), undefined);
});

Deno.test("one caller's cancellation does not fail another who waits for the same load", async () => {
  const { api, call, fake, project } = connect();
  const open = gate(fake, "/tag/list");
  const stop = new AbortController();
  const leader = call({ signal: stop.signal }).tags();
  const follower = api.tags();
  await until(() => fake.inFlight() === 1);
  stop.abort();
  await assert.rejects(leader, { code: "cancelled" });
  open();
  assert.equal((await follower).length, project.tags.length);
});

Deno.test("a write drops what it outdates, also a load that it overtakes", async () => {
  const { api, fake, project } = connect();
  const [group] = project.groups;
  const open = gate(fake, "/groups");
  const overtaken = api.groups();
  await until(() => fake.inFlight() === 1);
  await api.removeGroupMember(group.id, group.operatorIds[0]);
  open();
  assert.equal((await overtaken)[0].operatorIds.length, group.operatorIds.length + 1);
  assert.deepEqual((await api.groups())[0].operatorIds, group.operatorIds);
  api.remember("clients", [], MINUTE);
  await api.updateClient(project.clients[0].id, { name: "Renamed" });
  assert.equal(api.peek("clients"), undefined);
});

Deno.test("projects share neither cached values nor requests in flight", async () => {
  const other = seedProject("demo", { now: TEST_NOW, seed: 2 });
  const { api, call, project } = connect({ projects: [other] });
  const theirs = call({ token: other.token });
  const found = await Promise.all([api.project(), theirs.project()]);
  assert.deepEqual(found.map(({ id }) => id), [project.id, other.id]);
  api.remember("note", "mine", MINUTE);
  theirs.forget("note");
  assert.deepEqual([api.peek("note"), theirs.peek("note"), api.peek("other")], ["mine", undefined, undefined]);
  assert.match(api.tokenHash, /^[0-9a-f]{64}$/);
});

Deno.test("the cache is bounded in total size", () => {
  const { api, teletype } = connect();
  const megabytes = new Map([["text", "x".repeat(5e6)]]);
  for (let index = 0; index < 100; index++) api.remember(`big:${index}`, megabytes, MINUTE);
  assert.ok(teletype.usage().cacheEntries < 15);
  assert.deepEqual([api.peek("big:0"), api.peek("big:99")], [undefined, megabytes]);
});
