import assert from "node:assert/strict";
import * as projects from "../../evals/projects/mod.ts";
import { DAY, MINUTE } from "../../lib/clock.ts";
import { silentObserver } from "../../lib/telemetry/observer.ts";
import { TEST_NOW } from "../support/clock.ts";
import { openDesk } from "../support/harness.ts";

const { addClient, addDialog, customerWrites, dialogsOf, LANDMARKS, named, touch } = projects;

async function openSynced() {
  const dataDir = Deno.makeTempDirSync();
  const project = projects.generateProject({ now: TEST_NOW, clients: 450, messages: 1500, longThread: 2 });
  const desk = await openDesk({ project, env: { TELETYPE_MCP_DATA_DIR: dataDir } });
  const { teletype, mirrors } = desk.app.runtime;
  await mirrors.sync(teletype.forCall(project.token, { timeLeft: () => Infinity, observer: silentObserver }));
  desk.fake.resetRequests();
  return {
    ...desk,
    /** One whom the head of neither list shows. */
    quiet: project.clients.slice(150, -150).find((client) =>
      dialogsOf(project, client)[0].messages.at(-1).at < TEST_NOW - 30 * DAY
    ),
    listPages: () => desk.fake.requestsTo("/clients").length,
    idOf: async (client) => (await desk.ok("lookup_client_profile", { client })).data.client_id,
    async [Symbol.asyncDispose]() {
      await desk.close();
      Deno.removeSync(dataDir, { recursive: true });
    },
  };
}

function rename(project, client, name) {
  client.name = name;
  touch(project);
}

Deno.test("after sync, a whole name or e-mail is found without reading the client list", async () => {
  await using desk = await openSynced();
  const { project } = desk;
  const newcomer = addClient(project, { name: "Фёкла Новая" });
  customerWrites(project, addDialog(project, { client: newcomer }), "Hello");
  assert.equal(await desk.idOf("новая фекла"), newcomer.id);
  assert.equal(await desk.idOf("Anna.Smith@example.com"), named(project.clients, LANDMARKS.anna).id);
  assert.match(await desk.fails("read_client_history", { client: LANDMARKS.namesakes }), /more than one client \(2\)/);
  assert.equal(desk.listPages(), 3);
});

Deno.test("a renamed client is found by the new name, and offered for the old", async () => {
  await using desk = await openSynced();
  const tamara = named(desk.project.clients, LANDMARKS.oldOrder);
  rename(desk.project, tamara, "Тамара Иная");
  const error = await desk.fails("lookup_client_profile", { client: LANDMARKS.oldOrder });
  assert.match(error, new RegExp(`If one of these is meant.*\n- "Тамара Иная".* id ${tamara.id}`));
  desk.clock.advance(2 * MINUTE);
  assert.equal(await desk.idOf("Тамара Иная"), tamara.id);
});

Deno.test("a new namesake shows with their next message, or else within a day", async () => {
  for (
    const wait of [
      (desk) => customerWrites(desk.project, dialogsOf(desk.project, desk.quiet)[0], "Hi"),
      (desk) => desk.clock.advance(DAY),
    ]
  ) {
    await using desk = await openSynced();
    rename(desk.project, desk.quiet, LANDMARKS.anna);
    wait(desk);
    assert.match(await desk.fails("lookup_client_profile", { client: LANDMARKS.anna }), /more than one client/);
    desk.clock.advance(2 * MINUTE);
    desk.fake.resetRequests();
    assert.match(await desk.fails("lookup_client_profile", { client: LANDMARKS.anna }), /more than one client/);
    assert.equal(desk.listPages(), 1);
  }
});

Deno.test("every read that takes a name from the copy says how old the copy is", async () => {
  await using desk = await openSynced();
  const client = LANDMARKS.anna;
  desk.clock.advance(90 * MINUTE);
  for (
    const [tool, args] of [
      ["lookup_client_profile", { client }],
      ["read_client_history", { client }],
      ["read_conversation_thread", { client }],
      ["find_conversations", { client }],
      ["find_messages", { client_id: client }],
    ]
  ) {
    const { text, data } = await desk.ok(tool, args);
    for (const field of [text, JSON.stringify(data)]) assert.match(field, /synced 1h ?30m ago: a namesake/, tool);
  }
  assert.doesNotMatch((await desk.ok("lookup_client_profile", { client: "+12025550143" })).text, /namesake/);
});

Deno.test("the copy never proves a name unique for a write", async () => {
  await using desk = await openSynced();
  rename(desk.project, desk.quiet, LANDMARKS.anna);
  const client = LANDMARKS.anna;
  assert.equal(await desk.idOf(client), desk.project.clients.find(({ phone }) => phone === "+12025550143").id);
  for (
    const [tool, args] of [
      ["send_reply_to_client", { client, channel: "whatsapp_teletype", text: "Hi", confirm: true }],
      ["annotate_client_record", { client, note: "Hi", confirm: true }],
      ["read_conversation_thread", { client, mark_seen: true, confirm: true }],
    ]
  ) assert.match(await desk.fails(tool, args), /more than one client/);
  assert.deepEqual(desk.fake.writes(), []);
});
