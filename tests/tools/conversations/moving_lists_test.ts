// Lists that change between two pages.
import assert from "node:assert/strict";
import * as projects from "../../../evals/projects/mod.ts";
import { createRandom } from "../../../evals/projects/random.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../../../lib/clock.ts";
import { TEST_NOW } from "../../support/clock.ts";
import { openDesk } from "../../support/harness.ts";
import { follow, openEmptyDesk } from "../../support/reads.ts";

const { addClient, addDialog, customerWrites, deleteMessage, generateProject, operatorWrites } = projects;

const dialogIds = (results) => results.flatMap(({ data }) => data.dialogs.map((row) => row.dialog_id));
const messageIds = (results) => results.flatMap(({ data }) => data.messages.map((row) => row.message_id));
const repeatsIn = (ids) => ids.filter((id, index) => ids.indexOf(id) !== index);
const lackedBy = (ids, rows) => rows.map(({ id }) => id).filter((id) => !ids.includes(id));

/** As behind a load balancer, or on the command line: no page is served by the process that made its cursor. */
function forgetful({ project, fake, clock }) {
  return {
    async ok(name, args) {
      await using desk = await openDesk({ project, fake, clock });
      return await desk.ok(name, args);
    },
  };
}

function chatter({ project, clock }, random, dialogs = project.dialogs) {
  for (let count = 0; count < 3; count++) {
    clock.advance(10 * SECOND);
    random.pick([customerWrites, operatorWrites])(project, random.pick(dialogs), "More news");
  }
}

for (const sort of ["recent", "longest_wait"]) {
  const setUp = () => openDesk({ project: generateProject({ now: TEST_NOW, openDialogs: 130, messages: 900 }) });

  Deno.test(`sorted by ${sort}, each dialog is listed once while people write and flag`, async () => {
    await using desk = await setUp();
    const [random, open] = [createRandom(1), desk.project.dialogs.filter(({ open }) => open)];
    const pages = await follow(desk, "find_conversations", { sort, limit: 14 }, () => {
      chatter(desk, random, open);
      random.pick(open).unanswered = true;
      projects.touch(desk.project);
    });
    assert.deepEqual([lackedBy(dialogIds(pages), open), repeatsIn(dialogIds(pages))], [[], []]);
    assert.ok(!pages.some(({ text }) => /a second time/.test(text)));
  });

  Deno.test(`sorted by ${sort}, another process skips no dialog, and warns that it may repeat one`, async () => {
    await using desk = await setUp();
    const [random, open] = [createRandom(2), desk.project.dialogs.filter(({ open }) => open)];
    const still = await follow(forgetful(desk), "find_conversations", { sort, limit: 30 });
    assert.deepEqual([dialogIds(still).length, lackedBy(dialogIds(still), open)], [open.length, []]);
    assert.ok(!still.some(({ text }) => /a second time/.test(text)));

    const args = { sort, limit: 20 };
    const pages = await follow(forgetful(desk), "find_conversations", args, () => chatter(desk, random, open));
    assert.deepEqual(lackedBy(dialogIds(pages), open), []);
    const warned = pages.filter(({ text }) => /a second time/.test(text));
    assert.ok(warned.length > 0);
    assert.deepEqual(repeatsIn(dialogIds(pages.filter((page) => !warned.includes(page)))), []);
  });
}

Deno.test("a cursor from a late page does not lose a dialog that then rises", async () => {
  await using desk = await openDesk({ project: generateProject({ now: TEST_NOW, openDialogs: 260, messages: 900 }) });
  const args = { status: "all", limit: 40 };
  const late = await desk.ok("find_conversations", { ...args, page: 4 });
  const due = projects.latestFirst(desk.project.dialogs).slice(160);
  desk.clock.advance(MINUTE);
  customerWrites(desk.project, due.at(-1), "Hello again");
  const rest = await follow(desk, "find_conversations", { ...args, cursor: late.data.next_cursor });
  assert.deepEqual(dialogIds(rest).sort(), due.map(({ id }) => id).sort());
});

Deno.test("the queue's cursor lists a wait that appears behind it", async () => {
  await using desk = await openEmptyDesk();
  const { project } = desk;
  const dialogs = [9, 8, 7, 6].map((hours) => {
    const dialog = addDialog(project, { at: TEST_NOW - DAY });
    customerWrites(project, dialog, "Help", { at: TEST_NOW - hours * HOUR });
    return dialog;
  });
  const reply = operatorWrites(project, dialogs[0], "Here", { at: TEST_NOW - HOUR, status: "sending" });
  const fail = () => projects.setDeliveryStatus(project, reply, "failed");
  const pages = await follow(desk, "triage_inbox", { limit: 2 }, fail);
  assert.deepEqual(dialogIds(pages), [1, 2, 0, 3].map((index) => dialogs[index].id));
});

