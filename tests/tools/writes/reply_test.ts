import assert from "node:assert/strict";
import {
  addClient,
  addDialog,
  channelOfType,
  customerWrites,
  LANDMARKS,
  operatorWrites,
} from "../../../evals/projects/mod.ts";
import { deskTest, openWriteDesk, REPLY } from "./desk.ts";

deskTest("a reply reaches its dialog, marks it answered and names whom it reached", async (desk) => {
  const { anna } = desk;
  const text = "  Yes & no: 100% = a+b\nПривет";
  const args = { recipient_dialog_id: anna.id, text, reply_to_message_id: anna.messages[0].id };
  const { data: preview } = await desk.preview(REPLY, args);
  assert.deepEqual([preview.action, preview.accepted, preview.message.text], ["reply_to_existing_dialog", false, text]);
  assert.deepEqual(preview.side_effects, {
    creates_new_dialog: false,
    sends_message: true,
    marks_dialog_answered: true,
  });

  const { data, text: said } = await desk.ok(REPLY, { ...args, confirm: true });
  const [message, ...more] = desk.sent();
  assert.deepEqual([message.dialogId, message.text, message.repliedToId, more], [
    anna.id,
    text,
    anna.messages[0].id,
    [],
  ]);
  assert.deepEqual([data.message_ids, data.marked_answered, anna.unanswered], [[message.id], true, false]);
  assert.deepEqual([data.accepted, data.delivery_confirmed, data.duplicate], [true, false, false]);
  assert.deepEqual(data.target, preview.target);
  assert.match(said, /"Anna Smith".*"WhatsApp"/);
});

deskTest("a reply leaves the flag when asked to, and stays a success when marking fails", async (desk) => {
  assert.equal((await desk.reply(desk.anna, "One moment", { mark_dialog_answered: false })).marked_answered, false);
  desk.fake.inject({ on: "/dialog/answered", kind: "error" });
  const data = await desk.reply(desk.anna, "Done");
  assert.deepEqual([data.accepted, data.marked_answered, desk.anna.unanswered], [true, false, true]);
  assert.match(data.summary, /needs no repeat/);
});

deskTest("a known client is answered in their dialog, however they are spelt", async (desk) => {
  const dialog = desk.dialog("yo");
  for (const client of ["королев семен", "+7 912 000 11 22", "89120001122", dialog.clientId]) {
    const data = await desk.write(REPLY, { client, channel: "whatsapp business", text: `For ${client}` });
    assert.equal(data.dialog_id, dialog.id);
  }
  await desk.write(REPLY, { client: " Anna.Smith@Example.com", channel: "whatsapp", text: "Bye", auto_close: true });
  assert.deepEqual([desk.sent().at(-1).dialogId, desk.anna.open], [desk.anna.id, false]);
  assert.equal(desk.fake.requestsTo("/message/send").length, 5);
  assert.deepEqual(desk.fake.requestsTo(({ endpoint }) => /create|send-message/.test(endpoint)), []);
});

deskTest("a name that is partial, shared or unknown reaches nobody", async (desk) => {
  const to = (client, channel = "WhatsApp") => ({ client, channel, text: "Hi" });
  await desk.refuses(REPLY, to("Anna"), /no known client[^]*Anna Smith/);
  await desk.refuses(REPLY, to(LANDMARKS.namesakes), /more than one[^]*79110001001/);
  await desk.refuses(REPLY, to("9120001122"), /country code[^]*Семён/);
  await desk.refuses(REPLY, to("Room 101"), /no known client/);
  await desk.refuses(REPLY, to("vera_lunina", "Telegram"), /no known client/);
  await desk.refuses(REPLY, to("Anna Smith", "Whats"), /No channel/);
  await desk.refuses(REPLY, to("new@example.test"), /no address/);
  await desk.refuses(REPLY, to(LANDMARKS.hiddenByBot), /no address/);
  await desk.refuses(REPLY, { text: "Hi" }, /recipient is missing/);
  await desk.refuses(REPLY, { client: "Anna Smith", text: "Hi" }, RegExp(`needs channel[^]*WhatsApp.*${desk.anna.id}`));
  await desk.refuses(REPLY, { client: LANDMARKS.namesakes, text: "Hi" }, /more than one/);
  await desk.refuses(REPLY, { recipient_dialog_id: "x".repeat(64), text: "Hi" }, /no dialog has the id/);
});

