import assert from "node:assert/strict";
import { HOUR } from "../../../lib/clock.ts";
import { byId, channelOfType, clientOf, LANDMARKS, operatorNamed, sentMessages } from "../../../evals/projects/mod.ts";
import { TEST_NOW } from "../../support/clock.ts";
import { ids, openApi } from "./api.ts";

Deno.test("a send is stored at the clock's time and leaves the unanswered flag set", async () => {
  const { project, clock, post, get, dialog } = openApi();
  const anna = dialog(LANDMARKS.anna);
  const question = anna.messages.at(-1);
  clock.advance(HOUR);
  const sent = await post("/message/send", { dialogId: anna.id, text: "Yes & sorry", replied_message_id: question.id });
  assert.deepEqual(sent.ids, ids(sentMessages(project)));
  const [row] = (await get("/messages", { dialogId: anna.id })).items;
  assert.deepEqual([row.text, row.status, row.client, row.repliedMessage.id], ["Yes & sorry", 30, null, question.id]);
  assert.ok(Date.parse(row.createdAt.date) >= TEST_NOW + HOUR);
  assert.equal(anna.unanswered, true);
});

Deno.test("switches decide a send's status, author and parts, and whether it answers", async () => {
  const options = { sentStatus: "sending", sentBy: "nobody", splitsAttachments: true, sendClearsUnanswered: true };
  const { project, post, dialog } = openApi(options);
  const anna = dialog(LANDMARKS.anna);
  await post("/message/send", { dialogId: anna.id, text: "Look", url: "https://cdn.example/a.JPG" });
  assert.deepEqual(
    sentMessages(project).map((
      { text, status, operatorId, attachments },
    ) => [text, status, operatorId, attachments[0]?.contentType]),
    [["Look", "sending", null, undefined], ["", "sending", null, "image/jpeg"]],
  );
  assert.equal(anna.unanswered, false);
});

Deno.test("an uploaded file wins over a URL and can be downloaded again", async () => {
  const { fake, request, get, dialog } = openApi();
  const dialogId = dialog(LANDMARKS.anna).id;
  const body = new FormData();
  body.set("dialogId", dialogId);
  body.set("url", "https://cdn.example/a.png");
  body.set("file", new File(["счёт"], "счёт 1.txt", { type: "text/plain" }));
  await request("/message/send", { method: "POST", body });
  const [attachment] = (await get("/messages", { dialogId })).items[0].attachments;
  assert.equal(attachment.filename, "счёт 1.txt");
  assert.equal(await (await fake.fetch(new Request(attachment.url))).text(), "счёт");
});

Deno.test("a refused write changes nothing, and a JSON body is refused", async () => {
  const { fake, project, request, errorOf, dialog, client } = openApi();
  const [anna, yo] = [dialog(LANDMARKS.anna), dialog(LANDMARKS.yo)];
  const channel = (type) => channelOfType(project, type).id;
  const template = { dialogId: yo.id, templateId: "follow_up" };
  const before = structuredClone(project);
  const refusals = [
    [400, "/message/send", { dialogId: anna.id, text: " " }],
    [400, "/message/send", { dialogId: anna.id, url: "file:///a" }],
    [404, "/message/send", { dialogId: "unknown", text: "Hi" }],
    [404, "/message/send", { dialogId: anna.id, text: "Hi", replied_message_id: yo.messages[0].id }],
    [400, "/channel/send-message", { channelId: channel("telegram"), clientPhone: "+79005550000" }],
    [404, "/channel/send-message", {
      channelId: channel("telegram"),
      clientPhone: "+79005550000",
      text: "Hi",
      replied_message_id: "x",
    }],
    [400, "/channel/send-message", { channelId: channel("web_widget"), clientPhone: "+79005550000", text: "Hi" }],
    [400, "/dialog/create", { channelId: channel("viber"), clientPhone: "+79005550000" }],
    [404, "/dialog/create", { channelId: channel("telegram"), clientPhone: "12345" }],
    [400, `/whatsapp-edna/send-template/${anna.channelId}`, { ...template, dialogId: anna.id }],
    [400, `/whatsapp-edna/send-template/${yo.channelId}`, { ...template, dialogId: anna.id }],
    [400, `/whatsapp-edna/send-template/${yo.channelId}`, { ...template, templateId: "unknown" }],
    [400, `/whatsapp-edna/send-template/${yo.channelId}`, { ...template, "template_options[priority]": "urgent" }],
    [403, `/message/delete/${yo.messages[0].id}`],
    [400, `/message/resend/${anna.messages[1].id}`],
    [400, `/dialog/set-operator/${anna.id}`, { operatorId: project.ownerId }],
    [400, `/client/update/${client(LANDMARKS.anna).id}`, { name: "Ann", additional_payload: "{" }],
    [400, `/client/set-custom-fields/${client(LANDMARKS.anna).id}`, { city: "Oslo" }],
    [400, `/group/set-supervisor/${project.groups[0].id}`, { operatorId: project.ownerId, isSupervisor: 1 }],
    [400, "/project/update-public-api", { api_webhook: "https://a.example", "active_webhooks[]": "new_message" }],
  ];
  for (const [code, path, params] of refusals) assert.equal(await errorOf("POST", path, params), code, path);
  const json = {
    body: JSON.stringify({ dialogId: anna.id, text: "Hi" }),
    headers: { "Content-Type": "application/json" },
  };
  assert.equal((await (await request("/message/send", { method: "POST", ...json })).json()).errors[0].code, 400);
  assert.deepEqual(project, before);
  assert.deepEqual(fake.writes().map((write) => write.changed), Array(refusals.length + 1).fill(false));
});

