import assert from "node:assert/strict";
import * as fc from "fast-check";
import {
  addDialog,
  channelOf,
  clientOf,
  closeDialog,
  customerWrites,
  generateProject,
  inBulk,
  latestFirst,
} from "../../../evals/projects/mod.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../../../lib/clock.ts";
import { TEST_NOW } from "../../support/clock.ts";
import { openDesk } from "../../support/harness.ts";
import { follow, openEmptyDesk } from "../../support/reads.ts";

const idsIn = (results) => results.flatMap(({ data }) => data.dialogs.map((row) => row.dialog_id));
const rarely = (arbitrary) => fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });
const plain = (text) => text.toLowerCase().replaceAll("ё", "е");

function fillWith(project, count, timeOf = (index) => TEST_NOW - HOUR - index * MINUTE) {
  const dialogs = [];
  inBulk(project, () => {
    for (let index = 0; index < count; index++) {
      dialogs.push(addDialog(project, { at: timeOf(index) }));
      customerWrites(project, dialogs[index], `Question ${index}`, { at: timeOf(index) });
    }
  });
  return dialogs;
}

for (
  const fakeOptions of [
    { wire: "likely" },
    { wire: "alternate", maxPageSize: 30, ignoresTagIds: true, lastPageRepeats: true, messageOrder: "grouped" },
  ]
) {
  Deno.test(`for any filter and limit, the pages equal a brute-force filter (${fakeOptions.wire} wire)`, async () => {
    const project = generateProject({ now: TEST_NOW, seed: 5, clients: 150, openDialogs: 110, messages: 700 });
    await using desk = await openDesk({ project, fakeOptions });
    const idOf = (rows) => rarely(fc.constantFrom(...rows.map(({ id }) => id)));
    const filters = fc.record({
      status: fc.constantFrom("unanswered", "open", "close", "all"),
      channel: idOf(project.channels.slice(0, 3)),
      channel_type: rarely(fc.constantFrom("telegram", "email")),
      operator: idOf([...project.operators, { id: "unassigned" }]),
      category: idOf(project.categories),
      client: idOf(project.clients),
      tags: rarely(fc.constantFrom(...project.tags.map(({ name }) => [name]))),
      query: rarely(fc.constantFrom("ЗАКАЗ", "ов", "order")),
      since: rarely(fc.constantFrom(TEST_NOW - DAY, TEST_NOW - 30 * DAY)),
      until: rarely(fc.constant(TEST_NOW - 3 * HOUR)),
    });
    let matched = 0;
    await fc.assert(
      fc.asyncProperty(filters, fc.integer({ min: 1, max: 100 }), async (filter, wantedLimit) => {
        const { status, since = -Infinity, until = Infinity } = filter;
        const is = (wanted, value) => wanted === undefined || wanted === value;
        const expected = latestFirst(project.dialogs).filter((dialog) => {
          const [client, last] = [clientOf(project, dialog), dialog.messages.at(-1)];
          const tags = project.tags.filter(({ id }) => client.tagIds.includes(id)).map(({ name }) => name);
          return { unanswered: dialog.unanswered, open: dialog.open, close: !dialog.open, all: true }[status] &&
            is(filter.channel, dialog.channelId) && is(filter.channel_type, channelOf(project, dialog).type) &&
            is(filter.operator, dialog.operatorId ?? "unassigned") && is(filter.category, dialog.categoryId) &&
            is(filter.client, client.id) && (filter.tags ?? []).every((tag) => tags.includes(tag)) &&
            [last.text, client.name ?? client.phone ?? client.email ?? client.id]
              .some((text) => plain(text).includes(plain(filter.query ?? ""))) &&
            last.at >= since && last.at < until;
        }).map(({ id }) => id);
        matched += expected.length;
        const limit = Math.max(wantedLimit % (expected.length + 2), Math.ceil(expected.length / 8), 1);
        const iso = (time) => time && new Date(time).toISOString();
        const args = { ...filter, since: iso(filter.since), until: iso(filter.until), limit };

        const results = await follow(desk, "find_conversations", args);
        assert.deepEqual(idsIn(results), expected);
        assert.ok(results.every(({ data }) => !data.search_truncated && data.has_more === !!data.next_cursor));
        assert.ok(expected.length === 0 || results.at(-1).data.total_returned > 0, "has_more promised an empty page");
        if (limit > 40) return;
        const second = await desk.ok("find_conversations", { ...args, page: 2 });
        assert.deepEqual(idsIn([second]), expected.slice(limit, 2 * limit));
        assert.equal(second.data.has_more, expected.length > 2 * limit);
      }),
      { seed: 3, numRuns: 40 },
    );
    assert.ok(matched > 400, "the filters matched too little to prove anything");
  });
}

