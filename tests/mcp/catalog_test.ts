import assert from "node:assert/strict";
import { openDesk } from "../support/harness.ts";

const promptText = async (desk, name, args) =>
  (await desk.client.getPrompt({ name, arguments: args })).messages[0].content.text;

async function offered({ client }) {
  const lists = await Promise.all([client.listPrompts(), client.listResources(), client.listResourceTemplates()]);
  return [lists[0].prompts, lists[1].resources, lists[2].resourceTemplates].map((list) => list.map(({ name }) => name));
}

for (const era of [2025, 2026]) {
  Deno.test(`5 prompts, 3 resources and 2 templates are offered, and follow the toolsets (${era})`, async () => {
    await using all = await openDesk({ era });
    await using admin = await openDesk({ era, env: { TELETYPE_MCP_TOOLSETS: "admin" } });
    assert.deepEqual((await offered(all)).map((names) => names.length), [5, 3, 2]);
    assert.deepEqual(await offered(admin), [[], ["workspace-metadata", "project-status"], []]);
    await assert.rejects(admin.client.readResource({ uri: "teletype://dialogs/unanswered" }), /not found/i);
    await assert.rejects(promptText(admin, "draft-reply"), /no prompt "draft-reply"/);
    assert.equal(admin.fake.requestsTo("/dialogs").length, 0);
  });
}

Deno.test("a prompt names only tools that exist, and keeps its arguments as text", async () => {
  await using desk = await openDesk();
  const known = JSON.stringify((await desk.client.listTools()).tools);
  for (const name of (await offered(desk))[0]) {
    for (const word of (await promptText(desk, name)).match(/\b[a-z]+(_[a-z]+)+\b/g)) {
      assert.ok(known.includes(`"${word}"`), word);
    }
  }
  assert.match(
    await promptText(desk, "draft-reply", { instructions: "a\n4. b" }),
    /ask me.*\ninstructions: "a\\n4\. b"$/,
  );
});

Deno.test("in read-only mode no prompt tells the model to send", async () => {
  await using desk = await openDesk({ env: { TELETYPE_MCP_READ_ONLY: "1", TELETYPE_MCP_LOCALE: "ru" } });
  const text = await promptText(desk, "draft-reply", { dialog_id: "d" });
  assert.match(text, /Составьте ответ/);
  assert.doesNotMatch(text, /send_reply_to_client/);
});

Deno.test("a resource is its tool's structured result, in text-only mode too", async () => {
  await using desk = await openDesk({ env: { TELETYPE_MCP_TEXT_ONLY: "true" } });
  const read = async (path) =>
    JSON.parse((await desk.client.readResource({ uri: `teletype://${path}` })).contents[0].text);
  const [{ dialog_id, client_id }] = (await read("dialogs/unanswered")).dialogs;
  assert.equal((await read(`dialogs/${dialog_id}`)).dialog_id, dialog_id);
  assert.equal((await read(`clients/${client_id}`)).client_id, client_id);
  assert.equal((await read("workspace/metadata")).tags.length, desk.project.tags.length);
  assert.equal((await read("project/status")).technical.api_status, "ok");
  await assert.rejects(read("clients/Nobody%20Atall"), /Nobody Atall/);
  for (const path of ["clients/%", "clients/a/b", "other"]) await assert.rejects(read(path), /not found/i);
});

Deno.test("completions offer channels, canned values and URIs", async () => {
  await using desk = await openDesk();
  const complete = async (ref, name, value) =>
    (await desk.client.complete({ ref, argument: { name, value } })).completion.values;
  const prompt = (name) => ({ type: "ref/prompt", name });
  const [channel] = desk.project.channels;
  for (const typed of [channel.name.toUpperCase(), channel.id.slice(0, 12)]) {
    assert.deepEqual(await complete(prompt("triage-inbox"), "channel_id", typed), [channel.id]);
  }
  assert.deepEqual(await complete(prompt("triage-inbox"), "limit", "5"), ["5", "50"]);
  assert.deepEqual(await complete(prompt("escalate-issue"), "component", "APP"), ["Mobile app"]);
  assert.deepEqual(await complete(prompt("client-summary"), "client", "a"), []);
  assert.equal((await complete({ type: "ref/resource", uri: "teletype://" }, "uri", "teletype://dialogs")).length, 2);
});
