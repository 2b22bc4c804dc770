import assert from "node:assert/strict";
import { channelOfType, dialogsOf, LANDMARKS, named, sentMessages } from "../../evals/projects/mod.ts";
import { scanAll } from "../../lib/teletype/mod.ts";
import { connect } from "./connect.ts";

async function readEverything(wire) {
  const { api, project } = connect({ wire, pairLimit: false });
  const anna = named(project.clients, LANDMARKS.anna);
  const dialog = dialogsOf(project, anna).find(({ sessions }) => sessions.length > 1);
  const groupChat = project.dialogs.find(({ memberIds }) => memberIds.length > 0);
  const read = {
    messages: await scanAll(api, (api, paging) => api.listMessages(paging)),
    dialogs: (await api.listDialogs()).items,
    details: await api.getDialog(dialog.id),
    sessions: (await api.listSessions(dialog.id)).sort((a, b) => a.createdAt - b.createdAt),
    session: await api.getSession(dialog.sessions[0].id),
    members: await api.listGroupChatMembers(groupChat.id),
    clients: (await api.listClients()).items.map(({ id, name, phone, email }) => ({ id, name, phone, email })),
    tagNames: (await api.getClient(anna.id)).tags.map(({ name }) => name),
    latest: (await api.getLatestDialog(anna.id)).id,
    noDialog: await api.getLatestDialog(anna.id, { channelType: "vk" }),
    fields: await api.getCustomFields(anna.id),
    noFields: await api.getCustomFields(named(project.clients, LANDMARKS.joanna).id),
    notes: await api.listNotes(anna.id),
    channels: (await api.channels()).map(({ id, name, type, active }) => ({ id, name, type, active })),
    tags: await api.tags(),
    categories: await api.categories(),
    templates: (await api.templates()).map(({ id, name, text, directory }) => ({ id, name, text, directory })),
    directories: await api.listTemplateDirectories(),
    groups: (await api.groups()).map(({ name, operatorIds }) => ({ name, operatorIds })),
    group: await api.getGroup(project.groups[0].id),
    project: await api.project(),
    operators: await api.operators(),
    balance: await api.getBalance(),
    tariff: await api.getTariff(),
    status: await api.getApiStatus(),
  };
  // The brief form of a last message has neither.
  for (const { lastMessage } of read.dialogs) Object.assign(lastMessage, { createdAt: undefined, status: undefined });
  return {
    project,
    anna,
    dialog,
    read: JSON.parse(JSON.stringify(read, (key, value) => key === "raw" ? undefined : value)),
  };
}

Deno.test("what is read agrees with the project", async () => {
  const { project, anna, dialog, read } = await readEverything("likely");
  assert.deepEqual(
    read.messages.map(({ id, createdAt, author, status, sessionId }) => [id, createdAt, author, status, sessionId]),
    project.messages.toReversed().map((
      { id, at, author, status, sessionId },
    ) => [id, at, author === "customer" ? "client" : "operator", status, sessionId]),
  );
  assert.deepEqual(read.dialogs.filter(({ isOpen }) => isOpen).length, 32);
  assert.deepEqual([read.details.client.id, read.details.appealId], [anna.id, dialog.sessions.at(-1).id]);
  assert.deepEqual(
    read.sessions.map(({ closedAt }) => closedAt ?? null),
    dialog.sessions.map(({ closedAt }) => closedAt),
  );
  assert.deepEqual([read.fields, read.noFields, read.noDialog], [anna.customFields, {}, undefined]);
  assert.deepEqual(
    read.notes.map(({ text, createdAt }) => [text, createdAt]),
    anna.notes.map(({ text, at }) => [text, at]),
  );
  assert.deepEqual(read.channels, project.channels);
  assert.deepEqual(read.categories.map(({ id, name }) => ({ id, name })), project.categories);
  assert.deepEqual(read.templates.map(({ text }) => text).sort(), project.templates.map(({ text }) => text).sort());
  assert.deepEqual(
    read.operators.map(({ name }) => name),
    project.operators.map((o) => `${o.firstName} ${o.lastName}`),
  );
  assert.deepEqual([read.project.ownerId, read.balance.balance], [project.ownerId, project.balance]);
  assert.deepEqual(read.status.activeWebhooks, project.webhook.events);
  assert.ok(read.messages.some(({ text }) => text.startsWith("Hello,\n\nInvoice INV-2207 shows")));
});

