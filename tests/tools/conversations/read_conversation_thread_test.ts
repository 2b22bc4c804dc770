import assert from "node:assert/strict";
import { encode } from "gpt-tokenizer";
import { addDialog, channelOfType, customerWrites, deleteMessage, LANDMARKS } from "../../../evals/projects/mod.ts";
import { openFormDesk, YES } from "../../mcp/approval/form.ts";
import { openDesk } from "../../support/harness.ts";
import { follow, latestDialog, openEmptyDesk, testBothWires } from "../../support/reads.ts";

const TOOL = "read_conversation_thread";
const idsOf = ({ data }) => data.messages.map((row) => row.message_id);

testBothWires("a thread is read oldest first, names who replied, and changes nothing", async (desk) => {
  const dialog = latestDialog(desk.project, LANDMARKS.anna);
  const result = await desk.ok(TOOL, { client: "anna.smith@example.com" });
  const { data, text } = result;
  assert.deepEqual(idsOf(result), dialog.messages.map(({ id }) => id));
  assert.deepEqual([data.dialog_id, data.has_more, data.marked_seen], [dialog.id, false, false]);
  assert.ok(data.messages[0].link_to_message.endsWith(`appealId=${dialog.sessions[0].id}&position=1`));
  assert.match(text, /2026-01-30 \(\+03:00\)\n12:00 client: "Has order.*\n12:04 operator Daniel R\.: "Yes/);
  assert.ok(text.includes(dialog.id) && text.includes(dialog.messages[2].id) && !text.includes(dialog.messages[0].id));
  const detailed = await desk.ok(TOOL, { dialog_id: dialog.id, response_format: "detailed" });
  for (const { id } of dialog.messages) assert.ok(detailed.text.includes(id));
  assert.deepEqual(desk.fake.writes(), []);
});

testBothWires(
  "pages and cursors go back to the first message, whatever is written or deleted meanwhile",
  async (desk) => {
    const dialog = latestDialog(desk.project, LANDMARKS.longThread);
    const all = dialog.messages.map(({ id }) => id);
    const args = { dialog_id: dialog.id, messages_limit: 25 };
    assert.deepEqual(idsOf(await desk.ok(TOOL, { ...args, page: 2 })), all.slice(10, 35));
    assert.deepEqual(idsOf(await desk.ok(TOOL, { ...args, page: 9 })), []);
    const results = await follow(desk, TOOL, args, (result, round) => {
      if (round === 1) customerWrites(desk.project, dialog, "One more thing");
      else deleteMessage(desk.project, dialog.messages.find(({ id }) => id === idsOf(result)[0]));
    });
    assert.deepEqual(results.reverse().flatMap(idsOf), all);
    assert.match(results[0].text, /no older messages/);
  },
  { fakeOptions: { maxPageSize: 20 } },
);

