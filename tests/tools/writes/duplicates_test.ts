import assert from "node:assert/strict";
import {
  addClient,
  addDialog,
  channelOfType,
  customerWrites,
  operatorWrites,
  setDeliveryStatus,
} from "../../../evals/projects/mod.ts";
import { MINUTE } from "../../../lib/clock.ts";
import { StoreUnavailableError } from "../../../lib/store/mod.ts";
import { deskTest, openWriteDesk, REPLY } from "./desk.ts";

const MANAGE = "manage_sent_message";
const WABA = "send_whatsapp_template";
const FILE = { attachment_url: "https://files.example.test/label.png" };

function template(dialog, ...text_variables) {
  const template_id = text_variables.length > 0 ? "order_ready" : "follow_up";
  return { channel_id: dialog.channelId, dialog_id: dialog.id, template_id, template_params: { text_variables } };
}

/** Every way to send, each with the endpoint that it uses. */
function ways(desk) {
  const failed = desk.dialog("failedDelivery").messages.at(-1);
  return [
    ["/message/send", REPLY, { recipient_dialog_id: desk.anna.id, text: "Hi" }],
    ["/message/send", REPLY, { recipient_dialog_id: desk.anna.id, text: "Label", ...FILE }],
    ["/channel/send-message", REPLY, { client: "+79995554433", channel: "WhatsApp", text: "New" }],
    ["/channel/send-message", REPLY, { client: "new@example.test", channel: "email", ...FILE }],
    ["/whatsapp-edna/send-template", WABA, template(desk.dialog("yo"), "Семён", "77")],
    ["/message/resend", MANAGE, { message_id: failed.id, action: "resend" }],
  ];
}

deskTest("calls that arrive together, and one that follows, make one message in every way of sending", async (desk) => {
  for (const [endpoint, tool, args] of ways(desk)) {
    desk.fake.resetRequests();
    const results = await Promise.all([1, 2, 3].map(() => desk.write(tool, args)));
    results.push(await desk.write(tool, args));
    assert.equal(desk.fake.requestsTo(endpoint).length, 1, endpoint);
    assert.deepEqual(results.map(({ duplicate }) => duplicate).sort(), [false, true, true, true]);
    assert.equal(new Set(results.map((data) => `${data.message_ids} ${data.dialog_id} ${data.status}`)).size, 1);
    assert.equal((await desk.preview(tool, args)).data.duplicate, true);
  }
});

deskTest("a send that was stored before the failure is reported as sent", async (desk) => {
  for (const [endpoint, tool, args] of ways(desk)) {
    desk.fake.resetRequests();
    desk.fake.inject({ on: endpoint, kind: "error", status: 503, afterEffect: true });
    assert.equal((await desk.write(tool, args)).duplicate, false);
    assert.equal((await desk.write(tool, args)).duplicate, true);
    assert.equal(desk.fake.requestsTo(endpoint).length, 1, endpoint);
  }
  assert.equal(desk.anna.unanswered, false);
}, { fakeOptions: { splitsAttachments: true } });

deskTest("an unknown outcome is called unknown and blocks repeats for two minutes", async (desk) => {
  for (const [endpoint, tool, args] of ways(desk)) {
    desk.fake.inject({ on: endpoint, kind: "reset" });
    const text = await desk.fails(tool, { ...args, confirm: true });
    assert.match(text, /outcome is unknown[^]*Do not send it again/);
    await desk.refuses(tool, args, /still unknown/);
    desk.clock.advance(2 * MINUTE);
    assert.equal((await desk.write(tool, args)).duplicate, false);
  }
});

deskTest("an unknown send that turns up later becomes the first result", async (desk) => {
  desk.fake.inject({ on: "/message/send", kind: "reset" });
  await desk.fails(REPLY, { recipient_dialog_id: desk.anna.id, ...FILE, confirm: true });
  const attachments = [{ name: "label.png", contentType: "image/png" }];
  const late = operatorWrites(desk.project, desk.anna, "", { attachments, clearsUnanswered: false });
  const data = await desk.reply(desk.anna, undefined, FILE);
  assert.deepEqual([data.duplicate, data.message_ids, data.marked_answered], [true, [late.id], false]);
});