Deno.test("/dialog/create finds an open dialog by any spelling of the phone and hands it to the owner", async () => {
  const { project, post, dialog } = openApi();
  const yo = dialog(LANDMARKS.yo);
  const contact = { channelId: yo.channelId, clientPhone: "+79120001122" };
  await post("/channel/send-message", { ...contact, text: "Hi" });
  assert.equal(yo.operatorId, operatorNamed(project, "Мария Лебедева").id);
  assert.equal((await post("/dialog/create", contact)).id, yo.id);
  assert.equal(yo.operatorId, project.ownerId);
});

Deno.test("/channel/send-message creates a contact once, can close, and reopens with a new session", async () => {
  const { project, post } = openApi();
  const contacts = [["email", "clientEmail", "new@example.com", "email"], [
    "telegram",
    "clientUsername",
    "newbie",
    "username",
  ]];
  for (const [type, key, value, field] of contacts) {
    const params = { channelId: channelOfType(project, type).id, text: "Hi" };
    const first = await post("/channel/send-message", { ...params, [key]: value, autoClose: 1 });
    const dialog = byId(project.dialogs, first.dialog.id);
    assert.deepEqual([dialog.open, clientOf(project, dialog)[field], ids(dialog.messages)], [
      false,
      value,
      first.messages,
    ]);
    await post("/channel/send-message", { ...params, [key]: value.toUpperCase(), autoClose: 0 });
    assert.deepEqual([dialog.open, dialog.sessions.length, dialog.messages.length], [true, 2, 2]);
  }
  assert.equal(project.clients.length, 62);
});

Deno.test("a WhatsApp template is sent with its variables filled in", async () => {
  const { post, dialog } = openApi();
  const yo = dialog(LANDMARKS.yo);
  const variables = ["Семён", "42"].map((value) => ["template_params[text_variables][]", value]);
  await post(`/whatsapp-edna/send-template/${yo.channelId}`, [
    ["dialogId", yo.id],
    ["templateId", "order_ready"],
    ...variables,
  ]);
  assert.equal(yo.messages.at(-1).text, "Здравствуйте, Семён! Заказ 42 готов к выдаче.");
});

Deno.test("an outgoing message can be resent, edited and deleted", async () => {
  const { project, post, dialog } = openApi();
  const { messages } = dialog(LANDMARKS.failedDelivery);
  const message = messages.at(-1);
  assert.deepEqual(await post(`/message/resend/${message.id}`), { result: true });
  await post(`/message/update/${message.id}`, { text: "Код: 1" });
  assert.deepEqual([message.status, message.text], ["delivered", "Код: 1"]);
  await post(`/message/delete/${message.id}`);
  assert.deepEqual([messages.includes(message), project.messages.includes(message)], [false, false]);
});

