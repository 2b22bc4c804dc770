import assert from "node:assert/strict";
import { addDialog, customerWrites } from "../../evals/projects/mod.ts";
import { DAY } from "../../lib/clock.ts";
import { json, refusal } from "../http/oauth/flow.ts";
import { until } from "../support/until.ts";
import { startCluster } from "./cluster.ts";

const OTHER_KEY = { OAUTH_ENCRYPTION_KEY: "1".repeat(64) };

Deno.test("OAuth goes back and forth between two replicas, and Redis holds no readable token", async () => {
  await using cluster = await startCluster();
  const { a, b, redis, project } = cluster;
  const client = await a.register();
  const page = await b.open(client);
  const code = (await a.callback(page, { allow_write: "yes" })).searchParams.get("code");
  assert.deepEqual(await refusal(b.answer(page)), [400, "consent_expired_or_invalid"]);
  const first = await json(b.exchange(client, code));
  assert.equal(await a.accessOf(first.access_token), "write");
  const second = await json(a.refresh(client, first.refresh_token));
  assert.equal(await b.accessOf(second.access_token), "write");
  await json(a.revoke(client, second.refresh_token));
  assert.equal(await b.accessOf(second.access_token), "invalid_oauth_token");

  // The append-only file holds every value that was ever written.
  const folder = `${redis.dir}/appendonlydir`;
  const written = [...Deno.readDirSync(folder)].map(({ name }) => Deno.readTextFileSync(`${folder}/${name}`)).join();
  assert.ok(written.includes("encryptedToken"));
  for (const secret of [project.token, code, ...[first, second].flatMap((t) => [t.access_token, t.refresh_token])]) {
    assert.ok(!(written + a.log() + b.log()).includes(secret));
  }
  await assert.rejects(cluster.startReplica(OTHER_KEY), /Exit code 1: OAUTH_ENCRYPTION_KEY is not the key/);
});

Deno.test("what is posted to both replicas at once takes effect once", async (t) => {
  await using cluster = await startCluster();
  const { a, b } = cluster;
  const client = await a.register();
  const statuses = async (act) => (await Promise.all([a, b].map(act))).map(({ status }) => status).sort();

  await t.step("a consent and a code", async () => {
    for (let round = 0; round < 10; round++) {
      const [page, code] = [await a.open(client), await a.code(client)];
      assert.deepEqual(await statuses((replica) => replica.answer(page)), [303, 400]);
      assert.deepEqual(await statuses((replica) => replica.exchange(client, code)), [200, 400]);
    }
  });

  await t.step("a refresh token", async () => {
    const { refresh_token } = await a.connect(client);
    const [first, second] = await Promise.all([a, b].map((replica) => json(replica.refresh(client, refresh_token))));
    assert.deepEqual([second, await b.accessOf(first.access_token)], [first, "write"]);
    assert.deepEqual(await refusal(b.refresh(client, refresh_token)), [400, "invalid_grant"]);
    assert.equal(await a.accessOf(first.access_token), "invalid_oauth_token");
  });

  await t.step("a reply to a customer", async () => {
    const headers = { authorization: `Bearer ${(await a.connect(client)).access_token}` };
    // Long enough for both replicas to have read the thread before either has sent.
    cluster.fake.latencyMs = 20;
    for (let round = 0; round < 20; round++) {
      const dialog = cluster.newDialog();
      const answers = await Promise.all([a, b].map((replica) => replica.reply(dialog, "On its way", headers)));
      const ids = cluster.sent().filter(({ dialogId }) => dialogId === dialog.id).map(({ id }) => id);
      assert.equal(ids.length, 1);
      for (const { data, error } of answers) assert.deepEqual(data?.message_ids, ids, error);
    }
  });
});

Deno.test("while Redis is down readiness fails, plain reads go on, the rest refuses, and all recovers", async () => {
  await using cluster = await startCluster();
  const { a, b, redis } = cluster;
  const dialog = cluster.newDialog("Where is my order?");
  const client = await a.register();
  const tokens = await a.connect(client);
  await redis.stop();
  const [late, foreign] = [await cluster.startReplica(), await cluster.startReplica(OTHER_KEY)];

  for (const replica of [a, b, late]) {
    await replica.untilReadiness(503);
    assert.equal(await replica.status("/healthz"), 200);
    const { data } = await replica.call("read_conversation_thread", { dialog_id: dialog.id });
    assert.equal(data.messages[0].text, "Where is my order?");
    assert.equal((await replica.call("find_conversations", {})).data.dialogs[0].dialog_id, dialog.id);
    assert.match((await replica.reply(dialog, "Tomorrow")).error, /Redis.* is unavailable/);
    assert.equal(await replica.accessOf(tokens.access_token), "store_unavailable");
    assert.deepEqual(await refusal(replica.refresh(client, tokens.refresh_token)), [503, "temporarily_unavailable"]);
  }
  assert.deepEqual(cluster.fake.writes(), []);

  await redis.start();
  for (const replica of [a, b, late]) {
    await replica.untilReadiness(200);
    assert.equal(await replica.accessOf(tokens.access_token), "write");
  }
  await json(late.refresh(client, tokens.refresh_token));
  assert.ok((await b.reply(dialog, "Tomorrow")).data.accepted);
  assert.equal(cluster.sent().length, 1);

  await until(async () => {
    assert.deepEqual(await refusal(foreign.tryRegister()), [503, "temporarily_unavailable"]);
    return foreign.log().includes("OAUTH_ENCRYPTION_KEY is not the key");
  });
  assert.equal(await foreign.status("/health/mcp/ready"), 503);
});

Deno.test("a run started on one replica is read and verified on the other, even after the first has died", async () => {
  await using cluster = await startCluster();
  const { a, b, redis, fake, project } = cluster;
  const dialog = addDialog(project);
  customerWrites(project, dialog, "Anyone there?", { at: Date.now() - 3 * DAY });
  const held = Promise.withResolvers();
  fake.before("/dialogs", () => held.promise);
  const { runId } = (await a.call("run_playbook", { skillId: "clear-inbox", async: true })).data;
  const runOn = async (replica) => (await replica.call("get_run", { runId })).data;
  assert.equal((await runOn(b)).status, "running");
  held.resolve();
  await until(async () => (await runOn(b)).status !== "running");
  const run = await runOn(a);
  assert.deepEqual([run.status, run.result.loop.gate], ["completed", "fail"]);
  await a.stop();
  assert.deepEqual(await runOn(b), run);

  await redis.stop();
  assert.match((await b.call("get_run", { runId })).error, /Redis.* is unavailable/);
  assert.match((await b.call("run_playbook", { skillId: "clear-inbox" })).error, /Redis.* is unavailable/);
  await redis.start();
  await b.untilReadiness(200);
  await b.reply(dialog, "Yes, sorry for the wait");
  assert.equal((await b.call("verify_task", { baseline: runId })).data.loop.gate, "pass");
});
