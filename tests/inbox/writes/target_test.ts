import assert from "node:assert/strict";
import { addClient, addDialog, channelOfType, customerWrites, emptyProject } from "../../../evals/projects/mod.ts";
import { lastFromCustomer } from "../../../lib/inbox/writes/head.ts";
import {
  askForChannel,
  checkActive,
  checkChannel,
  checkClient,
  clientNamed,
  describeRecipient,
  recipientIn,
  recipientNamed,
} from "../../../lib/inbox/writes/target.ts";
import { TEST_NOW } from "../../support/clock.ts";
import { connect } from "../../teletype/connect.ts";

const ANNA = { name: "Anna Smith", phone: "+79990001122", email: "anna@example.test" };
const UNKNOWN_ID = "x".repeat(64);

/** Anna has one dialog, in Telegram. Each `context()` is one write call. */
function openProject() {
  const project = emptyProject({ now: TEST_NOW });
  const anna = addClient(project, ANNA);
  const dialog = addDialog(project, { client: anna });
  const question = customerWrites(project, dialog, "Hello?");
  const { call, clock, fake } = connect({ project });
  const context = () => ({ api: call({ live: true }), clock });
  const named = (client, channel) => recipientNamed(context(), client, channel);
  /** Adds the project's latest dialog. */
  function chat(client, more) {
    const added = addDialog(project, { client, ...more });
    customerWrites(project, added, "Hi", { at: TEST_NOW + 1000 * project.dialogs.length });
    return added;
  }
  const group = (client) => chat(client, { members: [addClient(project)] });
  return { chat, group, project, fake, anna, dialog, question, context, named };
}

Deno.test("a dialog's id gives its client, channel, address and latest messages", async () => {
  const { project, context, dialog, anna, question } = openProject();
  const found = await recipientIn(context(), dialog.id);
  assert.deepEqual([found.dialog.id, found.client.id, found.channel.id], [dialog.id, anna.id, dialog.channelId]);
  assert.deepEqual([found.address, lastFromCustomer(found.head)], [{ phone: ANNA.phone }, question.id]);

  const long = addDialog(project, { client: anna, channel: channelOfType(project, "email") });
  for (let count = 0; count < 31; count++) customerWrites(project, long, `Line ${count}`);
  const { head, channel } = await recipientIn(context(), long.id);
  assert.deepEqual([channel.type, head.messages.length, head.messages[0].text], ["email", 30, "Line 30"]);
});

Deno.test("a dialog that names no channel or client is still a recipient", async () => {
  const { context, dialog } = openProject();
  for (const details of [{}, { client: ANNA }, { channel: { id: dialog.channelId } }]) {
    const own = context();
    own.api.getDialog = (id) => Promise.resolve({ id, ...details });
    const found = await recipientIn(own, dialog.id);
    assert.deepEqual([found.channel?.id, found.address], [details.channel?.id, undefined]);
  }
});

Deno.test("only Teletype's own word makes a dialog unknown", async () => {
  const { context, fake, dialog } = openProject();
  const own = context();
  own.api.listMessages = () => Promise.resolve({ items: [] });
  await assert.rejects(recipientIn(own, UNKNOWN_ID), /Nothing was changed: no dialog has the id "x+"/);
  fake.inject({ on: "/dialog/details", kind: "error", times: 9 });
  await assert.rejects(recipientIn(own, dialog.id), { name: "TeletypeError" });
});

Deno.test("a cached list may show a channel as on, but only a new one as off", async () => {
  const { project, context, fake, dialog } = openProject();
  const sms = channelOfType(project, "sms_plusofon");
  const bySms = addDialog(project, { channel: sms });
  sms.active = false;
  const off = await recipientIn(context(), bySms.id);
  assert.throws(() => checkActive(off), /the channel "SMS" \(sms_plusofon\) is switched off/);
  sms.active = true;
  fake.resetRequests();
  checkActive(await recipientIn(context(), dialog.id));
  assert.deepEqual(fake.requestsTo("/channels"), []);
  checkActive(await recipientIn(context(), bySms.id));
  checkActive({});
});

