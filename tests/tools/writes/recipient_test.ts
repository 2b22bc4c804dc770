// Names and addresses that could lead to someone else.
import assert from "node:assert/strict";
import { addClient, addDialog, channelOfType, customerWrites, seedProject } from "../../../evals/projects/mod.ts";
import { deskTest, openWriteDesk, REPLY } from "./desk.ts";

function addPerson({ project }, fields, type, more) {
  const client = addClient(project, fields);
  const dialog = addDialog(project, { client, channel: channelOfType(project, type), ...more });
  customerWrites(project, dialog, "Hello");
  return dialog;
}

const to = (client, channel = "WhatsApp") => ({ client, channel, text: `Hello ${client}` });

deskTest("a foreign number that begins with 8 is not taken for a Russian one", async (desk) => {
  addPerson(desk, { name: "Nguyen Van An", phone: "84912345678" }, "web_widget");
  await desk.refuses(REPLY, to("Nguyen Van An"), /no address/);
  await desk.refuses(REPLY, to("85291234567"), /country code/);
  await desk.refuses(REPLY, to("+8 999 555 44 33"), /country code/);
  for (const [typed, address] of [["+84 91 234 5678", "+84912345678"], ["8 701 555 44 33", "+77015554433"]]) {
    assert.equal((await desk.preview(REPLY, to(typed))).data.target.address, address);
  }
});

deskTest("an address as it is pasted reaches its owner, or is refused", async (desk) => {
  const dialog = addPerson(desk, { phone: "+442079460958" }, "whatsapp_teletype");
  assert.equal((await desk.preview(REPLY, to("+44 (0)20 7946 0958"))).data.target.dialog_id, dialog.id);
  await desk.refuses(REPLY, to("mailto:new@example.test", "email"), /no known client/);
  await desk.write(REPLY, to("\u200bnew@example.test", "email"));
  assert.equal(desk.project.clients.at(-1).email, "new@example.test");
});

deskTest("a client's stored address does not lead into another client's dialog", async (desk) => {
  addPerson(desk, { name: "Bob Stone", phone: "+1 202 555-0143", email: "Anna.Smith@example.com" }, "web_widget");
  for (const channel of ["WhatsApp", "email"]) {
    await desk.refuses(REPLY, to("Bob Stone", channel), /Bob Stone[^]*Anna Smith/);
    await desk.refuses(REPLY, { client: "Bob Stone", channel, create_dialog_only: true }, /Anna Smith/);
  }
  await desk.preview(REPLY, to("Bob Stone", "SMS"));
});

deskTest("a message for a person does not go to a group chat that is filed under them", async (desk) => {
  const own = addPerson(desk, { name: "Bob Stone", phone: "+12025550111" }, "telegram");
  const members = [desk.clientOf(desk.anna)];
  desk.clock.advance(5000);
  customerWrites(desk.project, addDialog(desk.project, { client: desk.clientOf(own), members }), "Hi all");
  assert.equal((await desk.write(REPLY, to("Bob Stone", "Telegram"))).dialog_id, own.id);
  addPerson(desk, { name: "Kim Lee", phone: "+12025550112" }, "telegram", { members });
  await desk.refuses(REPLY, to("Kim Lee", "Telegram"), /group chat[^]*recipient_dialog_id/);
  const group = desk.dialog("groupChat");
  assert.equal((await desk.write(REPLY, to(desk.clientOf(group).name, group.channelId))).dialog_id, group.id);
});

deskTest("a customer who takes an e-mail address for a name does not pass for its owner", async (desk) => {
  const dialog = addPerson(desk, { name: "boss@example.test", email: "other@example.test" }, "email");
  const client = "boss@example.test";
  await desk.refuses("annotate_client_record", { client, add_tags: ["VIP"] }, /e-mail[^]*other@example.test/);
  await desk.refuses(REPLY, { recipient_dialog_id: dialog.id, client, text: "Your invoice" }, /does not match/);
});

Deno.test("two projects on one server share no duplicate, dialog or selection", async () => {
  await using one = await openWriteDesk({ transport: "http" });
  const project = seedProject("demo", { now: one.clock.now(), seed: 99 });
  one.fake.projects.push(project);
  async function other(name, args) {
    const response = await one.http.fetch(
      new Request("http://127.0.0.1:4311/mcp", {
        method: "POST",
        headers: { "content-type": "application/json", "X-Teletype-Api-Token": project.token },
        body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } }),
      }),
    );
    return (await response.json()).result;
  }
  const args = { ...to("+79995554433"), confirm: true };
  await Promise.all([one.ok(REPLY, args), other(REPLY, args)]);
  for (const { messages } of [one.project, project]) assert.equal(messages.at(-1).text, args.text);
  const { data } = await one.preview("resolve_conversation", { filter: { idle_days: 1 }, close: true });
  one.fake.resetRequests();
  assert.ok((await other(REPLY, { recipient_dialog_id: one.anna.id, text: "Hi", confirm: true })).isError);
  assert.ok(
    (await other("resolve_conversation", { selection: data.bulk.selection, close: true, confirm: true })).isError,
  );
  assert.deepEqual(one.fake.writes(), []);
});