deskTest("a new contact is reached by phone, e-mail or username, and a client by the stored address", async (desk) => {
  for (
    const [client, channel, field, value] of [
      ["8 (999) 555-44-33", "WhatsApp", "phone", "+79995554433"],
      ["New@Example.test", "email", "email", "new@example.test"],
      ["@New_One", "Telegram", "username", "new_one"],
      ["Joanna Smith", "SMS", "name", "Joanna Smith"],
    ]
  ) {
    const data = await desk.write(REPLY, { client, channel, text: `Hello ${client}`, auto_close: true });
    const dialog = desk.project.dialogs.at(-1);
    assert.deepEqual([data.dialog_id, desk.clientOf(dialog)[field], dialog.open], [dialog.id, value, false]);
    assert.deepEqual(dialog.messages.map(({ id }) => id), data.message_ids);
  }
});

deskTest("a reply by username answers the dialog that exists", async (desk) => {
  const vera = desk.dialog("longestWait");
  const data = await desk.write(REPLY, { client: "@vera_lunina", channel: "Telegram", text: "Hi" });
  assert.deepEqual([data.dialog_id, data.marked_answered, vera.unanswered], [vera.id, true, false]);
});

deskTest("a customer who takes an e-mail address for a name does not get that address's mail", async (desk) => {
  const client = addClient(desk.project, { name: "boss@example.test", email: "other@example.test" });
  const theirs = addDialog(desk.project, { client, channel: channelOfType(desk.project, "email") });
  await desk.write(REPLY, { client: "boss@example.test", channel: "email", text: "Your invoice" });
  assert.deepEqual([theirs.messages, desk.clientOf(desk.project.dialogs.at(-1)).email], [[], "boss@example.test"]);
});

deskTest("what the mode would ignore is refused, and what is redundant is not", async (desk) => {
  const reply = { recipient_dialog_id: desk.anna.id, text: "Hi" };
  const fresh = { client: "+79995554433", channel: "WhatsApp" };
  await desk.refuses(REPLY, { ...reply, auto_close: true }, /auto_close would be ignored/);
  await desk.refuses(REPLY, { ...reply, client: "Joanna Smith" }, /does not match/);
  await desk.refuses(REPLY, { ...reply, channel: "Telegram" }, /not in "Telegram"/);
  await desk.refuses(REPLY, { ...reply, template_name: "Working hours" }, /template_name would be ignored/);
  await desk.refuses(REPLY, { ...reply, template_variables: { a: "b" } }, /template_variables would be ignored/);
  await desk.refuses(REPLY, { ...reply, attachment_url: "https://a.test/a", attachment_path: "/a" }, /attachment_url/);
  await desk.refuses(REPLY, { ...reply, attachment_url: "file:///a.txt" }, /not an http/);
  await desk.refuses(REPLY, { ...reply, reply_to_message_id: desk.dialog("yo").messages[0].id }, /not a message of/);
  await desk.refuses(REPLY, { ...reply, text: " \u200b" }, /nothing to send/);
  await desk.refuses(REPLY, { ...fresh, text: "Hi", create_dialog_only: true }, /text would be ignored/);
  await desk.refuses(REPLY, { ...fresh, text: "Hi", after_message_id: "m" }, /in a new dialog/);
  assert.match(await desk.fails(REPLY, reply), /confirm/);
  for (const client of ["smith anna", "+1 202 555-0143", "anna.smith@example.com", desk.anna.clientId]) {
    await desk.preview(REPLY, { ...reply, client, channel: "whatsapp_teletype", auto_close: false });
  }
  await desk.preview(REPLY, { ...fresh, text: "Hi", mark_dialog_answered: true, create_dialog_only: false });
});

deskTest("a channel that is switched off takes no message", async (desk) => {
  const dialog = addDialog(desk.project, { channel: channelOfType(desk.project, "viber") });
  await desk.refuses(REPLY, { recipient_dialog_id: dialog.id, text: "Hi" }, /switched off/);
});

deskTest("a template goes out filled, or not at all", async (desk) => {
  const args = { recipient_dialog_id: desk.anna.id, template_name: "order shipped" };
  await desk.refuses(REPLY, { ...args, template_variables: { name: "Anna", order: "" } }, /"order", "tracking"/);
  await desk.write(REPLY, { ...args, template_variables: { name: "Anna", order: 7, tracking: "$& 1" } });
  await desk.reply(desk.anna, "Bye, {{ name }}", { template_variables: { name: "Anna" } });
  assert.deepEqual(desk.sent().map(({ text }) => text), [
    "Anna, order 7 is on its way. Tracking number: $& 1.",
    "Bye, Anna",
  ]);
});