Deno.test("a known client is reached in their dialog of that channel, or else at their address", async () => {
  const { named, dialog, anna } = openProject();
  for (const input of [anna.id, "smith anna", "8 999 000 11 22", "ANNA@example.test"]) {
    assert.equal((await named(input, "Telegram")).dialog.id, dialog.id);
    for (const [type, address] of [["sms_plusofon", { phone: ANNA.phone }], ["email", { email: ANNA.email }]]) {
      const found = await named(input, type);
      assert.deepEqual([found.dialog, found.client.id, found.channel.type], [undefined, anna.id, type]);
      assert.deepEqual(found.address, address);
    }
  }
});

Deno.test("a client's dialog is found though their latest is in another channel", async () => {
  const { project, named, dialog, anna, fake } = openProject();
  const mail = addDialog(project, { client: anna, channel: channelOfType(project, "email") });
  customerWrites(project, mail, "Anyone?");
  assert.equal((await named(ANNA.name, "Telegram")).dialog.id, dialog.id);
  assert.equal((await named(ANNA.name, "email")).dialog.id, mail.id);
  assert.equal(fake.requestsTo("/messages").length, 2, "Neither needs the client's whole history.");
});

Deno.test("a latest dialog that is another's, or in another channel, is not used", async () => {
  const { context, dialog, anna } = openProject();
  const [client, channel] = [{ id: anna.id }, { id: dialog.channelId }];
  for (const details of [{ channel }, { channel, client: { id: "other" } }, { client }, { client, channel: {} }]) {
    const own = context();
    own.api.getDialog = (id) => Promise.resolve({ id, ...details });
    const found = await recipientNamed(own, ANNA.name, "Telegram");
    assert.deepEqual([found.dialog, found.address], [undefined, { phone: ANNA.phone }]);
  }
});

Deno.test("a person's own dialog is found behind the group chats that are filed under them", async () => {
  const { named, group, anna, dialog } = openProject();
  for (const _ of [1, 2]) group(anna);
  assert.equal((await named(ANNA.name, "Telegram")).dialog.id, dialog.id);
});

Deno.test("a group chat is the dialog only of a client who has no person's address", async () => {
  const { project, named, group } = openProject();
  for (const fields of [{ phone: "+79995554433" }, { email: "bob@example.test" }]) {
    const { clientId, id } = group(addClient(project, fields));
    await assert.rejects(named(clientId, "Telegram"), ({ prose, hint }) => {
      assert.match(prose.en, /only a group chat was found for "Guest \d" .* in "Telegram"/);
      return hint.en.endsWith(id);
    });
  }
  for (const fields of [{}, { phone: "-100123" }]) {
    const { clientId, id } = group(addClient(project, fields));
    assert.equal((await named(clientId, "Telegram")).dialog.id, id);
  }
});

/** A call for which Teletype says that these dialogs are someone else's. */
function disowning({ context }, ...dialogs) {
  const [own, { api }] = [context(), context()];
  own.api.getDialog = async (id) => ({
    ...await api.getDialog(id),
    ...dialogs.some((dialog) => dialog.id === id) && { client: { id: "other" } },
  });
  return own;
}

Deno.test("behind another's dialog comes the client's own, or else their address", async () => {
  for (const kind of ["chat", "group"]) {
    const opened = openProject();
    const latest = opened[kind](opened.anna);
    const find = (...dialogs) => recipientNamed(disowning(opened, ...dialogs), ANNA.name, "Telegram");
    assert.equal((await find(latest)).dialog.id, opened.dialog.id);
    const { dialog, address } = await find(latest, opened.dialog);
    assert.deepEqual([dialog, address], [undefined, { phone: ANNA.phone }]);
  }
});