for (const messageOrder of ["global", "grouped"]) {
  const setUp = () =>
    openDesk({
      project: generateProject({ now: TEST_NOW, clients: 40, messages: 700, longThread: 230 }),
      fakeOptions: { messageOrder },
    });

  /** Also writes in the dialog of the last row, or deletes that row: the cursor names it. */
  const upset = (desk, random) => ({ data }, round) => {
    const last = projects.byId(desk.project.messages, data.messages.at(-1).message_id);
    if (round > 25) return;
    chatter(desk, random);
    if (round % 3 === 0) deleteMessage(desk.project, last);
    if (round % 3 === 1) customerWrites(desk.project, projects.byId(desk.project.dialogs, last.dialogId), "And here");
  };

  Deno.test(`a plain listing gives each message once while people write (${messageOrder} order)`, async () => {
    await using desk = await setUp();
    const before = [...desk.project.messages];
    const ids = messageIds(await follow(desk, "find_messages", { limit: 35 }, upset(desk, createRandom(3))));
    assert.deepEqual([lackedBy(ids, before), repeatsIn(ids)], [[], []]);
  });

  Deno.test(`a plain listing skips nothing when other processes go on with it (${messageOrder} order)`, async () => {
    await using desk = await setUp();
    const before = [...desk.project.messages];
    const change = upset(desk, createRandom(4));
    const between = (result, round) => round < 7 && change(result, round);
    const pages = await follow(forgetful(desk), "find_messages", { limit: 50 }, between);
    assert.deepEqual(lackedBy(messageIds(pages), before), []);
    assert.deepEqual(repeatsIn(messageIds(pages.filter(({ text }) => !/a second time/.test(text)))), []);
  });

  Deno.test(`a client's messages come newest first, each once, from any process (${messageOrder} order)`, async () => {
    await using desk = await openEmptyDesk({ fakeOptions: { messageOrder } });
    const { project } = desk;
    const client = addClient(project);
    const dialogs = project.channels.slice(0, 3).map((channel) => addDialog(project, { client, channel, at: 0 }));
    const written = Array.from(
      { length: 12 },
      (_, n) => customerWrites(project, dialogs[n % 3], `zebra ${n}`, { at: TEST_NOW - (20 - n) * HOUR }),
    );
    const args = { client_id: client.id, query: "zebra", limit: 3 };
    const pages = await follow(forgetful(desk), "find_messages", args, (_, round) => {
      desk.clock.advance(MINUTE);
      customerWrites(project, dialogs[round % 3], "zebra again");
    });
    assert.deepEqual(messageIds(pages), written.map(({ id }) => id).reverse());
  });
}

for (const status of ["open", "unanswered", "all"]) {
  Deno.test(`longest_wait finds the oldest wait at the far end of a list that is cut (status ${status})`, async () => {
    const project = generateProject({ now: TEST_NOW, openDialogs: 150 });
    const oldest = addDialog(project, { at: TEST_NOW - 400 * DAY });
    customerWrites(project, oldest, "Anyone?", { at: TEST_NOW - 400 * DAY });
    await using desk = await openDesk({ project, fakeOptions: { maxPageSize: 10 } });
    const on = ({ endpoint, params }) => endpoint === "/dialogs" && params.page === "3";
    desk.fake.inject({ on, kind: "error", status: 400, times: Infinity });
    const { data, text } = await desk.ok("find_conversations", { status, sort: "longest_wait" });
    assert.deepEqual([data.dialogs[0].dialog_id, data.search_truncated], [oldest.id, true]);
    assert.match(text, /Others may be waiting too, and for longer/);
  });
}

Deno.test("with status all, longest_wait goes on from the waits to every other dialog", async () => {
  await using desk = await openDesk();
  const pages = await follow(desk, "find_conversations", { status: "all", sort: "longest_wait", limit: 9 });
  assert.deepEqual(dialogIds(pages).sort(), desk.project.dialogs.map(({ id }) => id).sort());
  const others = pages.flatMap(({ data }) => data.dialogs).filter((row) => row.waiting_since === undefined);
  const times = others.map((row) => row.last_message_at);
  assert.deepEqual(times, times.toSorted().reverse());
});

Deno.test("a client's history that is too large for one result goes on by its cursor", async () => {
  await using desk = await openEmptyDesk();
  const { project } = desk;
  const client = addClient(project);
  const dialogs = project.channels.slice(0, 5).map((channel) => addDialog(project, { client, channel, at: 0 }));
  const written = Array.from({ length: 100 }, (_, n) => {
    const at = TEST_NOW - (200 - n) * HOUR;
    return customerWrites(project, dialogs[n % 5], "Очень длинная жалоба. ".repeat(45), { at });
  });
  const args = { client: client.id, dialogs_limit: 5, messages_per_dialog: 20 };
  const pages = await follow(desk, "read_client_history", args, () => {
    desk.clock.advance(MINUTE);
    written.push(customerWrites(project, dialogs[0], "Any news?"));
  });
  const shown = pages.flatMap(({ data }) => data.dialogs);
  assert.ok(pages.length > 1 && pages.slice(0, -1).every(({ data }) => data.has_more));
  assert.deepEqual(shown.map((row) => row.dialog_id).sort(), dialogs.map(({ id }) => id).sort());
  assert.deepEqual(shown.map((row) => row.messages_count), [20, 20, 20, 20, 20]);
});
