import assert from "node:assert/strict";
import { MINUTE } from "../../../lib/clock.ts";
import { locked } from "../../../lib/inbox/writes/send_record.ts";
import { originOf, rememberSent } from "../../../lib/inbox/writes/sent_ids.ts";
import { LeaseLostError, LockBusyError } from "../../../lib/store/mod.ts";
import { TeletypeError } from "../../../lib/teletype/mod.ts";
import { CHANNEL, senderTest, UNCLEAR } from "./sender.ts";

const PHONE = { phone: "+79995554433" };
const BY_PHONE = { channel: CHANNEL, address: PHONE };
const BY_USERNAME = { channel: CHANNEL, address: { username: "vera" } };
const failing = (error, before) => ({
  post() {
    before?.();
    throw error;
  },
});

senderTest("a repeat gives the first result, and another dialog, channel or content is no repeat", async (sender) => {
  const { send, inDialog, posts, context } = sender;
  const first = await send(inDialog("a"));
  assert.deepEqual([first.duplicate, first.accepted, first.messageIds], [false, true, ["m1"]]);
  const { id, duplicate, messageIds } = await send(inDialog("a"));
  assert.deepEqual([id, duplicate, messageIds], [first.id, true, first.messageIds]);
  assert.equal((await originOf(context, "m1")).dialogId, "a");
  await send(inDialog("b"));
  await send(inDialog("a"), { content: "Bye" });
  await send(inDialog("a", { dialog: { id: "a", channel: { id: "other" } } }));
  assert.deepEqual(posts, ["a", "b", "a", "a"]);
});

senderTest("a dialog whose channel and thread are not known is guarded too", async ({ send, posts }) => {
  const threads = [];
  const options = { checkThread: (thread) => void threads.push(thread) };
  for (const duplicate of [false, true]) {
    assert.equal((await send({ dialog: { id: "a" } }, options)).duplicate, duplicate);
  }
  assert.deepEqual([posts, threads], [["a"], [[], []]]);
});

senderTest("an address has an empty thread, and is another recipient in another channel", async ({ send, posts }) => {
  const threads = [];
  await send(BY_PHONE, { checkThread: (thread, others) => void threads.push([...thread, ...others]) });
  await send({ ...BY_PHONE, channel: { ...CHANNEL, id: "other" } });
  assert.deepEqual([posts.length, threads], [2, [[], []]]);
});

senderTest("an approval is bound to the recipient, content, customer's last message and allow_duplicate", async (s) => {
  const identity = async (...args) => JSON.stringify((await s.plan(...args)).identity);
  const identities = [
    await identity(s.inDialog("a")),
    await identity(s.inDialog("b")),
    await identity(BY_PHONE),
    await identity(BY_USERNAME),
    await identity(s.inDialog("a"), { content: "Bye" }),
    await identity(s.inDialog("a"), { allowDuplicate: true }),
  ];
  s.write("a", { text: "One moment" });
  assert.equal(await identity(s.inDialog("a"), { allowDuplicate: false }), identities[0]);
  s.write("a", { author: "client" });
  assert.equal(new Set([...identities, await identity(s.inDialog("a"))]).size, 7);
});

senderTest("the plan's thread is reused for under half a second, unless the dialog was written to", async (sender) => {
  const { plan, inDialog, clock, reads } = sender;
  for (const [dialogId, wait, expected] of [["a", 499, []], ["b", 500, ["b"]], ["a", 0, ["a"]]]) {
    const { apply } = await plan(inDialog(dialogId), { content: wait });
    clock.advance(wait);
    await apply();
    assert.deepEqual(reads.splice(0), expected);
  }
});

senderTest("a plan takes the lock only if the same person may have just had the content", async (sender) => {
  const { send, plan, inDialog, context, api } = sender;
  await send(inDialog("a"));
  api.timeLeft = () => 10_000;
  await locked(context, "dialog:b", () => plan(inDialog("b")));
  await send(inDialog("b"));
  await locked(context, "dialog:b", () => assert.rejects(plan(inDialog("b")), LockBusyError));
});

senderTest("a send on its way holds up neither another dialog nor another address", async (sender) => {
  const { send, inDialog, api, posts } = sender;
  api.timeLeft = () => 10_000;
  const during = (other) => ({ post: () => send(other).then(() => ({})) });
  await send(inDialog("a"), during(inDialog("b")));
  await send(BY_PHONE, during({ channel: CHANNEL, address: { phone: "+79995554400" } }));
  assert.equal(posts.length, 4);
});

senderTest("a repeat is judged on the thread as it is now", async ({ send, inDialog, write, posts }) => {
  const stale = inDialog("a", { address: PHONE });
  await send(BY_PHONE);
  write("a", { author: "client" });
  assert.deepEqual([(await send(stale)).duplicate, posts.length], [false, 2]);
});

