import assert from "node:assert/strict";
import { seedProject } from "../../evals/projects/mod.ts";
import { MINUTE } from "../../lib/clock.ts";
import { Cache } from "../../lib/teletype/cache.ts";
import { TeletypeError } from "../../lib/teletype/mod.ts";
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

Deno.test("a value is weighed eight levels down, and may hold null or itself", () => {
  const { api } = connect();
  const ring = { nothing: null };
  ring.self = ring;
  api.remember("ring", ring, MINUTE);
  api.remember("deep", [[[[[[[[["x".repeat(2 ** 26)]]]]]]]]], MINUTE);
  assert.deepEqual([api.peek("ring") === ring, api.peek("deep") === undefined], [true, true]);
});

/** Each `begin()` asks for one key. If that starts a load, the test settles it through `loads`. */
function steeredCache() {
  const cache = new Cache({ now: () => 0 });
  const [loads, counts] = [[], []];
  const caller = { tokenHash: "", timeLeft: () => Infinity, observer: { count: (...args) => counts.push(args) } };
  function load() {
    loads.push(Promise.withResolvers());
    return loads.at(-1).promise;
  }
  const begin = (since = 0) => cache.load(caller, "dialog:17", load, { ttlMs: MINUTE, since });
  return { cache, caller, loads, counts, begin };
}

Deno.test("a caller who joins a load gets its value, and counts as a hit under the key's first word", async () => {
  const { loads, counts, begin } = steeredCache();
  const both = Promise.all([begin(), begin()]);
  loads[0].resolve("value");
  assert.deepEqual(await both, ["value", "value"]);
  assert.deepEqual(counts, [["cache_miss", "dialog"], ["cache_hit", "dialog"]]);
});

Deno.test("only a load that began after the given tick will do, whether it runs or has ended", async () => {
  const { cache, loads, begin } = steeredCache();
  const before = cache.tick();
  const [older, newer] = [begin(), begin(before + 1)];
  assert.equal(loads.length, 2);
  loads[0].resolve("older");
  await older;
  const joined = begin();
  assert.equal(loads.length, 2);
  loads[1].resolve("newer");
  assert.deepEqual(await Promise.all([newer, joined, begin(before + 1)]), ["newer", "newer", "newer"]);
  begin(before + 2);
  assert.equal(loads.length, 3);
});

Deno.test("when the caller who leads a load runs out of time, one who waits takes over", async () => {
  const { loads, begin } = steeredCache();
  const [leader, follower] = [begin(), begin()];
  loads[0].reject(new TeletypeError("out_of_time"));
  await assert.rejects(leader, { code: "out_of_time" });
  await until(() => loads.length === 2);
  loads[1].resolve("value");
  assert.equal(await follower, "value");
});

Deno.test("a value is gone the moment that its time is up", () => {
  let now = 0;
  const cache = new Cache({ now: () => now });
  cache.remember("", "key", "value", MINUTE);
  now = MINUTE - 1;
  assert.equal(cache.peek("", "key"), "value");
  now = MINUTE;
  assert.deepEqual([cache.peek("", "key"), cache.size], [undefined, 0]);
});

Deno.test("long keys count towards the cache's size", () => {
  const { cache } = steeredCache();
  for (const letter of "abc") cache.remember("", letter.repeat(2 ** 24 * 1.5), 1, MINUTE);
  assert.equal(cache.size, 2);
});

Deno.test("a derived value is made again only when its source is replaced or gone", async () => {
  const { cache, caller, counts } = steeredCache();
  let made = 0;
  const derive = () =>
    cache.derive(caller, "page:1", async (sources) => {
      await cache.load(caller, "list", () => Promise.resolve([]), { ttlMs: MINUTE, since: 0, sources });
      return ++made;
    });
  // A source that had to be loaded first is not known to be the one that was used.
  assert.deepEqual([await derive(), cache.size], [1, 1]);
  assert.deepEqual([await derive(), await derive(), counts.at(-1)], [2, 2, ["cache_hit", "page"]]);
  cache.remember("", "list", ["new"], MINUTE);
  assert.deepEqual([await derive(), await derive()], [3, 3]);
  cache.forget("", "list");
  assert.equal(await derive(), 4);
});

Deno.test("a value derived from nothing, or from what could not be cached, is not kept", async () => {
  const { cache, caller } = steeredCache();
  const unkept = (sources) =>
    cache.load(caller, "list", () => Promise.resolve(1), { ttlMs: MINUTE, since: 0, sources, keep: () => false });
  for (const make of [() => Promise.resolve(1), unkept]) {
    assert.deepEqual([await cache.derive(caller, "page", make), cache.size], [1, 0]);
  }
});