testBothWires("a failed delivery, a file and a group member stand out in the text", async (desk) => {
  const read = async (client, more) => await desk.ok(TOOL, { client, ...more });
  assert.match((await read(LANDMARKS.failedDelivery)).text, /5831\." \[NOT DELIVERED\] \[message_id/);
  assert.match((await read(LANDMARKS.attachments)).text, /\[image "screenshot.png"\] \[message_id/);
  const { data, text } = await read(LANDMARKS.groupChat, { include_group_clients: true });
  assert.match(text, /Members \(3\/3\)[^]*client "Joanna Smith": "And the minimum order\?"/);
  assert.equal(data.messages[2].replied_to, data.messages[1].message_id);
});

testBothWires("appeals come with their ratings, and a failed extra is named instead of empty", async (desk) => {
  const { id: dialog_id, sessions: [past] } = latestDialog(desk.project, LANDMARKS.anna);
  const args = { dialog_id, include_sessions: true, session_id: past.id };
  const { data, text } = await desk.ok(TOOL, args);
  assert.deepEqual(data.sessions.map(({ status, rate }) => [status, rate]), [["open", undefined], ["closed", 5]]);
  assert.equal(data.session_details.id, past.id);
  assert.match(text, /Delivery \| rated 5/);
  desk.fake.inject({ on: ({ endpoint }) => endpoint.includes("session"), kind: "error", times: Infinity });
  const failed = await desk.ok(TOOL, args);
  assert.deepEqual([failed.data.sessions, failed.data.session_details], [undefined, null]);
  assert.match(failed.text, /session_details: could not be read[^]*sessions: could not be read/);
});

testBothWires("an unknown dialog or message is an error, never an empty thread", async (desk) => {
  const dialog = latestDialog(desk.project, LANDMARKS.anna);
  assert.match(await desk.fails(TOOL, { dialog_id: dialog.sessions[0].id }), /No dialog has the id[^]*appealId/);
  assert.match(await desk.fails(TOOL, { dialog_id: "nope", message_id: "x" }), /No dialog has the id/);
  assert.match(await desk.fails(TOOL, { dialog_id: dialog.id, message_id: "x" }), /no message "x"/);
  assert.match(await desk.fails(TOOL, {}), /dialog_id or client/);
  desk.fake.inject({ on: "/messages", kind: "error", times: Infinity });
  assert.match(await desk.fails(TOOL, { dialog_id: dialog.id }), /internal error/);
});

testBothWires("mark_seen needs confirm, and says when it failed", async (desk) => {
  const dialog = latestDialog(desk.project, LANDMARKS.anna);
  const args = { dialog_id: dialog.id, mark_seen: true };
  assert.match(await desk.fails(TOOL, args), /needs confirm/);
  assert.deepEqual(desk.fake.requests, []);
  desk.fake.inject({ on: "/dialog/seen", kind: "error", status: 403 });
  const failed = await desk.ok(TOOL, { ...args, confirm: true });
  assert.deepEqual([failed.data.marked_seen, dialog.unread > 0], [false, true]);
  assert.match(failed.text, /did not go through/);
  const { data } = await desk.ok(TOOL, { ...args, confirm: true });
  assert.deepEqual([data.marked_seen, dialog.unread], [true, 0]);
});

for (const env of [{ TELETYPE_MCP_READ_ONLY: "1" }, { TELETYPE_MCP_APPROVAL: "client" }]) {
  Deno.test(`mark_seen reads but does not mark under ${Object.keys(env)} without a person's yes`, async () => {
    await using desk = await openDesk({ env });
    const { data } = await desk.ok(TOOL, { client: LANDMARKS.anna, mark_seen: true, confirm: true });
    assert.deepEqual([data.marked_seen, data.messages_count, data.notices.length], [false, 3, 2]);
    assert.deepEqual(desk.fake.writes(), []);
  });
}

for (const sentence of ["The parcel is late again 📦.", "Посылка снова задерживается 📦."]) {
  Deno.test(`a 200 KB mail is cut and marked, and all of it can be read: ${sentence}`, async () => {
    await using desk = await openEmptyDesk();
    const dialog = addDialog(desk.project, { channel: channelOfType(desk.project, "email") });
    const paragraphs = Array.from({ length: 4000 }, (_, index) => `${index} ${sentence}`);
    const html = `<img src="data:image/png;base64,${"A".repeat(50_000)}"><p>${paragraphs.join("</p><p>")}</p>`;
    const { id: message_id } = customerWrites(desk.project, dialog, html);
    const first = await desk.ok(TOOL, { dialog_id: dialog.id });
    assert.match(first.text, new RegExp(`…" \\[cut, \\d+ characters in all\\] \\[message_id ${message_id}`));
    const pieces = await follow(desk, TOOL, { dialog_id: dialog.id, message_id });
    const texts = pieces.map(({ data }) => data.messages[0].text);
    assert.equal(texts.join(""), paragraphs.join("\n\n"));
    assert.ok(texts.every((text) => text.isWellFormed()));
    assert.ok(encode(JSON.stringify(pieces[0].data)).length <= 20_000);
  });
}

Deno.test("a page over the token cap keeps its newest messages, and the cursor gives the others", async () => {
  await using desk = await openEmptyDesk();
  const dialog = addDialog(desk.project);
  for (let index = 0; index < 210; index++) customerWrites(desk.project, dialog, `Message ${index}`);
  const results = await follow(desk, TOOL, { dialog_id: dialog.id, messages_limit: 200 });
  assert.ok(results[0].data.messages_count < 200);
  assert.deepEqual(results.reverse().flatMap(idsOf), dialog.messages.map(({ id }) => id));
});

Deno.test("what the customer writes while an approval is awaited is not marked as seen", async () => {
  await using desk = await openFormDesk();
  const dialog = latestDialog(desk.project, LANDMARKS.anna);
  desk.user.answer = () => {
    desk.clock.advance(60_000);
    customerWrites(desk.project, dialog, "Cancel it all");
    return YES;
  };
  const { data, text } = await desk.ok(TOOL, { dialog_id: dialog.id, mark_seen: true, confirm: true });
  assert.deepEqual([data.marked_seen, desk.fake.writes()], [false, []]);
  assert.match(text, /has just written: "Cancel it all"/);
});

Deno.test("a part of a name is enough to read a thread, but not to mark it as seen", async () => {
  await using desk = await openDesk();
  await desk.ok(TOOL, { client: "Лунина" });
  assert.match(await desk.fails(TOOL, { client: "Лунина", mark_seen: true, confirm: true }), /whole name/);
  assert.deepEqual(desk.fake.writes(), []);
});