deskTest("after_message_id refuses a reply that a person has outdated, but not a bot", async (desk) => {
  const { anna, project } = desk;
  const args = { recipient_dialog_id: anna.id, text: "Hi", after_message_id: anna.messages.at(-1).id };
  const colleagues = operatorWrites(project, anna, "I have it");
  await desk.refuses(REPLY, args, /colleague has written.*I have it/);
  customerWrites(project, anna, "Never mind");
  await desk.refuses(REPLY, { ...args, after_message_id: colleagues.id }, /customer has written.*Never mind/);
  await desk.refuses(REPLY, { ...args, after_message_id: "gone" }, /not among/);
  const greeted = desk.dialog("hiddenByBot");
  await desk.reply(greeted, "Try now", { after_message_id: greeted.messages[0].id });
  assert.equal(desk.sent().length, 1);
});

deskTest("of two replies to one message, only the first goes out", async (desk) => {
  const args = { recipient_dialog_id: desk.anna.id, after_message_id: desk.anna.messages.at(-1).id, confirm: true };
  const results = await Promise.all(["Yes", "No"].map((text) => desk.call(REPLY, { ...args, text })));
  assert.deepEqual([results.filter(({ isError }) => isError).length, desk.sent().length], [1, 1]);
});

Deno.test("a thread that was read long before the send is read again", async () => {
  await using desk = await openWriteDesk();
  const after_message_id = desk.anna.messages.at(-1).id;
  const stop = desk.fake.after("/messages", () => {
    stop();
    customerWrites(desk.project, desk.anna, "Wait!");
    desk.clock.advance(5000);
  });
  const args = { recipient_dialog_id: desk.anna.id, text: "Hi", after_message_id, confirm: true };
  assert.match(await desk.fails(REPLY, args), /Wait!/);
});

deskTest("a dialog is opened without a message, and one that exists keeps its operator", async (desk) => {
  const operatorId = desk.anna.operatorId;
  const found = await desk.write("create_dialog_by_phone", { phone: 12025550143, channel: "WhatsApp" });
  const again = await desk.write(REPLY, { client: "Anna Smith", channel: "WhatsApp", create_dialog_only: true });
  assert.deepEqual([found.dialog_id, again.dialog_id, desk.anna.operatorId], [desk.anna.id, desk.anna.id, operatorId]);
  assert.deepEqual([found.may_have_reassigned_operator, desk.fake.writes()], [false, []]);

  const args = { phone: "8 999 555-44-33", channel: "Telegram" };
  assert.equal(
    (await desk.preview("create_dialog_by_phone", args)).data.side_effects_if_confirmed.sends_message,
    false,
  );
  const made = await desk.write("create_dialog_by_phone", args);
  const dialog = desk.project.dialogs.at(-1);
  assert.deepEqual([made.dialog_id, desk.clientOf(dialog).phone, desk.sent()], [dialog.id, "+79995554433", []]);

  await desk.refuses("create_dialog_by_phone", { ...args, phone: "555-44-33" }, /not a whole phone/);
  await desk.refuses("create_dialog_by_phone", { ...args, channel: "Site chat" }, /no address/);
  const unknown = { ...args, phone: "+4930123456".slice(0, 9), confirm: true };
  assert.match(await desk.fails("create_dialog_by_phone", unknown), /may not know this address/);
});

Deno.test("a local file is uploaded over stdio only, and counts as a duplicate by its bytes", async () => {
  const root = await Deno.makeTempDir();
  try {
    const env = { ENABLE_LOCAL_UPLOADS: "true", TELETYPE_ALLOWED_FILE_ROOTS: root };
    const attachment_path = `${root}/Чек.PDF`;
    await using desk = await openWriteDesk({ env });
    for (const [content, duplicate] of [["one", false], ["one", true], ["two", false]]) {
      await Deno.writeTextFile(attachment_path, content);
      const data = await desk.reply(desk.anna, undefined, { attachment_path });
      assert.deepEqual([data.duplicate, data.attachment_mode], [duplicate, "multipart_upload"]);
    }
    const files = desk.sent().map(({ attachments: [{ name, contentType, bytes }] }) =>
      `${name} ${contentType} ${new TextDecoder().decode(bytes)}`
    );
    assert.deepEqual(files, ["Чек.PDF application/pdf one", "Чек.PDF application/pdf two"]);
    await using remote = await openWriteDesk({ env, transport: "http" });
    await remote.refuses(REPLY, { recipient_dialog_id: remote.anna.id, attachment_path }, /only over stdio/);
  } finally {
    await Deno.remove(root, { recursive: true });
  }
});

Deno.test("a reply is reported in Russian", async () => {
  await using desk = await openWriteDesk({ env: { TELETYPE_MCP_LOCALE: "ru" } });
  assert.match((await desk.reply(desk.anna, "Hi")).summary, /^Принято к отправке.*"Anna Smith"/);
});
