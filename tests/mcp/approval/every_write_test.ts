import assert from "node:assert/strict";
import { channelOf, channelOfType, LANDMARKS } from "../../../evals/projects/mod.ts";
import { TOOLS } from "../../../tools/mod.ts";
import { openTelegramDesk } from "../../support/telegram.ts";
import { openFormDesk, YES } from "./form.ts";
import { dialogOf, reply } from "./reply.ts";

/** For each tool that can change the project, a call that does. A new tool fails here until it has one. */
const CALLS = {
  send_reply_to_client: (project) => reply({ project }),
  create_dialog_by_phone: (project) => ({
    phone: "+12025550199",
    channel: channelOfType(project, "whatsapp_teletype").id,
  }),
  send_whatsapp_template(project) {
    const dialog = dialogOf(project, LANDMARKS.stale);
    return { dialog_id: dialog.id, channel_id: channelOf(project, dialog).id, template_id: "follow_up" };
  },
  manage_sent_message(project) {
    const { id } = dialogOf(project, LANDMARKS.joanna).messages.findLast(({ author }) => author === "operator");
    return { message_id: id, action: "update", text: "Corrected" };
  },
  annotate_client_record: () => ({ client: LANDMARKS.anna, note: "Called back" }),
  resolve_conversation: (project) => ({ dialog_id: dialogOf(project, LANDMARKS.joanna).id }),
  manage_operator_group({ groups: [group] }) {
    return { action: "remove_member", group: group.id, operator: group.operatorIds[0] };
  },
  // Not on the list of allowed URLs: the person's yes admits it.
  configure_project_webhook: () => ({ webhook_url: "https://hooks.example.test/teletype" }),
  read_conversation_thread: (project) => ({ dialog_id: dialogOf(project, LANDMARKS.anna).id, mark_seen: true }),
};

const WAYS = {
  async telegram() {
    const desk = await openTelegramDesk({ env: { TELETYPE_MCP_APPROVAL: "telegram" } });
    const decide = (yes) => desk.answerWith((question) => desk.chat.press(question, yes ? "Approve" : "Decline"));
    return { ...desk, decide, timesAsked: () => desk.questions().length };
  },
  async client() {
    const desk = await openFormDesk({ era: 2026 });
    const decide = (yes) => desk.user.answer = () => yes ? YES : { action: "decline" };
    return { ...desk, decide, timesAsked: () => desk.user.forms.length };
  },
};

for (const { name } of TOOLS.filter(({ effect }) => effect === "writes" || effect === "marks")) {
  for (const [way, open] of Object.entries(WAYS)) {
    Deno.test(`${name} changes nothing without a yes from ${way}, and does with one`, async () => {
      await using desk = await open();
      const args = { ...CALLS[name](desk.project), confirm: true };
      desk.decide(false);
      assert.match((await desk.call(name, args)).text, /declined/);
      assert.deepEqual([desk.timesAsked(), desk.fake.writes()], [1, []]);
      desk.decide(true);
      await desk.ok(name, args);
      assert.equal(desk.timesAsked(), 2);
      assert.ok(desk.fake.writes().length > 0);
    });
  }
}

Deno.test("every call above belongs to a tool that says it can change the project", () => {
  const changing = TOOLS.filter(({ effect }) => effect === "writes" || effect === "marks");
  assert.deepEqual(changing.map(({ name }) => name).sort(), Object.keys(CALLS).sort());
});
