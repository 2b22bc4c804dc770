import assert from "node:assert/strict";
import { addDialog, closeDialog, customerWrites, generateProject } from "../../../evals/projects/mod.ts";
import { DAY } from "../../../lib/clock.ts";
import { TEST_NOW } from "../../support/clock.ts";
import { openDesk } from "../../support/harness.ts";
import { testBothWires } from "../../support/reads.ts";

const linkTo = (appealId) => `https://demo.teletype.app/conversations/all/all?appealId=${appealId}`;

testBothWires("a printed link reads its dialog, however it is pasted, and the text gives the id", async (desk) => {
  const { data: { dialogs } } = await desk.ok("find_conversations", { status: "all", limit: 100 });
  const { link_to_dialog: link, dialog_id: id } = dialogs.at(-1);
  for (const pasted of [link, `<${link}>`, `[Anna](${link})`, ` ${link}&position=2.`, link.replace("https://", "")]) {
    const { data, text } = await desk.ok("read_conversation_thread", { dialog_id: pasted });
    assert.equal(data.dialog_id, id);
    assert.ok(text.includes(`dialog_id ${id}`));
  }
});

Deno.test("the link of an earlier appeal reads its dialog, and the second time lists nothing", async () => {
  const project = generateProject({ now: TEST_NOW, clients: 250, messages: 1000, longThread: 2 });
  const dialog = addDialog(project, { at: TEST_NOW - 90 * DAY });
  const { sessionId } = customerWrites(project, dialog, "First", { at: TEST_NOW - 90 * DAY });
  closeDialog(project, dialog, { at: TEST_NOW - 89 * DAY });
  customerWrites(project, dialog, "Again", { at: TEST_NOW - 60 * DAY });
  await using desk = await openDesk({ project });
  for (const _time of [1, 2]) {
    desk.fake.resetRequests();
    assert.equal(
      (await desk.ok("read_conversation_thread", { dialog_id: linkTo(sessionId) })).data.dialog_id,
      dialog.id,
    );
  }
  assert.deepEqual(desk.fake.requestsTo("/dialogs"), []);
});

Deno.test("a link that cannot be resolved, or is given to another tool, says what to pass", async () => {
  await using desk = await openDesk();
  const read = (dialog_id) => desk.fails("read_conversation_thread", { dialog_id });
  assert.match(await read(linkTo("x".repeat(64))), /no dialog of this project[^]*name or phone as client/);
  assert.match(await read("https://demo.teletype.app/clients/1"), /no appealId[^]*find_conversations/);
  const { id, sessions } = desk.project.dialogs.find(({ open }) => open);
  assert.match(await read(sessions.at(-1).id), /takes the whole link/);
  const [link, confirm] = [linkTo(sessions.at(-1).id), true];
  for (
    const [tool, args] of [
      ["find_messages", { dialog_id: link }],
      ["view_attachment", { dialog_id: link, message_id: id }],
      ["send_reply_to_client", { recipient_dialog_id: link, text: "Hi", confirm }],
      ["annotate_client_record", { dialog_id: link, note: "Hi", confirm }],
      ["resolve_conversation", { dialog_id: link, confirm }],
      ["resolve_conversation", { dialog_ids: [id, link], close: true, confirm }],
      ["resolve_conversation", { filter: { idle_days: 1, except_dialog_ids: [link] }, close: true, dry_run: true }],
      ["run_playbook", { skillId: "reply-check", input: { dialog_id: link, text: "Hi" } }],
    ]
  ) assert.match((await desk.call(tool, args)).text, /Pass a dialog's link to read_conversation_thread/, tool);
  assert.deepEqual(desk.fake.writes(), []);
});
