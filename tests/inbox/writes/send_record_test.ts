import assert from "node:assert/strict";
import { MINUTE } from "../../../lib/clock.ts";
import { locked, SendRecord } from "../../../lib/inbox/writes/send_record.ts";
import { originOf, rememberSent, sentThroughServer } from "../../../lib/inbox/writes/sent_ids.ts";
import { LockBusyError } from "../../../lib/store/mod.ts";
import { senderTest } from "./sender.ts";

const attempt = (id, more) => (
  { id, startedAt: 0, blocksUntil: 1e12, byUsername: false, accepted: false, messageIds: [], ...more }
);
const idsIn = async (record) => (await record.attempts()).map(({ id }) => id);
const withApi = (context, more) => ({ ...context, api: { ...context.api, ...more } });
const otherProject = (context) => withApi(context, { project: () => Promise.resolve({ id: "other" }) });
const hurried = (context) => withApi(context, { timeLeft: () => 10_500 });
const noRival = () => false;

senderTest("projects share no attempts, stirred dialogs or sent ids", async ({ context }) => {
  const other = otherProject(context);
  const [ours, theirs] = [await SendRecord.open(context, "key"), await SendRecord.open(other, "key")];
  await ours.claim(attempt("x", { dialogId: "a" }), noRival);
  assert.deepEqual([await idsIn(ours), await idsIn(theirs)], [["x"], []]);
  assert.deepEqual(await Promise.all([ours.wasStirred("a"), ours.wasStirred("b"), theirs.wasStirred("a")]), [
    true,
    false,
    false,
  ]);
  const origin = { v: 1, dialogId: "a", contentKey: "key" };
  await rememberSent(context, ["m"], origin);
  assert.deepEqual([await originOf(context, "m"), await originOf(other, "m")], [origin, undefined]);
  assert.deepEqual([await sentThroughServer(context), await sentThroughServer(other)], [new Set(["m"]), new Set()]);
});

senderTest("a lock holds up only its own name and project, until 10 seconds of the call are left", async (sender) => {
  const { context, clock } = sender;
  const take = (as, name) => locked(hurried(as), name, () => Promise.resolve("taken"));
  await locked(context, "a", async () => {
    assert.deepEqual([await take(context, "b"), await take(otherProject(context), "a")], ["taken", "taken"]);
    await assert.rejects(take(context, "a"), LockBusyError);
    assert.equal(clock.pauses.at(-1), 500);
  });
  assert.equal(await take(context, "a"), "taken");
});

senderTest("a claim is lost to any one rival, and an attempt is replaced or dropped by itself", async ({ context }) => {
  const record = await SendRecord.open(context, "key");
  for (const id of "xy") assert.equal(await record.claim(attempt(id), noRival), true);
  assert.equal(await record.claim(attempt("z"), ({ id }) => id === "x"), false);
  await record.put(attempt("x", { accepted: true }));
  assert.deepEqual(await record.attempts(), [attempt("x", { accepted: true }), attempt("y")]);
  await record.drop(({ id }) => id === "x");
  assert.deepEqual(await idsIn(record), ["y"]);
});

senderTest("a claim without a dialog stores nothing but itself", async ({ context, store }) => {
  await (await SendRecord.open(context, "key")).claim(attempt("x"), noRival);
  assert.deepEqual([...(await store.list("")).keys()], ["sends:project:key"]);
});

senderTest("an attempt counts until its block ends, and is erased after four minutes", async (sender) => {
  const { context, clock, store } = sender;
  const record = await SendRecord.open(context, "key");
  await record.claim(attempt("x", { dialogId: "a", blocksUntil: clock.now() + 2 * MINUTE }), noRival);
  clock.advance(2 * MINUTE - 1);
  assert.deepEqual(await idsIn(record), ["x"]);
  clock.advance(1);
  assert.deepEqual(await idsIn(record), []);
  clock.advance(2 * MINUTE + 1);
  assert.equal((await store.list("")).size, 0);
});

senderTest("a sent id is remembered for 90 days", async ({ context, clock }) => {
  await rememberSent(context, ["m"], { v: 1 });
  clock.advance(90 * 24 * 60 * MINUTE - 1);
  assert.ok(await originOf(context, "m"));
  clock.advance(2);
  assert.equal(await originOf(context, "m"), undefined);
});

senderTest("a record of another version is refused, not taken for an empty one", async ({ context, store }) => {
  await store.set("sends:project:key", JSON.stringify({ v: 2, attempts: [] }));
  await assert.rejects((await SendRecord.open(context, "key")).attempts(), /another version/);
});

senderTest("the others in a dialog are the attempts to send it other content", async ({ context }) => {
  const [ours, theirs] = [await SendRecord.open(context, "ours"), await SendRecord.open(context, "theirs")];
  assert.deepEqual(await ours.othersIn("a"), []);
  const here = attempt("x", { dialogId: "a" });
  await theirs.put(here);
  await theirs.put(attempt("y", { dialogId: "b" }));
  assert.deepEqual([await ours.othersIn("a"), await theirs.othersIn("a")], [[here], []]);
  await context.store.delete("sends:project:theirs");
  assert.deepEqual(await ours.othersIn("a"), []);
});

senderTest(
  "the others include each recent content, and a username of that channel until it is placed",
  async (sender) => {
    const { context, clock, store } = sender;
    const open = (key, channelId = "channel") => SendRecord.open(context, key, channelId);
    const others = async (channelId) => (await (await open("ours", channelId)).othersIn("a")).map(({ id }) => id);
    for (const id of "xy") await (await open(id)).put(attempt(id, { dialogId: "a" }));
    await (await open("u")).put(attempt("u", { byUsername: true }));
    assert.deepEqual([await others(), await others("another")], [["x", "y", "u"], ["x", "y"]]);
    await (await open("u")).put(attempt("u", { byUsername: true, dialogId: "b" }));
    assert.deepEqual(await others(), ["x", "y"]);
    for (const id of "yz") {
      clock.advance(2 * MINUTE);
      await (await open(id)).put(attempt(id, { dialogId: "a" }));
    }
    assert.deepEqual(Object.keys(JSON.parse(await store.get("stirred:project:a"))), ["y", "z"]);
  },
);
