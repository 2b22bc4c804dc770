import assert from "node:assert/strict";
import { addClient, addDialog, addNote, customerWrites, LANDMARKS, named } from "../../../evals/projects/mod.ts";
import { DAY } from "../../../lib/clock.ts";
import { TEST_NOW } from "../../support/clock.ts";
import { follow, latestDialog, testBothWires } from "../../support/reads.ts";

const idsOf = ({ data }) => data.clients.map((row) => row.client_id);

testBothWires("list_clients gives every client once, by page or by cursor as clients arrive", async (desk) => {
  const all = desk.project.clients.map(({ id }) => id).reverse();
  const second = await desk.ok("list_clients", { page: 2, limit: 25 });
  assert.deepEqual([idsOf(second), second.data.next_page, second.data.total_items], [all.slice(25, 50), 3, 60]);
  const last = await desk.ok("list_clients", { page: 3 });
  assert.deepEqual([last.data.total_returned, last.data.has_more, last.data.next_page], [20, false, null]);
  const results = await follow(desk, "list_clients", { limit: 13 }, () => addDialog(desk.project));
  assert.deepEqual(results.flatMap(idsOf), all);
});

testBothWires("list_clients finds a phone in any spelling, and refuses a name", async (desk) => {
  for (const [phone, name] of [["+7 912 000 11 22", LANDMARKS.yo], [89990001122, LANDMARKS.longestWait]]) {
    assert.deepEqual(idsOf(await desk.ok("list_clients", { phone })), [named(desk.project.clients, name).id]);
  }
  assert.equal((await desk.ok("list_clients", { phone: "000-11-22" })).data.total_returned, 2);
  assert.match(await desk.fails("list_clients", { phone: "Anna" }), /not a phone[^]*lookup_client_profile/);
});

testBothWires("a profile has tags, fields, notes and dialogs however old", async (desk) => {
  const { data, text } = await desk.ok("lookup_client_profile", { client: "smith anna" });
  assert.deepEqual([data.tags, data.custom_fields], [["VIP"], { city: "Boston", bonus_points: "1200" }]);
  assert.deepEqual(data.notes.map((note) => note.created_at), ["2026-01-31T12:00:00+03:00"]);
  assert.deepEqual(data.recent_dialogs.map((row) => [row.channel, row.status]), [
    ["WhatsApp", "open"],
    ["Support mail", "closed"],
  ]);
  assert.deepEqual(data.partial_errors, []);
  assert.match(text, /Tags: VIP[^]*"Boston"[^]*design studio[^]*Support mail/);

  desk.fake.resetRequests();
  const args = { client: data.client_id, include_notes: false, include_dialog_history: false };
  const bare = await desk.ok("lookup_client_profile", args);
  assert.deepEqual([bare.data.tags, bare.data.notes, bare.data.recent_dialogs], [["VIP"], [], []]);
  assert.equal(desk.fake.requests.length, 2);
});

testBothWires("namesakes are listed, never chosen from", async (desk) => {
  const ids = desk.project.clients.filter(({ name }) => name === LANDMARKS.namesakes).map(({ id }) => id);
  for (const tool of ["lookup_client_profile", "read_client_history", "read_conversation_thread"]) {
    const error = await desk.fails(tool, { client: "петров иван" });
    assert.ok(ids.length === 2 && ids.every((id) => error.includes(id)), tool);
  }
});

testBothWires("a part of a profile that failed is named, not shown as empty", async (desk) => {
  for (const on of ["/client/details", "/client/notes-list", "/messages"]) {
    desk.fake.inject({ on, kind: "error", times: Infinity });
  }
  const { data, text } = await desk.ok("lookup_client_profile", { client: LANDMARKS.anna });
  assert.deepEqual([data.tags, data.notes, data.custom_fields.city], [undefined, undefined, "Boston"]);
  assert.deepEqual(data.partial_errors.map((error) => error.split(":")[0]), ["notes", "recent_dialogs", "tags"]);
  assert.match(text, /tags: could not be read/);
  assert.doesNotMatch(text, /Tags: none/);
});

testBothWires("notes over the token cap follow by cursor", async (desk) => {
  const client = named(desk.project.clients, LANDMARKS.joanna);
  for (let day = 1; day <= 300; day++) addNote(desk.project, client, `Call ${day}`, { at: TEST_NOW - day * DAY });
  const results = await follow(desk, "lookup_client_profile", { client: client.id });
  assert.ok(results.length > 1);
  assert.deepEqual(results.flatMap(({ data }) => data.notes.map(({ id }) => id)), client.notes.map(({ id }) => id));
});

for (const messageOrder of ["global", "grouped"]) {
  testBothWires(`a history reaches a dialog behind pages of newer messages in ${messageOrder} order`, async (desk) => {
    const { project } = desk;
    const client = named(project.clients, LANDMARKS.longThread);
    const old = addDialog(project, { client, channel: project.channels[4], at: TEST_NOW - 900 * DAY });
    customerWrites(project, old, "Long ago", { at: TEST_NOW - 900 * DAY });
    const args = { client: "нестеров аркадий", dialogs_limit: 1, messages_per_dialog: 3 };
    const { data } = await desk.ok("read_client_history", args);
    const [thread] = data.dialogs;
    assert.deepEqual([data.dialogs_total, data.has_more, thread.messages_total], [2, true, 60]);
    const newest = latestDialog(project, client.name).messages.slice(-3);
    assert.deepEqual(thread.messages.map((row) => row.message_id), newest.map(({ id }) => id));
    const older = await desk.ok("read_client_history", { ...args, page: 2 });
    assert.deepEqual([older.data.dialogs[0].dialog_id, older.data.has_more], [old.id, false]);
    assert.match(older.text, /Support mail \| unanswered \| messages: 1\/1[^]*"Long ago"/);
  }, { fakeOptions: { messageOrder, maxPageSize: 20 } });
}

testBothWires("a history says what it could not read, and keeps the messages it has", async (desk) => {
  desk.fake.inject({ on: "/dialog/details", kind: "error", times: Infinity });
  const lastPage = ({ endpoint, params }) => endpoint === "/messages" && params.page === "3";
  desk.fake.inject({ on: lastPage, kind: "error", times: Infinity });
  const { data, text } = await desk.ok("read_client_history", { client: LANDMARKS.longThread });
  assert.deepEqual([data.dialogs[0].status, data.dialogs[0].messages_count], [undefined, 10]);
  assert.match(text, /Incomplete: 40 of 60[^]*status: could not be read/);
}, { fakeOptions: { maxPageSize: 20 } });

testBothWires("a dialog with no messages yet is among its client's", async (desk) => {
  const { id } = addDialog(desk.project, { client: addClient(desk.project, { name: null, phone: "+79995550000" }) });
  const client = "8 999 555 00 00";
  const { data } = await desk.ok("read_client_history", { client });
  assert.deepEqual([data.client_name, data.dialogs[0].dialog_id, data.dialogs[0].channel], [
    "+79995550000",
    id,
    "Telegram",
  ]);
  assert.equal((await desk.ok("find_conversations", { client })).data.dialogs[0].dialog_id, id);
  assert.equal((await desk.ok("read_conversation_thread", { client })).data.messages_count, 0);
});