Deno.test("every wire form decodes to the same model", async () => {
  const { read: expected } = await readEverything("likely");
  for (const wire of ["alternate", { seed: 1 }, { seed: 2 }, { seed: 3 }, { dates: "no_offset" }]) {
    assert.deepEqual((await readEverything(wire)).read, expected);
  }
});

Deno.test("messages are sent, changed and removed", async () => {
  const { api, project } = connect({ sentStatus: "failed" });
  const edna = channelOfType(project, "whatsapp_edna");
  const dialog = project.dialogs.find(({ channelId }) => channelId === edna.id);
  const file = new File(["a,b"], "счёт.csv", { type: "text/csv" });
  const [id] = await api.sendMessage(dialog.id, { text: "1+1=2 & так", file, repliedMessageId: dialog.messages[0].id });
  const [sent] = sentMessages(project);
  assert.deepEqual([sent.id, sent.text, sent.attachments[0].name], [id, "1+1=2 & так", "счёт.csv"]);
  assert.equal(sent.repliedToId, dialog.messages[0].id);
  await api.updateMessage(id, "corrected");
  assert.equal(sent.text, "corrected");
  assert.equal(await api.resendMessage(id), true);
  await api.deleteMessage(id);
  assert.deepEqual(sentMessages(project), []);

  const [{ id: templateId }] = project.wabaTemplates;
  await api.sendWhatsappTemplate(edna.id, {
    dialogId: dialog.id,
    templateId,
    params: { text_variables: ["Аня", "77"] },
  });
  assert.match(sentMessages(project)[0].text, /Аня/);
  const opened = await api.sendToChannel(edna.id, { phone: "+79990009999" }, { text: "Hello", autoClose: true });
  assert.deepEqual([opened.dialog.id, opened.messageIds], [project.dialogs.at(-1).id, [sentMessages(project)[1].id]]);
  assert.equal(project.dialogs.at(-1).open, false);
  assert.equal((await api.createDialog(edna.id, { phone: "+79990008888" })).id, project.dialogs.at(-1).id);
});

Deno.test("dialogs, clients, groups and the webhook are changed", async () => {
  const { api, project } = connect();
  const dialog = project.dialogs.find(({ unanswered, unread, operatorId }) => unanswered && unread && !operatorId);
  const [operator, category, tag, group, channel] = [
    project.operators[1],
    project.categories[1],
    project.tags[1],
    project.groups[0],
    project.channels.at(-1),
  ];
  await api.autoAssignOperator(dialog.id);
  assert.ok(dialog.operatorId);
  await api.setOperator(dialog.id, operator.id);
  await api.setCategory(dialog.id, category.id);
  await api.markSeen(dialog.id);
  await api.markAnswered(dialog.id);
  assert.deepEqual([dialog.operatorId, dialog.categoryId, dialog.unread, dialog.unanswered], [
    operator.id,
    category.id,
    0,
    false,
  ]);
  await api.markUnanswered(dialog.id);
  assert.equal(dialog.unanswered, true);

  const client = named(project.clients, LANDMARKS.joanna);
  await api.updateClient(client.id, { name: "Jo", additionalPayload: { a: [1] }, replacePayload: true });
  await api.setCustomFields(client.id, { "номер заказа": "42" });
  await api.addTag(client.id, tag.id);
  const noteId = await api.createNote(client.id, "Call back");
  assert.deepEqual([client.name, client.payload, client.customFields], ["Jo", { a: [1] }, { "номер заказа": "42" }]);
  assert.deepEqual([client.tagIds, client.notes[0].id], [[tag.id], noteId]);
  await api.removeTag(client.id, tag.id);
  await api.deleteNote(noteId);
  assert.deepEqual([client.tagIds, client.notes], [[], []]);

  await api.addGroupMember(group.id, operator.id);
  await api.setGroupSupervisor(group.id, operator.id, true);
  await api.addGroupChannel(group.id, channel.id);
  await api.setGroupChannelVisibility(group.id, channel.id, false);
  assert.ok(group.supervisorIds.includes(operator.id));
  assert.deepEqual(group.channels.at(-1), { channelId: channel.id, canViewOtherDialogs: false });
  await api.removeGroupChannel(group.id, channel.id);
  assert.ok(group.channels.every(({ channelId }) => channelId !== channel.id));

  await api.setWebhook({ url: "https://hooks.example.test/a", events: ["new message", "new note"] });
  assert.deepEqual([project.webhook.url, project.webhook.events], ["https://hooks.example.test/a", [
    "new message",
    "new note",
  ]]);
});
