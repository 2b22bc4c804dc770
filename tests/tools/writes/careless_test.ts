// Calls as a careless model makes them: each does all that it asks, or says what to do instead.
import assert from "node:assert/strict";
import { addClient, addDialog, channelOfType, customerWrites } from "../../../evals/projects/mod.ts";
import { MINUTE, SECOND } from "../../../lib/clock.ts";
import { deskTest, REPLY, RESOLVE } from "./desk.ts";

const [WABA, MANAGE] = ["send_whatsapp_template", "manage_sent_message"];

function template(desk, more) {
  const { id, channelId } = desk.dialog("yo");
  return { channel_id: channelId, dialog_id: id, template_id: "order_ready", ...more };
}

function telegramDialog({ project, clock }, username) {
  const client = addClient(project, { name: `Owner of ${username}`, username });
  const dialog = addDialog(project, { client, channel: channelOfType(project, "telegram") });
  customerWrites(project, dialog, "Hello");
  clock.advance(5 * SECOND);
  return dialog;
}

const afterLast = ({ id, messages }) => ({ recipient_dialog_id: id, after_message_id: messages.at(-1).id });

deskTest("a template does not go out with its variables under the wrong key", async (desk) => {
  const attachment = { url: "https://a.test/a.png" };
  for (const template_params of [{ name: "A" }, { 1: "A", attachment }, { textVariable: ["A"], attachment }]) {
    await desk.refuses(WABA, template(desk, { template_params }), /has no key[^]*text_variables/);
  }
  await desk.refuses(WABA, template(desk, { template_options: { send_delay: 60 } }), /has no key[^]*sendDelay/);
  const open = { template_params: { text_variables: ["A", "B"], language: "ru" }, template_options: { tag: "x" } };
  await desk.write(WABA, template(desk, open));
  const { params } = desk.fake.writes()[0];
  assert.deepEqual([params["template_params[language]"], params["template_options[tag]"]], ["ru", "x"]);
});

deskTest("a template that fails at once is no success", async (desk) => {
  assert.match(await desk.fails(WABA, template(desk, { confirm: true })), /could not deliver/);
}, { fakeOptions: { sentStatus: "failed" } });

deskTest("two links are not sent as one, and a link is no path", async (desk) => {
  const [to, link] = [{ recipient_dialog_id: desk.anna.id }, "https://a.test/a.png"];
  for (const gap of [", ", "\n"]) await desk.refuses(REPLY, { ...to, attachment_url: link + gap + link }, /one whole/);
  await desk.refuses(REPLY, { ...to, attachment_path: link }, /Pass attachment_url/);
  await desk.write(REPLY, { ...to, attachment_url: `https://a.test/get?from=${link}` });
});

deskTest("an edit does not pass for a delivery, and a resend may quote its own text", async (desk) => {
  const failed = desk.dialog("failedDelivery").messages.at(-1);
  const edit = await desk.write(MANAGE, { message_id: failed.id, action: "update", text: "Fixed" });
  assert.match(edit.summary, /never delivered.*resend/);
  await desk.refuses(MANAGE, { message_id: failed.id, action: "resend", text: "Other" }, /text would be ignored/);
  await desk.write(MANAGE, { message_id: failed.id, action: "resend", text: "Fixed" });
  assert.equal(failed.status, "delivered");
});

deskTest("a webhook without events is said to get nothing", async (desk) => {
  const [tool, webhook_url] = ["configure_project_webhook", "https://a.test/hook"];
  assert.doesNotMatch((await desk.write(tool, { clear: true })).summary, /gets nothing/);
  assert.match((await desk.write(tool, { webhook_url })).summary, /gets nothing/);
}, { env: { TELETYPE_MCP_WEBHOOK_URLS: "https://a.test" } });

deskTest("a client is excepted from a bulk change by name, and the name is not stored", async (desk) => {
  const args = (name) => ({ filter: { channel: "WhatsApp", except_clients: [name] }, close: true });
  assert.match(await desk.fails(RESOLVE, { ...args("Anna"), dry_run: true }), /Anna Smith/);
  const { data: { bulk }, text } = await desk.preview(RESOLVE, args("smith anna"));
  assert.match(text, /Clients left out: "smith anna"/);
  const done = await desk.write(RESOLVE, { selection: bulk.selection, close: true });
  const left = desk.project.dialogs.filter(({ open, channelId }) => open && channelId === desk.anna.channelId);
  assert.deepEqual([bulk.excepted, left], [1, [desk.anna]]);
  assert.doesNotMatch(done.summary, /smith/i);
  assert.match(done.summary, /except_clients = 1\b/);
});

deskTest("a lost send to a username holds up its repeat by name, and a reply in its channel", async (desk) => {
  const kim = telegramDialog(desk, "kim_lee");
  desk.fake.inject({ on: "/channel/send-message", kind: "reset" });
  await desk.fails(REPLY, { client: "@kim_lee", channel: "Telegram", text: "Yes", confirm: true });
  await desk.refuses(REPLY, { recipient_dialog_id: kim.id, text: "Yes" }, /same content has just gone/);
  await desk.refuses(REPLY, { ...afterLast(kim), text: "No" }, /unconfirmed[^]*without after_message_id/);
  await desk.write(REPLY, { ...afterLast(desk.anna), text: "No" });
  desk.clock.advance(SECOND);
  await desk.write(REPLY, { ...afterLast(telegramDialog(desk, "newcomer")), text: "No" });
  desk.clock.advance(2 * MINUTE);
  await desk.write(REPLY, { ...afterLast(kim), text: "No" });
});

deskTest("a send that reached another username holds up nobody", async (desk) => {
  const kim = telegramDialog(desk, "kim_lee");
  await desk.write(REPLY, { client: "@someone", channel: "Telegram", text: "Yes" });
  await desk.write(REPLY, { ...afterLast(kim), text: "No" });
});

deskTest("a refused send does not hide an earlier one of unknown outcome", async (desk) => {
  for (const [text, fault] of [["Yes", { kind: "reset" }], ["Maybe", { kind: "error", status: 400 }]]) {
    desk.fake.inject({ on: "/message/send", ...fault });
    await desk.fails(REPLY, { recipient_dialog_id: desk.anna.id, text, confirm: true });
  }
  await desk.refuses(REPLY, { ...afterLast(desk.anna), text: "No" }, /another reply/);
});

deskTest("a dry run is spent by its real call, and does not hold up the same words later", async (desk) => {
  const args = { ...afterLast(desk.anna), text: "One moment" };
  await desk.preview(REPLY, args);
  await desk.write(REPLY, args);
  customerWrites(desk.project, desk.anna, "And my other order?");
  assert.equal((await desk.reply(desk.anna, "One moment")).duplicate, false);
});

deskTest("a message that arrives while a reply is being checked is not closed over", async (desk) => {
  await desk.reply(desk.anna, "One moment");
  const stop = desk.fake.after("/messages", () => (stop(), customerWrites(desk.project, desk.anna, "Wait!")));
  const data = await desk.write(REPLY, { client: "Anna Smith", channel: "WhatsApp", text: "Bye", auto_close: true });
  assert.deepEqual([desk.anna.open, desk.anna.unanswered], [true, true]);
  assert.match(data.summary, /just written: "Wait!"/);
});

deskTest("a dry run says what it could not check", async (desk) => {
  assert.match((await desk.preview(WABA, template(desk))).text, /variables are unchecked/);
  assert.match((await desk.preview("annotate_client_record", { delete_note_id: "x" })).text, /could not be looked up/);
});