deskTest("a colleague's message is not taken for a template whose outcome is unknown", async (desk) => {
  const dialog = desk.dialog("yo");
  desk.fake.inject({ on: "/whatsapp-edna/send-template", kind: "reset", times: 2 });
  desk.fake.after("/whatsapp-edna/send-template", () => operatorWrites(desk.project, dialog, "Семён, минуту"));
  for (const args of [template(dialog), template(dialog, "Семён", "77")]) {
    assert.match(await desk.fails(WABA, { ...args, confirm: true }), /outcome is unknown/);
  }
});

deskTest("a send found as failed after an unclear answer is no success", async (desk) => {
  desk.fake.behaviour.sentStatus = "failed";
  desk.fake.inject({ on: "/message/send", kind: "cut_body" });
  const text = await desk.fails(REPLY, { recipient_dialog_id: desk.anna.id, text: "Hi", confirm: true });
  assert.match(text, /could not deliver/);
  assert.equal(desk.anna.unanswered, true);
});

deskTest("a refusal, a failed delivery, the customer, time or allow_duplicate lift the block", async (desk) => {
  const { anna, project } = desk;
  desk.fake.inject({ on: "/message/send", kind: "rate_limit" });
  await desk.fails(REPLY, { recipient_dialog_id: anna.id, text: "Hi", confirm: true });
  const lifts = [
    () => {},
    () => setDeliveryStatus(project, desk.sent().at(-1), "failed"),
    () => customerWrites(project, anna, "Say that again?"),
    () => desk.clock.advance(2 * MINUTE + 1000),
    () => desk.write(MANAGE, { message_id: desk.sent().at(-1).id, action: "delete" }),
  ];
  for (const lift of lifts) {
    await lift();
    assert.equal((await desk.reply(anna, "Hi")).duplicate, false, String(lift));
    assert.equal((await desk.reply(anna, " Hi\r\n")).duplicate, true, String(lift));
  }
  assert.equal((await desk.reply(anna, "Hi", { allow_duplicate: true })).duplicate, false);
  assert.equal((await desk.reply(desk.dialog("failedDelivery"), "Hi")).duplicate, false);
  assert.equal(desk.fake.requestsTo("/message/send").filter(({ changed }) => changed).length, 7);
});

deskTest("one recipient named in two ways gets one message", async (desk) => {
  const send = (target) => desk.write(REPLY, { ...target, ...FILE });
  const { dialog_id } = await send({ client: "8 999 555 44 33", channel: "WhatsApp" });
  assert.equal((await send({ client: "+7 (999) 555-44-33", channel: "whatsapp_teletype" })).duplicate, true);
  assert.equal((await send({ recipient_dialog_id: dialog_id })).duplicate, true);
  await send({ recipient_dialog_id: desk.anna.id });
  assert.equal((await send({ client: "anna.smith@example.com", channel: "WhatsApp" })).duplicate, true);
  await send({ client: "@vera_lunina", channel: "Telegram" });
  assert.equal((await send({ client: "@Vera_Lunina", channel: "Telegram" })).duplicate, true);
  assert.equal((await send({ recipient_dialog_id: desk.dialog("longestWait").id })).duplicate, true);
  assert.equal((await send({ client: "@someone_else", channel: "Telegram" })).duplicate, false);
  assert.equal(desk.sent().length, 4);
});

deskTest("a username that may be the person who has just had the message is not guessed at", async (desk) => {
  const byName = { client: "@vera_lunina", channel: "Telegram", confirm: true };
  const byDialog = { recipient_dialog_id: desk.dialog("longestWait").id, confirm: true };
  await desk.ok(REPLY, { ...byDialog, text: "One" });
  await desk.refuses(REPLY, { ...byName, text: "One" }, /whose a @username is[^]*allow_duplicate/);
  await Promise.all([byName, byDialog].map((target) => desk.call(REPLY, { ...target, text: "Two" })));
  assert.deepEqual(desk.sent().map(({ text }) => text), ["One", "Two"]);
});

