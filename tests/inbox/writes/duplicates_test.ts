import assert from "node:assert/strict";
import {
  deliveryFailed,
  findRepeat,
  REPEAT_WINDOW_MS,
  samePerson,
  sameText,
  settle,
  stillBlocks,
  writtenAfter,
} from "../../../lib/inbox/writes/duplicates.ts";

const ours = (id, more) => ({ id, author: "operator", text: "Hi", status: "delivered", createdAt: 100_000, ...more });
const theirs = (id, more) => ours(id, { author: "client", ...more });
const attempt = (more) => ({ startedAt: 100_000, lastSeenId: "seen", accepted: true, messageIds: ["sent"], ...more });
const unknown = attempt({ accepted: false, messageIds: [] });
const seen = theirs("seen");

Deno.test("texts are the same despite spacing, line ends and invisible characters, but not despite case", () => {
  assert.ok(sameText(" Hi  there\r\n\r\nAnna\u200b и\u0306", "Hi there\nAnna й"));
  for (const other of ["hi there", "Hithere"]) assert.ok(!sameText("Hi there", other));
  assert.equal(REPEAT_WINDOW_MS, 120_000);
});

Deno.test("two addressees are one person by dialog, else by address, and a username may be anybody", () => {
  const to = (dialogId, addressHash, byUsername = false) => ({ dialogId, addressHash, byUsername });
  for (
    const [a, b, expected] of [
      [to("d", "x"), to("d", "y"), "yes"],
      [to("d", "x"), to("e", "x"), "no"],
      [to("d", "x"), to(undefined, "x"), "yes"],
      [to("d", "x"), to(undefined, "y"), "no"],
      [to("d"), to(), "no"],
      [to("d", "x"), to(undefined, "u", true), "maybe"],
      [to(undefined, "x"), to(undefined, "u", true), "maybe"],
      [to(undefined, "x"), to("d", "u", true), "no"],
      [to("d", "v", true), to(undefined, "u", true), "no"],
    ]
  ) assert.deepEqual([samePerson(a, b), samePerson(b, a)], [expected, expected], JSON.stringify([a, b]));
});

Deno.test("an unknown attempt is settled only by an outgoing message that came after it", () => {
  const all = (since) => since;
  const thread = [theirs("c"), ours("new"), seen, ours("old")];
  assert.deepEqual(settle(unknown, thread, all), { ...unknown, accepted: true, messageIds: ["new"] });
  assert.equal(settle(unknown, thread.slice(2), all), unknown);
  assert.deepEqual(settle(attempt(), thread, all), attempt());
  const byTime = [
    ours("in", { createdAt: 90_000 }),
    ours("out", { createdAt: 89_999 }),
    ours("x", { createdAt: undefined }),
  ];
  assert.deepEqual(settle(unknown, byTime, all).messageIds, ["in"]);
});

Deno.test("by time alone, the question that a send answers and all before it are not newer than the send", () => {
  const before = [theirs("asked", { createdAt: 99_999 }), ours("old", { createdAt: 99_000 })];
  assert.equal(settle(unknown, before, (since) => since), unknown);
  const blocksAt = (createdAt) => stillBlocks(unknown, [theirs("new", { createdAt }), ...before]);
  assert.deepEqual([stillBlocks(unknown, before), blocksAt(109_999), blocksAt(110_000)], [true, true, false]);
  const failedAt = (createdAt) => settle(unknown, [ours("try", { status: "failed", createdAt })], (since) => since);
  assert.deepEqual([failedAt(98_999).accepted, failedAt(99_000).accepted], [false, true]);
});

Deno.test("an attempt blocks until its delivery fails or the customer writes after it", () => {
  const failed = { status: "failed" };
  for (
    const [which, thread, expected] of [
      [attempt(), [], true],
      [attempt(), [ours("sent"), seen], true],
      [attempt(), [ours("sent"), theirs("crossed"), seen], true],
      [attempt(), [ours("other", failed), ours("sent"), seen], true],
      [attempt(), [ours("other"), theirs("new"), ours("sent"), seen], false],
      [attempt(), [ours("sent", failed), seen], false],
      [attempt({ queued: true }), [seen, ours("sent", failed)], true],
      [attempt({ lastSeenId: undefined }), [theirs("new"), ours("sent")], false],
      [attempt({ lastSeenId: undefined }), [theirs("new")], true],
      [unknown, [seen], true],
      [unknown, [theirs("new"), seen], false],
    ]
  ) assert.equal(stillBlocks(which, thread), expected, JSON.stringify(thread));
  assert.ok(deliveryFailed(attempt(), [ours("sent", failed)]));
});

Deno.test("a repeat is the same text, not failed, recent, and after the customer's last message", () => {
  const find = (thread, notBefore) => findRepeat(thread, "Hi ", notBefore)?.id;
  assert.equal(find([ours("a", { text: "Bye" }), ours("b"), seen], 100_000), "b");
  assert.equal(find([ours("a", { createdAt: 0 })]), "a");
  assert.equal(find([ours("a", { createdAt: undefined })], 100_001), "a");
  for (const thread of [[seen, ours("a")], [ours("a", { status: "failed" })]]) assert.equal(find(thread), undefined);
  assert.equal(find([ours("a")], 100_001), undefined);
});

Deno.test("what was written after a message leaves out failed deliveries", () => {
  const thread = [ours("b", { status: "failed" }), theirs("a"), seen, ours("old")];
  assert.deepEqual(["seen", "b", "gone"].map((id) => writtenAfter(thread, id)), [[theirs("a")], [], undefined]);
});
