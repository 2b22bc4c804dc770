import assert from "node:assert/strict";
import { systemClock } from "../../lib/clock.ts";
import { until } from "../support/until.ts";
import { startCluster } from "./cluster.ts";

const WORKERS = 4;
const JOBS_PER_STAGE = 20;
const LIMIT_MS = 90_000;
const OUTAGE = /^store_unavailable$|Redis.* is unavailable|lost its lock/;
// A sender that died between recording its intent and sending leaves a doubt, which no retry may override.
const DOUBT = /outcome is still unknown/;

Deno.test("a replica dies and Redis restarts in mid-send, under load: no wrong answer and no duplicate", async () => {
  await using cluster = await startCluster();
  const { a, b, redis, fake } = cluster;
  const headers = { authorization: `Bearer ${(await a.connect(await a.register())).access_token}` };
  const replicas = [a, b];
  const jobs = [];
  const tally = { calls: 0, refused: 0, unanswered: 0 };
  let [running, failed, done, allowed] = [true, false, 0, 0];

  /** An answer, a clear refusal, or nothing over a dead connection. */
  async function attempt(call) {
    tally.calls++;
    const answer = await call().catch((error) => assert.ok(error instanceof TypeError, error));
    if (!answer) tally.unanswered++;
    else if (!answer.data) {
      assert.ok(OUTAGE.test(answer.error) || DOUBT.test(answer.error), answer.error);
      tally.refused++;
    }
    return answer ?? {};
  }

  /** As an impatient client behind a proxy would: everything goes to both replicas, again and again. */
  async function insist(call) {
    while (!failed) {
      const answers = await Promise.all(replicas.map((replica) => attempt(() => call(replica))));
      const results = answers.flatMap(({ data }) => data ?? []);
      if (results.length > 0 || answers.some(({ error }) => DOUBT.test(error))) return results;
      await systemClock.sleep(50);
    }
    return [];
  }

  async function work() {
    while (running) {
      if (jobs.length >= allowed) {
        await systemClock.sleep(5);
        continue;
      }
      const job = { text: `Answer ${jobs.length}`, dialog: cluster.newDialog(`Question ${jobs.length}`) };
      jobs.push(job);
      job.answers = await insist((replica) => replica.reply(job.dialog, job.text, headers));
      const read = (replica) => replica.call("read_conversation_thread", { dialog_id: job.dialog.id }, headers);
      for (const { messages } of await insist(read)) {
        assert.deepEqual(messages.map(({ text }) => text), job.dialog.messages.map(({ text }) => text));
      }
      done++;
    }
  }

  /** Strikes once Teletype has taken a message and before its sender has heard so. */
  function duringSendTo(dialog, strike) {
    const struck = Promise.withResolvers();
    const isIt = ({ endpoint }) => endpoint === "/message/send" && dialog.messages.length > 1;
    const remove = fake.after(isIt, () => (remove(), strike().then(struck.resolve)));
    return struck.promise;
  }

  /** Hands out more jobs, and resolves while half of them are still to do. */
  function underLoad(isReached) {
    const goal = done + JOBS_PER_STAGE;
    allowed = jobs.length + 2 * JOBS_PER_STAGE;
    return until(() => failed || (isReached?.() ?? done >= goal), LIMIT_MS);
  }

  const [orphan, stranded] = [cluster.newDialog(), cluster.newDialog()];
  async function repeat(dialog, text) {
    const answers = await insist((replica) => replica.reply(dialog, text, headers));
    assert.notEqual(answers.length, 0);
    jobs.push({ dialog, text, answers });
  }

  async function disturb() {
    await underLoad();
    await Promise.all([duringSendTo(orphan, () => a.stop()), assert.rejects(a.reply(orphan, "Orphan", headers))]);
    await Promise.all([repeat(orphan, "Orphan"), underLoad()]);
    replicas[0] = await cluster.startReplica();
    await underLoad();
    const [, { data }] = await Promise.all([
      duringSendTo(stranded, redis.stop),
      b.reply(stranded, "Stranded", headers),
    ]);
    assert.ok(data?.accepted, "A message that went out was reported as unsent");
    const refusals = tally.refused + 20;
    await underLoad(() => tally.refused >= refusals);
    await redis.start();
    await Promise.all([repeat(stranded, "Stranded"), underLoad()]);
  }

  const parts = [disturb().finally(() => running = false), ...Array.from({ length: WORKERS }, work)];
  await Promise.all(parts).catch(async (error) => {
    [running, failed] = [false, true];
    await Promise.allSettled(parts);
    throw error;
  });

  const sent = Map.groupBy(cluster.sent(), ({ dialogId }) => dialogId);
  for (const { dialog, text, answers } of jobs) {
    const messages = sent.get(dialog.id) ?? [];
    assert.deepEqual(messages.map(({ text }) => text), answers.length > 0 ? [text] : []);
    for (const { message_ids } of answers) assert.deepEqual(message_ids, [messages[0].id]);
  }
  assert.ok(tally.unanswered > 0 && jobs.length - sent.size <= 2 * WORKERS);
  console.log({ replies: jobs.length, delivered: sent.size, ...tally });
});
