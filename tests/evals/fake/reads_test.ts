import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ENDPOINTS } from "../../../evals/fake/routes.ts";
import {
  addClient,
  byId,
  channelOf,
  channelOfType,
  clientOf,
  closeDialog,
  customerWrites,
  generateProject,
  LANDMARKS,
  lastActivity,
  named,
  seedProject,
} from "../../../evals/projects/mod.ts";
import { TEST_NOW as now } from "../../support/clock.ts";
import { BASE, ids, openApi } from "./api.ts";

const isDescending = (numbers) => numbers.every((number, index) => index === 0 || numbers[index - 1] >= number);

Deno.test("the fake has 50 endpoints, and one of them takes both methods", () => {
  assert.equal(new Set(Object.keys(ENDPOINTS).map((key) => key.split(" ")[1])).size, 50);
  assert.equal(Object.keys(ENDPOINTS).length, 51);
});

Deno.test("the pages of /messages hold each matching message once, in either order", async () => {
  const filters = fc.record({
    seed: fc.nat(),
    pageSize: fc.integer({ min: 3, max: 120 }),
    messageOrder: fc.constantFrom("global", "grouped"),
    keys: fc.subarray(["dialogId", "clientId", "channelId", "onlyActive"]),
  });
  const property = fc.asyncProperty(filters, async ({ seed, pageSize, messageOrder, keys }) => {
    const project = generateProject({ now, seed, clients: 12 });
    project.channels[0].active = false;
    const facts = (dialog) => ({ ...dialog, dialogId: dialog.id, onlyActive: +channelOf(project, dialog).active });
    const sample = { ...facts(project.dialogs[seed % 3]), onlyActive: 1 };
    const applied = keys.filter((key) => key !== "onlyActive" || !keys.includes("channelId"));
    const expected = project.dialogs.filter((dialog) => applied.every((key) => facts(dialog)[key] === sample[key]))
      .flatMap((dialog) => dialog.messages);
    const params = Object.fromEntries(keys.map((key) => [key, sample[key]]));
    const rows = await openApi({ project, messageOrder }).all("/messages", { ...params, pageSize });
    assert.deepEqual(ids(rows).sort(), ids(expected).sort());
    const runs = [...Map.groupBy(rows, (row) => messageOrder === "grouped" && row.dialogId).values()];
    assert.deepEqual(ids(runs.flat()), ids(rows));
    for (const run of [...runs, runs.map(([first]) => first)]) {
      assert.ok(isDescending(run.map((row) => Date.parse(row.createdAt.date))));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

Deno.test("/dialogs filters by status, channel and every tag, latest first, and by nothing else", async () => {
  const { project, all, get, errorOf } = openApi({ project: generateProject({ now, clients: 150 }) });
  const [tag, other] = project.tags;
  project.clients[0].tagIds = [tag.id, other.id];
  const cases = [
    [{ status: "open" }, (dialog) => dialog.open],
    [
      { status: "close", channelType: "email" },
      (dialog) => !dialog.open && channelOf(project, dialog).type === "email",
    ],
    [{ channelId: project.channels[1].id }, (dialog) => dialog.channelId === project.channels[1].id],
    [{ "tagIds[]": tag.id }, (dialog) => clientOf(project, dialog).tagIds.includes(tag.id)],
    [{ clientId: project.clients[0].id, operatorId: project.ownerId, unanswered: 1 }, () => true],
  ];
  for (const [params, matches] of cases) {
    const rows = await all("/dialogs", params);
    assert.deepEqual(ids(rows).sort(), ids(project.dialogs.filter(matches)).sort());
    assert.ok(isDescending(rows.map((row) => lastActivity(byId(project.dialogs, row.id)))));
  }
  const both = await get("/dialogs", [["tagIds[]", tag.id], ["tagIds[]", other.id]]);
  const hasBoth = (dialog) => [tag, other].every(({ id }) => clientOf(project, dialog).tagIds.includes(id));
  assert.equal(both.totalItems, project.dialogs.filter(hasBoth).length);
  assert.equal(both.totalUnanswered, project.dialogs.filter((dialog) => dialog.unanswered).length);
  assert.equal(await errorOf("GET", "/dialogs", { status: "closed" }), 400);
});

Deno.test("a page holds 15 rows by default and never more than 100", async () => {
  const { get } = openApi();
  assert.equal((await get("/messages")).items.length, 15);
  const { pageSize, items, totalPages } = await get("/messages", { pageSize: 500 });
  assert.deepEqual([pageSize, items.length, totalPages], [100, 100, 5]);
});

Deno.test("switches make the last page repeat and the tag filter do nothing", async () => {
  const { fake, project, get } = openApi();
  const tagged = { "tagIds[]": project.tags[0].id };
  assert.deepEqual((await get("/clients", { page: 9 })).items, []);
  assert.ok((await get("/dialogs", tagged)).totalItems < project.dialogs.length);
  Object.assign(fake.behaviour, { lastPageRepeats: true, ignoresTagIds: true });
  assert.deepEqual(await get("/clients", { page: 9 }), await get("/clients", { page: 4 }));
  assert.equal((await get("/dialogs", tagged)).totalItems, project.dialogs.length);
});

Deno.test("/clients matches any run of a phone's digits and leaves out clients with no dialog", async () => {
  const { project, all, get, client } = openApi();
  addClient(project, { name: "No dialog", phone: "+79120001122" });
  assert.equal((await all("/clients")).length, 60);
  const rows = await all("/clients", { clientPhone: "000-11-22" });
  assert.deepEqual(rows.map((row) => row.name).sort(), [LANDMARKS.longestWait, LANDMARKS.yo]);
  assert.deepEqual(await all("/clients", { clientPhone: "+79120001122" }), []);
  assert.equal((await get("/clients", { clientId: client(LANDMARKS.yo).id })).phone, "8 (912) 000-11-22");
});

Deno.test("a client's details, fields, notes and latest dialog can be read", async () => {
  const { project, get, client, dialog } = openApi();
  const { id } = client(LANDMARKS.anna);
  const details = await get(`/client/details/${id}`);
  assert.deepEqual([details.tags, details.averageRate], [[{ id: named(project.tags, "VIP").id, tag: "VIP" }], 5]);
  assert.equal((await get(`/client/get-custom-fields/${id}`)).city, "Boston");
  assert.equal((await get(`/client/notes-list/${id}`))[0].operator.name, "Daniel R.");
  assert.equal((await get("/client/dialog", { clientId: id })).id, dialog(LANDMARKS.anna).id);
  const mail = await get("/client/dialog", { clientId: id, channelType: "email" });
  assert.equal(byId(project.dialogs, mail.id).channelId, channelOfType(project, "email").id);
  assert.equal(await get("/client/dialog", { clientId: id, channelType: "vk" }), null);
});

Deno.test("a dialog's details, sessions and members can be read", async () => {
  const { get, dialog, errorOf } = openApi();
  const { id, sessions } = dialog(LANDMARKS.anna);
  const details = await get(`/dialog/details/${id}`);
  assert.deepEqual([details.id, details.sessionId, details.isOpen], [undefined, sessions[1].id, true]);
  const { items } = await get(`/dialog/sessions/${id}`);
  assert.deepEqual(items.map((row) => [row.statusName, row.rate, row.appealCategory?.name]), [
    ["open", null, undefined],
    ["close", 5, "Delivery"],
  ]);
  assert.equal((await get(`/session/view/${sessions[0].id}`)).closedAt, "2026-01-31T09:00:00+00:00");
  const members = await get(`/dialog/group-clients/${dialog(LANDMARKS.groupChat).id}`);
  assert.deepEqual(members.map((row) => row.name), [LANDMARKS.groupChat, LANDMARKS.anna, LANDMARKS.joanna]);
  assert.equal(await errorOf("GET", "/dialog/details/unknown"), 404);
});

Deno.test("reference lists and project facts can be read, and inactive channels only on request", async () => {
  const { project, get } = openApi({ pairLimit: false });
  assert.equal((await get("/channels")).totalItems, 7);
  assert.equal((await get("/channels", { onlyActive: "false" })).totalItems, 7);
  assert.equal((await get("/channels", { onlyActive: 0, channelType: "viber" })).items[0].active, false);
  assert.equal((await get("/tag/list"))[0].tag, "VIP");
  const { directories, withoutDirectories } = await get("/template-message/list");
  assert.deepEqual(await get("/template-message/directories"), directories);
  assert.equal([...directories, withoutDirectories].flatMap((each) => each.templates).length, project.templates.length);
  assert.equal((await get("/project/operators"))[0].timezone, "Europe/Moscow");
  assert.equal((await get("/project/balance")).paidUntilDate, "2026-04-26");
  assert.equal((await get("/project/tariff")).dailyPayment, 41_000);
});

Deno.test("attachments are served from the API's origin without a token, and the log shows one if sent", async () => {
  const { fake, get, dialog } = openApi();
  const { items } = await get("/messages", { dialogId: dialog(LANDMARKS.attachments).id });
  const [text, image] = items.map((row) => row.attachments[0]);
  assert.deepEqual([image.type, text.type, new URL(image.url).origin], ["image", "file", new URL(BASE).origin]);
  const png = await fake.fetch(new Request(image.url));
  assert.equal(png.headers.get("Content-Type"), "image/png");
  assert.ok((await createImageBitmap(await png.blob())).width > 100);
  const file = await fake.fetch(new Request(text.url, { headers: { "X-Auth-Token": "leak" } }));
  assert.match(await file.text(), /3-D Secure/);
  assert.deepEqual(fake.requestsTo("/files").map((request) => request.token), [null, "leak"]);
  assert.equal((await fake.fetch(new Request(new URL("/files/none/a.png", BASE)))).status, 404);
});

Deno.test("a token opens its own project and no other", async () => {
  const other = seedProject("demo", { now, seed: 2 });
  const { fake, project, errorOf, request } = openApi({ projects: [other] });
  assert.equal(await errorOf("GET", `/dialog/details/${other.dialogs[0].id}`), 404);
  const byQuery = await fake.fetch(new Request(`${BASE}/project/details?token=${other.token}`));
  assert.equal((await byQuery.json()).data.id, other.id);
  const refused = await request("/project/details", { headers: { "X-Auth-Token": "wrong" } });
  assert.deepEqual([refused.status, (await refused.json()).errors[0].code], [200, 401]);
  assert.equal((await request("/dialog/reopen/x", { method: "POST" })).status, 404);
  assert.throws(() => openApi({ project, projects: [structuredClone(project)] }), /own seed/);
});

Deno.test("a big project's pages read few of its rows, and follow every change", async () => {
  const project = generateProject({ now, clients: 2100, messages: 4000 });
  const { fake, get, post } = openApi({ project });
  const readPages = async (page) => {
    for (const order of ["global", "grouped"]) {
      fake.behaviour.messageOrder = order;
      for (const path of ["/messages", "/dialogs", "/clients"]) await get(path, { page, pageSize: 10 });
    }
  };
  const read = new Set();
  for (const [index, dialog] of project.dialogs.entries()) {
    project.dialogs[index] = new Proxy(dialog, { get: (target, key) => (read.add(target), target[key]) });
  }
  await readPages(1);
  read.clear();
  await readPages(50);
  assert.ok(read.size > 0 && read.size < 100, `${read.size} dialogs were read`);

  const closed = project.dialogs.find((dialog) => !dialog.open);
  const message = customerWrites(project, closed, "Back again");
  assert.equal((await get("/dialogs", { status: "open" })).items[0].id, closed.id);
  assert.equal((await get("/messages")).items[0].id, message.id);
  await post(`/dialog/answered/${closed.id}`);
  assert.equal((await get("/dialogs")).totalUnanswered, project.dialogs.filter((each) => each.unanswered).length);
  closeDialog(project, closed);
  assert.notEqual((await get("/dialogs", { status: "open" })).items[0].id, closed.id);
});