senderTest("a repeat by address is judged on the dialog that the first send reached", async (sender) => {
  const { send, write, reads, inDialog } = sender;
  await send(BY_PHONE);
  const repeat = await send(BY_PHONE);
  assert.deepEqual([repeat.duplicate, repeat.dialogId], [true, "a"]);
  reads.length = 0;
  assert.deepEqual([(await send(inDialog("a"))).duplicate, reads], [true, ["a"]]);
  write("a", { author: "client" });
  assert.equal((await send(BY_PHONE)).duplicate, false);
});

senderTest("a call that loses the claim to another name of the same person sends nothing", async (sender) => {
  const { plan, send, inDialog, write, posts } = sender;
  await send(inDialog("a", { address: PHONE }));
  write("a", { author: "client" });
  const rivals = [];
  const { apply } = await plan(inDialog("a", { address: PHONE }), { checkThread: () => rivals.pop()?.() });
  rivals.push(() => send(BY_PHONE));
  assert.deepEqual([(await apply()).duplicate, posts.length], [true, 2]);
});

senderTest("after a lost claim the thread is read again, and a stranger's claim costs nothing", async (sender) => {
  const { plan, send, inDialog, reads } = sender;
  for (const [rival, expected] of [[() => inDialog("b"), []], [() => BY_PHONE, ["a"]]]) {
    sender.clock.advance(5 * MINUTE);
    const rivals = [];
    const { apply } = await plan(inDialog("a", { address: PHONE }), { checkThread: () => rivals.pop()?.() });
    rivals.push(() => send(rival(), { post: () => ({}) }));
    await apply();
    assert.deepEqual(reads.splice(0), expected);
  }
});

senderTest("a text that a colleague sent within two minutes is a repeat", async ({ send, inDialog, write, clock }) => {
  const id = write("a");
  clock.advance(2 * MINUTE);
  const repeat = await send(inDialog("a"), { plainText: "Hi" });
  assert.deepEqual([repeat.duplicate, repeat.accepted, repeat.messageIds, repeat.dialogId], [true, true, [id], "a"]);
  clock.advance(1);
  assert.equal((await send(inDialog("a"), { plainText: "Hi" })).duplicate, false);
});

senderTest("a planned repeat stays one, even if its block ends before the approval", async (sender) => {
  const { send, plan, inDialog, clock, posts } = sender;
  await send(inDialog("a"));
  const { apply } = await plan(inDialog("a"));
  clock.advance(3 * MINUTE);
  assert.deepEqual([(await apply()).duplicate, posts.length], [true, 1]);
});

senderTest("a refused send voids its own intent and no other", async ({ send, inDialog }) => {
  await send(inDialog("b"));
  await assert.rejects(send(inDialog("a"), failing(new TeletypeError("invalid"))), /refused the request[^.]*\.$/);
  assert.deepEqual([(await send(inDialog("a"))).duplicate, (await send(inDialog("b"))).duplicate], [false, true]);
});

senderTest("a crash during a send leaves the block in place for two minutes", async ({ send, inDialog, clock }) => {
  await assert.rejects(send(inDialog("a"), failing(new TypeError("bug"))), TypeError);
  clock.advance(2 * MINUTE - 1);
  await assert.rejects(send(inDialog("a")), /still unknown/);
  clock.advance(1);
  assert.equal((await send(inDialog("a"))).duplicate, false);
});

senderTest("a call that has lost its lock sends nothing", async ({ plan, send, inDialog, store, posts }) => {
  const { apply } = await plan(inDialog("a"), { checkThread: () => store.delete("lock:project:dialog:a") });
  await assert.rejects(apply(), LeaseLostError);
  assert.deepEqual([posts.length, (await send(inDialog("a"))).duplicate], [0, false]);
});

senderTest("the block runs from the end of a slow send", async ({ send, inDialog, clock }) => {
  await send(inDialog("a"), { post: () => void clock.advance(MINUTE) });
  clock.advance(2 * MINUTE - 1);
  assert.equal((await send(inDialog("a"))).duplicate, true);
});

senderTest("the follow-up needs a dialog, and a repeat reports what it did", async ({ send, inDialog }) => {
  const followUp = (_api, dialogId) => ({ closed: dialogId === "a" });
  assert.equal((await send(BY_PHONE, { followUp, post: () => ({}) })).closed, undefined);
  assert.equal((await send(inDialog("a"), { followUp })).closed, true);
  assert.equal((await send(inDialog("a"))).closed, true);
});

senderTest("after an unclear answer the thread is read twice, a second apart if there is time", async (sender) => {
  const { send, inDialog, api, clock, reads, write } = sender;
  for (const [timeLeft, waited] of [[2001, 1000], [2000, 0]]) {
    clock.advance(5 * MINUTE);
    write("a");
    api.timeLeft = () => timeLeft;
    const began = clock.now();
    await assert.rejects(send(inDialog("a"), failing(UNCLEAR)), (error) => {
      assert.match(error.hint.en, /Do not send it again/);
      return /in time.*may still arrive/.test(error.prose.en);
    });
    assert.deepEqual([reads.splice(0), clock.now() - began], [["a", "a"], waited]);
  }
});