Deno.test("a cursor skips nothing while dialogs arrive, rise and close between calls", async () => {
  const change = fc.record({ kind: fc.constantFrom("arrive", "rise", "close", "sweep"), index: fc.nat(229) });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.array(change, { maxLength: 4 }), { minLength: 5 }), async (rounds) => {
      await using desk = await openEmptyDesk();
      const { project } = desk;
      const dialogs = fillWith(project, 230);
      const [risen, shown] = [new Set(), []];
      const results = await follow(desk, "find_conversations", { limit: 45 }, (result, round) => {
        shown.push(...idsIn([result]));
        desk.clock.advance(SECOND);
        for (const { kind, index } of rounds[round - 1] ?? []) {
          if (kind === "arrive") customerWrites(project, addDialog(project), "Hello");
          else if (kind === "close") closeDialog(project, dialogs[index]);
          else if (kind === "sweep") {
            dialogs.filter(({ id }) => shown.includes(id)).forEach((d) => closeDialog(project, d));
          } else risen.add(customerWrites(project, dialogs[index], "Any news?").dialogId);
        }
      });
      const listed = idsIn(results);
      assert.deepEqual(project.dialogs.filter(({ id, open }) => open && !listed.includes(id)), []);
      const once = listed.filter((id) => !risen.has(id) && dialogs.some((dialog) => dialog.id === id));
      assert.equal(new Set(once).size, once.length);
    }),
    { seed: 11, numRuns: 10 },
  );
});

Deno.test("dialogs of one second and dialogs without messages are each listed once", async () => {
  await using desk = await openEmptyDesk();
  fillWith(desk.project, 130, () => TEST_NOW - HOUR);
  for (const ago of [0, MINUTE, HOUR, DAY]) addDialog(desk.project, { at: TEST_NOW - ago });
  for (const limit of [2, 33]) {
    const results = await follow(desk, "find_conversations", { limit });
    assert.deepEqual(idsIn(results), latestFirst(desk.project.dialogs).map(({ id }) => id));
  }
});

Deno.test("a late page is read without the pages before it", async () => {
  await using desk = await openEmptyDesk();
  const dialogs = fillWith(desk.project, 1500);
  const { data } = await desk.ok("find_conversations", { page: 60 });
  desk.fake.resetRequests();
  const next = await desk.ok("find_conversations", { cursor: data.next_cursor });
  assert.deepEqual(idsIn([next]), dialogs.slice(1200, 1220).map(({ id }) => id));
  assert.ok(desk.fake.requestsTo("/dialogs").every(({ params }) => params.page >= 12));

  desk.fake.resetRequests();
  const clients = await desk.ok("list_clients", { page: 60 });
  assert.equal(clients.data.clients[0].client_id, desk.project.clients.at(-1181).id);
  assert.equal(desk.fake.requests.length, 1);
});

Deno.test("a search for recent dialogs stops where the list gets older", async () => {
  await using desk = await openEmptyDesk();
  fillWith(desk.project, 1500);
  const { data } = await desk.ok("find_conversations", { since: "70 min" });
  assert.deepEqual([data.total_returned, data.has_more, data.search_truncated], [10, false, false]);
  assert.equal(desk.fake.requestsTo("/dialogs").length, 1);
});

for (const kind of ["error", "timeout"]) {
  Deno.test(`a search that is cut by ${kind} says how far it got, and its cursor finds the rest`, async () => {
    await using desk = await openEmptyDesk({ env: { TELETYPE_MCP_CALL_TIMEOUT_MS: "7500" } });
    const dialogs = fillWith(desk.project, 420);
    const heal = desk.fake.inject({ on: ({ params }) => params.page === "3", kind, times: Infinity });
    const results = await follow(desk, "find_conversations", { query: "question 41" }, heal);
    assert.deepEqual([results[0].data.search_truncated, results[0].data.has_more], [true, true]);
    assert.match(results[0].text, /Incomplete: \d00 of 420 rows were read/);
    assert.equal(results.at(-1).data.search_truncated, false);
    assert.deepEqual(idsIn(results), [dialogs[41], ...dialogs.slice(410)].map(({ id }) => id));
  });
}

Deno.test("a damaged cursor, or one from other filters, is refused", async () => {
  await using desk = await openDesk();
  const { data: { next_cursor: cursor } } = await desk.ok("find_conversations", { limit: 2, channel: "Telegram" });
  assert.ok(cursor.length < 60);
  await desk.ok("find_conversations", { cursor, channel: "TELEGRAM", status: "open", limit: 5 });
  for (const args of [{ cursor }, { cursor: cursor.slice(0, -1), channel: "Telegram" }, { cursor: "2" }]) {
    assert.match(await desk.fails("find_conversations", args), /cursor is damaged, or belongs to/);
  }
});

Deno.test("a search that is cut while dialogs close admits that rows may have slipped past it", async () => {
  await using desk = await openEmptyDesk();
  const dialogs = fillWith(desk.project, 420);
  desk.fake.after("/dialogs", () => closeDialog(desk.project, dialogs[0]));
  desk.fake.inject({ on: ({ params }) => params.page === "4", kind: "error", times: Infinity });
  assert.match((await desk.ok("find_conversations", { query: "nothing" })).text, /may have been missed/);
});
