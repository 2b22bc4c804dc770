import assert from "node:assert/strict";
import { readConfig } from "../../../lib/config/mod.ts";
import { checkNothingAfter } from "../../../lib/inbox/writes/outdated.ts";
import { senderTest } from "./sender.ts";

const config = readConfig({ TELETYPE_MCP_AUTO_REPLY_TEXTS: "We will answer soon" });
const message = (author, text, minute) => ({ id: text, author, text, attachments: [], createdAt: minute * 60_000 });
const question = message("client", "question", 0);
const robot = message("operator", "We will answer soon", 1);
const check = (context, ...newer) => checkNothingAfter({ ...context, config }, [...newer, question], question.id, []);

senderTest("a reply still suits after nothing, an auto-reply or a failed delivery", async ({ context }) => {
  for (const newer of [[], [robot], [{ ...message("operator", "Lost", 2), status: "failed" }]]) {
    await assert.doesNotReject(check(context, ...newer));
  }
});

senderTest("a reply is refused with the newest that a person has written since", async ({ context }) => {
  const [more, answer] = [message("client", "And this?", 0.5), message("operator", "Done", 2)];
  await assert.rejects(check(context, robot, more), /the customer has written since after_message_id: "And this\?"/);
  await assert.rejects(check(context, answer, robot, more), /a colleague has written since after_message_id: "Done"/);
});

Deno.test("a customer's newer message refuses a reply without loading the rules for auto-replies", async () => {
  await assert.rejects(check({}, message("client", "And this?", 1)), /the customer has written/);
});

Deno.test("a message that the thread does not show cannot be replied to", async () => {
  await assert.rejects(checkNothingAfter({}, [question], "gone", []), /after_message_id "gone" is not among/);
});

senderTest("a reply waits for another that began since and that the thread does not show", async ({ context }) => {
  const thread = [robot, question, message("client", "hello", -1)];
  const check = (others, shown = thread) => checkNothingAfter({ ...context, config }, shown, question.id, others);
  const other = (lastSeenId, ...messageIds) => ({ lastSeenId, messageIds });
  await check([other("hello"), other(question.id, robot.id)]);
  for (const unseen of [other(question.id), other(robot.id, "hidden")]) {
    await assert.rejects(check([other("hello"), unseen]), /another reply may have gone out/);
  }
  await assert.rejects(check([other(question.id)], [message("client", "Well?", 2), ...thread]), /customer has written/);
});

Deno.test("a reply waits for a send to a username that began since, and is told that it may be another's", async () => {
  const check = (...others) => checkNothingAfter({}, [question], question.id, others);
  const lost = { byUsername: true, startedAt: 0, messageIds: [] };
  await check({ ...lost, startedAt: -1 });
  await assert.rejects(check(lost), /@username in this channel/);
  await assert.rejects(check(lost, { ...lost, dialogId: "a" }), /another reply may have gone out/);
  await assert.rejects(check({ ...lost, byUsername: false }), /another reply may have gone out/);
});