senderTest("an unclear send that the thread already shows is reported without a pause", async (sender) => {
  const { send, inDialog, write, clock } = sender;
  const began = clock.now();
  const { accepted } = await send(inDialog("a"), failing(UNCLEAR, () => write("a")));
  assert.deepEqual([accepted, clock.now()], [true, began]);
});

senderTest("a thread that cannot be read leaves the outcome unknown", async ({ send, inDialog, api }) => {
  api.listMessages = () => Promise.reject(new TeletypeError("network"));
  await assert.rejects(send(inDialog("a"), failing(UNCLEAR)), /could not be checked/);
});

senderTest("a send found as failed says what to check, and may be repeated", async ({ send, inDialog, write }) => {
  const sending = send(inDialog("a"), failing(UNCLEAR, () => write("a", { status: "failed" })));
  await assert.rejects(sending, ({ prose, hint }) => {
    assert.match(prose.en, /could not deliver it to .*\.$/);
    return hint.en.includes("get_project_status");
  });
  assert.equal((await send(inDialog("a"))).duplicate, false);
});

senderTest("an unclear send to an address is looked for in that person's own dialog", async (sender) => {
  const { send, dialogs, threads, write, clock } = sender;
  const row = (id, client, more) => ({ id, client, channelId: CHANNEL.id, ...more });
  const them = { id: "them", ...PHONE };
  const others = [row("b"), row("b2", { id: "x", phone: "+79990000000" }), row("b3", them, { isGroupChat: true })];
  for (const [recipient, client] of [[BY_PHONE, them], [{ ...BY_PHONE, client: { id: "them" } }, { id: "them" }]]) {
    clock.advance(5 * MINUTE);
    dialogs.splice(0, Infinity, ...others, row("a", client));
    const sent = await send(recipient, failing(UNCLEAR, () => write("a")));
    assert.deepEqual([sent.dialogId, sent.messageIds, sent.duplicate], ["a", [threads.a[0].id], false]);
  }
});

senderTest("an unclear send to a username is looked for nowhere", async ({ send, api }) => {
  api.listDialogs = () => assert.fail("No dialog shows a username.");
  await assert.rejects(send(BY_USERNAME, failing(UNCLEAR)), /could not be checked/);
  await assert.rejects(send(BY_USERNAME), /still unknown/);
});

senderTest("an unclear send by address that turns up later is reported with its dialog", async (sender) => {
  const { send, inDialog, write } = sender;
  await assert.rejects(send(BY_PHONE, failing(UNCLEAR)), /could not be checked/);
  const readJustBefore = inDialog("a", { address: PHONE });
  const id = write("a");
  const { duplicate, dialogId, messageIds } = await send(readJustBefore);
  assert.deepEqual([duplicate, dialogId, messageIds], [true, "a", [id]]);
});

senderTest("a username that may be someone who has just had the message is refused", async (sender) => {
  const { send, inDialog } = sender;
  await send(inDialog("a"));
  await assert.rejects(send(BY_USERNAME), /whose a @username is/);
  assert.equal((await send(BY_USERNAME, { allowDuplicate: true })).duplicate, false);
});

senderTest("an unclear send to a username is not pinned on a dialog that does not show it", async (sender) => {
  const { send, inDialog } = sender;
  await assert.rejects(send(BY_USERNAME, failing(UNCLEAR)), /could not be checked/);
  await assert.rejects(send(inDialog("a")), /whose a @username is/);
});

senderTest("an unclear send is not proved by a like message that is known to carry other content", async (sender) => {
  const { send, inDialog, write, context } = sender;
  await assert.rejects(send(inDialog("a"), failing(UNCLEAR)), /may still arrive/);
  await rememberSent(context, [write("a")], { v: 1, contentKey: "other" });
  await assert.rejects(send(inDialog("a")), /still unknown/);
  const id = write("a");
  assert.deepEqual((await send(inDialog("a"))).messageIds, [id]);
});

senderTest("a message whose id Teletype gave stays that send's own", async ({ send, inDialog, context }) => {
  const { messageIds } = await send(inDialog("a"));
  await rememberSent(context, messageIds, { v: 1, contentKey: "other" });
  assert.equal((await send(inDialog("a"))).duplicate, true);
});

senderTest("a question that crossed a lost send does not free it, and a later one does", async (sender) => {
  const { send, inDialog, write, posts } = sender;
  write("a", { author: "client" });
  const post = () => (write("a", { author: "client" }), Promise.reject(UNCLEAR));
  await assert.rejects(send(inDialog("a"), { post }), /outcome is unknown/);
  await assert.rejects(send(inDialog("a")), /still unknown/);
  write("a", { author: "client" });
  assert.deepEqual([(await send(inDialog("a"))).duplicate, posts.length], [false, 2]);
});