Deno.test("a history that was read only in part does not prove that there is no own dialog", async () => {
  const opened = openProject();
  const latest = opened.group(opened.anna);
  for (let count = 0; count < 100; count++) customerWrites(opened.project, latest, "More", { at: TEST_NOW + 9000 });
  opened.fake.inject({ on: ({ params }) => params.page === "2", kind: "error", times: 9 });
  await assert.rejects(recipientNamed(disowning(opened, latest), ANNA.name, "Telegram"), /only a group chat/);
});

Deno.test("an own dialog that has only just been opened, and is empty, is found", async () => {
  const { project, context, group } = openProject();
  const bob = addClient(project, { phone: "+79995554433" });
  const links = [group(bob), addDialog(project, { client: bob })];
  const [own, { id }] = [context(), links[1]];
  own.api.getLatestDialog = () => Promise.resolve(links.shift());
  assert.equal((await recipientNamed(own, bob.id, "Telegram")).dialog.id, id);
});

Deno.test("an address is refused if another client's dialog in that channel has it", async () => {
  const { project, named, chat } = openProject();
  const [mail, sms] = ["email", "sms_plusofon"].map((type) => channelOfType(project, type));
  chat(addClient(project, { name: ANNA.email }), { channel: mail });
  const bob = addClient(project, { name: "Bob", phone: ANNA.phone });
  chat(bob, { channel: sms });
  await assert.rejects(named(ANNA.name, "SMS"), ({ prose, hint }) => {
    assert.match(prose.en, /"Anna Smith" .* has no dialog in "SMS" .* the dialog of "Bob"/);
    return hint.en.endsWith(bob.id);
  });
  assert.deepEqual((await named(ANNA.name, "whatsapp_edna")).address, { phone: ANNA.phone });
  assert.deepEqual((await named(ANNA.name, "email")).address, { email: ANNA.email });
});

Deno.test("an e-mail address that is only a client's name does not name them", async () => {
  const { project, context, chat } = openProject();
  const { clientId } = chat(addClient(project, { name: "boss@example.test" }));
  await assert.rejects(clientNamed(context().api, "boss@example.test"), ({ reason, prose, hint }) => {
    assert.deepEqual([reason, prose.en], ["unknown", 'No client has the e-mail "boss@example.test".']);
    return hint.en.endsWith(`"boss@example.test" id ${clientId}`);
  });
});

Deno.test("a client without a channel is refused with their five latest dialogs, if they have any", async () => {
  const { project, context, chat, anna } = openProject();
  const offers = (input, api = context().api) =>
    askForChannel(api, input).catch(({ prose, hint }) => {
      assert.match(prose.en, /client needs channel/);
      return hint.en.split("\n").slice(1);
    });
  const latest = project.channels.slice(1, 6).map((channel) =>
    `- "${channel.name}" dialog_id ${chat(anna, { channel }).id}`
  );
  assert.deepEqual(await offers(ANNA.name), ["Their latest dialogs:", ...latest.reverse()]);
  const empty = addDialog(project);
  assert.equal((await offers(empty.clientId))[1], `- "?" dialog_id ${empty.id}`);
  const { api } = context();
  api.listMessages = () => Promise.resolve({ items: [{ id: "m", dialogId: empty.id }], page: 1, pageSize: 1 });
  assert.equal((await offers(empty.clientId, api))[1], `- "?" dialog_id ${empty.id}`);
  assert.deepEqual(await offers("+79995554433"), []);
});

Deno.test("an address reaches its owner, never a client who took it for a name", async () => {
  const { project, named } = openProject();
  const impostors = [{ name: "@vera" }, { name: "vera@example.test", email: "a@b.cd" }, { name: "ivan@example.test" }];
  for (const fields of impostors) addDialog(project, { client: addClient(project, fields) });
  for (
    const [input, channel, address] of [
      ["@vera", "Telegram", { username: "vera" }],
      ["vera@example.test", "email", { email: "vera@example.test" }],
      ["ivan@example.test", "email", { email: "ivan@example.test" }],
      ["new@example.test", "email", { email: "new@example.test" }],
      ["+7 999 555 44 33", "SMS", { phone: "+79995554433" }],
    ]
  ) {
    const found = await named(input, channel);
    assert.deepEqual([found.client, found.dialog, found.address], [undefined, undefined, address]);
  }
});