deskTest("a resend and a new message of the same content do not both go out", async (desk) => {
  const dialog = desk.dialog("failedDelivery");
  const failed = dialog.messages.at(-1);
  await desk.write(MANAGE, { message_id: failed.id, action: "resend" });
  assert.equal((await desk.reply(dialog, failed.text)).duplicate, true);

  const [first] = (await desk.reply(dialog, "", FILE)).message_ids;
  setDeliveryStatus(desk.project, desk.sent()[0], "failed");
  await desk.reply(dialog, "", FILE);
  assert.equal((await desk.write(MANAGE, { message_id: first, action: "resend" })).duplicate, true);
  assert.equal(desk.fake.requestsTo("/message/resend").length, 1);
});

deskTest("a server that has lost its record finds a text in the thread", async (desk) => {
  const first = await desk.reply(desk.anna, "Hi");
  await using restarted = await openWriteDesk({ project: desk.project, fake: desk.fake, clock: desk.clock });
  const second = await restarted.reply(desk.anna, "Hi");
  assert.deepEqual([second.duplicate, second.message_ids, desk.sent().length], [true, first.message_ids, 1]);
});

Deno.test("the record holds across servers and a new token, and keeps no text or address", async () => {
  const folder = await Deno.makeTempDir();
  try {
    const env = { TELETYPE_MCP_DATA_DIR: folder };
    const args = { client: "+79995554433", channel: "WhatsApp", text: "Secret words", ...FILE };
    await using one = await openWriteDesk({ env });
    const shared = { env, project: one.project, fake: one.fake, clock: one.clock };
    await using two = await openWriteDesk(shared);
    await Promise.all([one, two].map((desk) => desk.write(REPLY, args)));
    one.project.token = "n".repeat(64);
    await using three = await openWriteDesk(shared);
    assert.deepEqual([(await three.write(REPLY, args)).duplicate, one.sent().length], [true, 1]);
    const stored = JSON.stringify([...await three.app.runtime.store.list("")]);
    assert.ok(stored.includes(one.sent()[0].id));
    assert.doesNotMatch(stored, /Secret|9995554433|label/);
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
});

Deno.test("without its store nothing is sent, and a store that fails later does not hide a send", async () => {
  await using desk = await openWriteDesk();
  const { store } = desk.app.runtime;
  desk.fake.after("/message/send", () => {
    store.swap = store.set = () => Promise.reject(new StoreUnavailableError({ en: "No store.", ru: "Нет." }));
  });
  assert.equal((await desk.reply(desk.anna, "One")).accepted, true);
  const args = { recipient_dialog_id: desk.dialog("yo").id, text: "Two", confirm: true };
  assert.match(await desk.fails(REPLY, args), /No store/);
  assert.equal(desk.sent().length, 1);
});

Deno.test("no send starts without time left to check it, and the next call may make it", async () => {
  await using desk = await openWriteDesk({ env: { TELETYPE_MCP_CALL_TIMEOUT_MS: "7000" } });
  const args = { recipient_dialog_id: desk.anna.id, text: "Hi" };
  assert.match(await desk.fails(REPLY, { ...args, confirm: true }), /ran out of time/);
  assert.deepEqual([desk.fake.writes(), (await desk.preview(REPLY, args)).data.duplicate], [[], false]);
});

deskTest(
  "neither an earlier failed try nor a question of the same moment frees a lost send to a username",
  async (desk) => {
    const client = addClient(desk.project, { name: "Kim Lee", username: "kim_lee" });
    const dialog = addDialog(desk.project, { client, channel: channelOfType(desk.project, "telegram") });
    operatorWrites(desk.project, dialog, "One", { at: desk.clock.now() - 2000, status: "failed" });
    // Teletype's clock is a little ahead.
    customerWrites(desk.project, dialog, "Well?", { at: desk.clock.now() + 3000 });
    desk.fake.inject({ kind: "reset", on: "/channel/send-message" });
    const lost = await desk.fails(REPLY, { client: "@kim_lee", channel: "Telegram", text: "One", confirm: true });
    assert.match(lost, /outcome is unknown/);
    await desk.refuses(REPLY, { recipient_dialog_id: dialog.id, text: "One" }, /whose a @username is/);
  },
);
