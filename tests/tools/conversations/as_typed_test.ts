// Input as a support lead types it gives the clean input's result, or says why not.
import assert from "node:assert/strict";
import { LANDMARKS } from "../../../evals/projects/mod.ts";
import { openDesk } from "../../support/harness.ts";

Deno.test("a client is found in quotes, or by a contact with words around it", async () => {
  await using desk = await openDesk();
  for (
    const [client, contact] of [
      ["«Семен Королев»", "8 (912) 000-11-22"],
      ["тел. 8 912 000 11 22", "8 (912) 000-11-22"],
      ["Anna Smith <anna.smith@example.com>", "+12025550143"],
      ["mailto:anna.smith@example.com", "+12025550143"],
      ["Иван Петров, +7 911 000-20-02", "79110002002"],
    ]
  ) assert.equal((await desk.ok("lookup_client_profile", { client })).data.phone, contact, client);
  const contradicted = await desk.fails("lookup_client_profile", { client: "Вера Лунина +79110002002" });
  assert.match(contradicted, /No client is known[^]*Иван Петров/);
});

Deno.test("a typo or a case ending selects nobody, and the one who may be meant is offered", async () => {
  await using desk = await openDesk();
  for (const [client, meant] of [["Веры Луниной", LANDMARKS.longestWait], ["Ana Smiht", LANDMARKS.anna]]) {
    assert.match(await desk.fails("read_client_history", { client }), new RegExp(`No client[^]*"${meant}".* id `));
  }
  assert.match(await desk.fails("read_client_history", { client: "@vera_lunina" }), /does not tell clients' usernames/);
});

Deno.test("namesakes are listed with their last message, latest first", async () => {
  await using desk = await openDesk();
  const text = await desk.fails("lookup_client_profile", { client: LANDMARKS.namesakes });
  assert.match(text, /79110002002" last_message_at 2026-03-12 08:25[^]*79110001001" last_message_at 2026-03-12 07:25/);
});

Deno.test("the beginning of a phone is found whether it is stored with +7 or 8", async () => {
  await using desk = await openDesk();
  assert.ok((await desk.ok("list_clients", { phone: "+7 912 000" })).text.includes(LANDMARKS.yo));
  assert.ok((await desk.ok("list_clients", { phone: "8 (999) 000" })).text.includes(LANDMARKS.longestWait));
});

Deno.test("messages are searched by a client's name, and an unknown id is named", async () => {
  await using desk = await openDesk();
  const { data, text } = await desk.ok("find_messages", { query: "order", client_id: "anna smith" });
  assert.deepEqual([data.messages.length, data.search_scope], [2, "client"]);
  assert.match(text, /Searched: this client's dialogs, "Anna Smith"/);
  assert.match(await desk.fails("find_messages", { client_id: "x".repeat(64) }), /No client is known/);
  assert.match(await desk.fails("find_messages", { dialog_id: "x".repeat(64) }), /No dialog has the id/);
});

Deno.test("a channel's name that fits others too says which were left out", async () => {
  await using desk = await openDesk();
  for (const tool of ["triage_inbox", "find_conversations", "find_messages"]) {
    assert.match((await desk.ok(tool, { channel: "whatsapp" })).text, /"WhatsApp", not "WhatsApp Business"/);
    assert.doesNotMatch((await desk.ok(tool, { channel: "telegram" })).text, /This covers/);
  }
  const args = { resource: "channels", channel_type: "whatsapp" };
  assert.match(await desk.fails("list_workspace_metadata", args), /No channel has the type[^]*whatsapp_edna/);
});

Deno.test("an empty or partial answer does not pass for more than it is", async () => {
  await using desk = await openDesk();
  const textOf = async (tool, args) => (await desk.ok(tool, args)).text;
  assert.match(await textOf("triage_inbox", { channel: "sms", operator: "nobody" }), /^Nobody .* under these filters/);
  assert.match(await textOf("find_conversations", { query: "784512", status: "all" }), /only the last message/);
  assert.match(await textOf("find_conversations", { page: 9 }), /ends before this page/);
  assert.match(await textOf("read_conversation_thread", { client: LANDMARKS.anna }), /client's latest dialog/);
  assert.match(await textOf("get_support_report", { since: "today", until: "today" }), /not over yet/);
  assert.doesNotMatch(await textOf("get_support_report", {}), /not over yet/);
});

Deno.test("candidates whose names suffice are listed without ids", async () => {
  await using desk = await openDesk();
  const text = await desk.fails("triage_inbox", { operator: "Мария" });
  assert.match(text, /whole name if no id is shown:\n- "Мария Лебедева" "\S+"\n- "Мария Котова" "\S+"$/);
  desk.project.channels[1].name = desk.project.channels[2].name = "Sales";
  assert.ok((await desk.fails("triage_inbox", { channel: "sales" })).includes(desk.project.channels[2].id));
});