Deno.test("a client who is unknown, ambiguous or could not be looked up is not taken for a new contact", async () => {
  const { project, named, fake } = openProject();
  await assert.rejects(named("Anna", "SMS"), ({ prose, hint }) => {
    assert.match(prose.en, /"Anna" is no known client/);
    return hint.en.includes(ANNA.name);
  });
  addDialog(project, { client: addClient(project, { phone: ANNA.phone }) });
  await assert.rejects(named(ANNA.phone, "SMS"), /matches more than one client/);
  fake.inject({ on: "/clients", kind: "error", times: 9 });
  await assert.rejects(named("+79995554433", "SMS"), { name: "TeletypeError" });
});

Deno.test("a channel that cannot start a dialog with them is refused, naming both", async () => {
  const { named } = openProject();
  await assert.rejects(named(ANNA.name, "Site chat"), /"Anna Smith" .* has no dialog in "Site chat" \(web_widget\)/);
  await assert.rejects(named("@vera", "email"), /"@vera" has no dialog in "Support mail"/);
});

Deno.test("a dialog's client is confirmed by id, whole name, e-mail or phone, and by nothing less", async () => {
  const { context, anna, fake } = openProject();
  const check = (client, input) => checkClient(context().api, client, input);
  const inputs = [anna.id, "smith anna", "Anna@example.test", "8 999 000-11-22"];
  for (const input of inputs) await check({ id: anna.id, ...ANNA }, input);
  assert.deepEqual(fake.requestsTo("/client/details"), []);
  for (const input of inputs) await check({ id: anna.id }, input);
  for (const input of ["Anna", "+79990001123", "order 79990001122"]) {
    await assert.rejects(check(anna, input), /does not match this dialog's client "Anna Smith"/);
  }
  await check({ id: "c1", phone: "+442079460958" }, "+44 (0)20 7946 0958");
  await check({ id: "c1", phone: "123-45-67" }, "1234567");
  await assert.rejects(check(undefined, ANNA.name), /client "Anna Smith" does not match/);
});

Deno.test("a dialog's channel is confirmed by id, whole name or type, and by nothing less", () => {
  const channel = { id: "c1", name: "Sales desk", type: "telegram" };
  for (const input of ["c1", "sales desk", "Telegram"]) checkChannel({ channel }, input);
  assert.throws(() => checkChannel({ channel }, "Sales"), /channel "Sales desk" \(telegram\), not in "Sales"/);
  assert.throws(() => checkChannel({}, "Sales"), /channel \?, not in "Sales"/);
});

Deno.test("a recipient is described by all that is known of them", () => {
  const [channel, address] = [{ name: "Sales" }, { username: "vera" }];
  const head = (...flags) => ({ messages: flags.map((isGroupChat) => ({ isGroupChat })) });
  for (
    const [recipient, expected] of [
      [{ client: { name: "Anna" }, address, channel, head: head(false) }, '"Anna" in "Sales"'],
      [{ client: { id: "c1" }, channel, head: head(false, true) }, 'c1 (group chat) in "Sales"'],
      [{ address }, 'the contact "@vera"'],
      [{}, "?"],
    ]
  ) assert.equal(describeRecipient(recipient).en, expected);
});

Deno.test("the customer's last message is the newest that is theirs", () => {
  const messages = [{ id: "c", author: "operator" }, { id: "b", author: "client" }, { id: "a", author: "client" }];
  const heads = [{ messages }, { messages: messages.slice(0, 1) }, undefined];
  assert.deepEqual(heads.map(lastFromCustomer), ["b", undefined, undefined]);
});