Deno.test("a dialog can be marked, assigned, categorised and closed, but not reopened", async () => {
  const { project, post, get, dialog } = openApi();
  const vera = dialog(LANDMARKS.longestWait);
  const act = (action, params) => post(`/dialog/${action}/${vera.id}`, params);
  await get(`/dialog/seen/${vera.id}`);
  assert.deepEqual([vera.unread, vera.unanswered], [0, true]);
  await act("answered");
  assert.equal(vera.unanswered, false);
  await act("unanswered");
  await act("auto-assign-operator");
  assert.deepEqual([vera.unanswered, byId(project.operators, vera.operatorId).status], [true, 20]);
  await act("set-operator", { operator_id: project.operators[5].id });
  await act("set-category", { category_appointed_id: project.categories[1].id });
  await act("close");
  await act("unanswered");
  assert.deepEqual([vera.open, vera.unanswered], [false, false]);
  assert.partialDeepStrictEqual(vera.sessions[0], {
    operatorId: project.operators[5].id,
    categoryId: project.categories[1].id,
  });
});

Deno.test("client writes merge key by key, and a GET deletes a note", async () => {
  const { fake, project, post, get, client } = openApi();
  const anna = client(LANDMARKS.anna);
  const act = (action, params) => post(`/client/${action}/${anna.id}`, params);
  await act("update", { name: "Ann", additional_payload: '{"a":1}' });
  await act("update", { additional_payload: '{"b":2}' });
  assert.deepEqual([anna.name, anna.phone, anna.payload], ["Ann", "+12025550143", { a: 1, b: 2 }]);
  await act("update", { additional_payload: '{"c":3}', force_additional_payload: 1 });
  await act("set-custom-fields", { "values[city]": "Oslo", "values[a]b]": "cut" });
  assert.deepEqual([anna.payload, anna.customFields], [{ c: 3 }, { city: "Oslo", bonus_points: "1200", a: "cut" }]);
  for (const action of ["add-tag", "add-tag"]) await act(action, { tag_id: project.tags[1].id });
  await act("remove-tag", { tag_id: project.tags[0].id });
  assert.deepEqual(anna.tagIds, [project.tags[1].id]);
  const note = await act("create-note", { text: "Call back" });
  await get(`/client/delete-note/${anna.notes[0].id}`);
  assert.deepEqual(ids(anna.notes), [note.id]);
  assert.partialDeepStrictEqual(fake.writes().at(-1), {
    method: "GET",
    endpoint: "/client/delete-note",
    changed: true,
  });
});

Deno.test("a group gains and loses members, supervisors and channels", async () => {
  const { project, post, get } = openApi();
  const { id } = project.groups[0];
  const [operatorId, channelId] = [project.ownerId, project.channels[5].id];
  const before = await get(`/group/view/${id}`);
  await post(`/group/add-member/${id}`, { operatorId });
  await post(`/group/set-supervisor/${id}`, { operatorId, isSupervisor: 1 });
  await post(`/group/add-channel/${id}`, { channelId });
  await post(`/group/set-channel-visibility/${id}`, { channelId, canViewOtherDialogs: 1 });
  const [group] = await get("/groups");
  assert.deepEqual([group.supervisorIds.at(-1), group.channels.at(-1)], [operatorId, {
    channelId,
    canViewOtherDialogs: true,
  }]);
  await post(`/group/remove-member/${id}`, { operatorId });
  await post(`/group/remove-channel/${id}`, { channelId });
  assert.deepEqual(await get(`/group/view/${id}`), before);
});

Deno.test("update-public-api keeps an absent URL but switches absent events off", async () => {
  const { project, post, get } = openApi();
  const { url } = project.webhook;
  const settingsAfter = async (params) => {
    await post("/project/update-public-api", params);
    const { webhookUrl, activeWebhooks } = await get("/project/api-status");
    return [webhookUrl, activeWebhooks];
  };
  assert.deepEqual(await settingsAfter({ "active_webhooks[]": "new note" }), [url, ["new note"]]);
  assert.deepEqual(await settingsAfter({ api_webhook: "https://b.example/" }), ["https://b.example/", []]);
  assert.deepEqual(await settingsAfter({ api_webhook: "" }), [null, []]);
});
