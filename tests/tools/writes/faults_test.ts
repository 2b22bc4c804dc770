import assert from "node:assert/strict";
import { named, operatorNamed } from "../../../evals/projects/mod.ts";
import { openWriteDesk, REPLY, RESOLVE } from "./desk.ts";

const KINDS = ["timeout", "reset", "rate_limit", "error", "html", "cut_body"];
const SEEDS = 10;

/** Each write, with how often its effect is in the project. */
function jobs(desk) {
  const { project, anna } = desk;
  const [yo, joanna, stale, vera] = ["yo", "joanna", "stale", "longestWait"].map(desk.dialog);
  const failed = desk.dialog("failedDelivery").messages.at(-1);
  const sent = (part) => () => desk.sent().filter(({ text }) => text.includes(part)).length;
  const template = { template_id: "order_ready", template_params: { text_variables: ["Семён", "№5"] } };
  const daniel = operatorNamed(project, "Daniel Reed");
  return [
    [REPLY, { recipient_dialog_id: anna.id, text: "Reply" }, sent("Reply")],
    [REPLY, { recipient_dialog_id: anna.id, text: "File", attachment_url: "https://a.test/a.png" }, sent("File")],
    [REPLY, { client: "+79995554433", channel: "WhatsApp", text: "Phone" }, sent("Phone")],
    [REPLY, { client: "@new_one", channel: "Telegram", text: "Username" }, sent("Username")],
    ["send_whatsapp_template", { channel_id: yo.channelId, dialog_id: yo.id, ...template }, sent("№5")],
    [
      "manage_sent_message",
      { message_id: failed.id, dialog_id: failed.dialogId, action: "resend" },
      () => desk.fake.requestsTo("/message/resend").filter(({ changed }) => changed).length,
    ],
    [
      "manage_sent_message",
      { message_id: anna.messages[1].id, action: "update", text: "Edited" },
      () => +(anna.messages[1].text === "Edited"),
    ],
    [
      "create_dialog_by_phone",
      { phone: "+79995550000", channel: "SMS" },
      () => project.clients.filter(({ phone }) => phone === "+79995550000").length,
    ],
    [
      "annotate_client_record",
      { client: "Anna Smith", add_tags: ["Refund"], custom_fields: { a: "b" } },
      () => +(desk.clientOf(anna).tagIds.length === 2 && desk.clientOf(anna).customFields.a === "b"),
    ],
    [
      "annotate_client_record",
      { dialog_id: yo.id, note: "Note" },
      () => desk.clientOf(yo).notes.length,
    ],
    [RESOLVE, { dialog_id: joanna.id, category: "Payment" }, () => {
      assert.ok(joanna.open || joanna.categoryId, "closed before its category was set");
      return +!joanna.open;
    }],
    [RESOLVE, { dialog_ids: [stale.id, vera.id], close: true }, () => +(!stale.open && !vera.open)],
    [
      "manage_operator_group",
      { action: "add_member", group: "First line", operator: daniel.id },
      () => +named(project.groups, "First line").operatorIds.includes(daniel.id),
    ],
    ["configure_project_webhook", { active_events: ["new note"] }, () => {
      assert.ok(project.webhook.url);
      return +(project.webhook.events.join() === "new note");
    }],
  ];
}

for (let seed = 1; seed <= SEEDS; seed++) {
  Deno.test(`under random faults no write crashes, hangs, doubles or claims what is not so (seed ${seed})`, async () => {
    await using desk = await openWriteDesk({
      env: { REQUEST_TIMEOUT_MS: "100" },
      fakeOptions: { wire: { seed }, pairLimit: false, splitsAttachments: seed % 2 === 0 },
    });
    desk.fake.injectRandomly({ seed, rate: 0.5, kinds: KINDS, on: ({ write }) => write });
    desk.fake.injectRandomly({ seed: seed + 100, rate: 0.2, kinds: KINDS });
    let successes = 0;
    for (const [tool, args, effects] of jobs(desk)) {
      // A careless model repeats its call whatever it is told.
      for (const _ of [1, 2]) {
        const before = effects();
        const { isError, text } = await desk.call(tool, { ...args, confirm: true });
        const where = `${tool} ${JSON.stringify(args)}: ${text}`;
        assert.ok(effects() <= 1, where);
        if (!isError) assert.equal(effects(), 1, where);
        else if (effects() > before) assert.match(text, /unknown/i, where);
        if (!isError) successes++;
      }
    }
    assert.ok(successes > 0 && desk.fake.writes().some(({ fault }) => fault));
  });
}
