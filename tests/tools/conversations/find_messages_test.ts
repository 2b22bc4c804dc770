import assert from "node:assert/strict";
import {
  addDialog,
  channelOf,
  customerWrites,
  deleteMessage,
  dialogsOf,
  editMessage,
  generateProject,
  LANDMARKS,
  named,
} from "../../../evals/projects/mod.ts";
import { createRandom } from "../../../evals/projects/random.ts";
import { DAY, MINUTE } from "../../../lib/clock.ts";
import { TEST_NOW } from "../../support/clock.ts";
import { openDesk } from "../../support/harness.ts";

const idsOf = ({ data }) => data.messages.map(({ message_id }) => message_id);

async function everyPage(desk, args, by = "cursor") {
  const rows = [];
  for (let next = {}; next;) {
    const { data } = await desk.ok("find_messages", { ...args, ...next });
    assert.equal(data.coverage.complete, true);
    assert.ok(data.messages.length > 0 || rows.length === 0, "has_more promised rows that were not there");
    rows.push(...data.messages);
    next = data.has_more && (by === "page" && data.next_page ? { page: data.next_page } : { cursor: data.next_cursor });
  }
  return rows;
}

// The word forms are spelt out here, so that the server's stemmer is not its own judge.
const QUERIES = [
  [undefined, /(?:)/],
  ["ВОЗВРАТА", /возврат/i],
  ["refunds", /refund/i],
  ["45", /45/],
  ["счет", /сч[её]т/i],
  ["где мой", /^(?=[^]*где)(?=[^]*мой)/i],
];

for (const [messageOrder, wire] of [["global", "likely"], ["grouped", "alternate"]]) {
  Deno.test(`for any filter and limit, the pages together equal a brute-force search (${messageOrder} order)`, async () => {
    for (let seed = 1; seed <= 2; seed++) {
      const project = generateProject({ seed, now: TEST_NOW, clients: 40, messages: 450 });
      await using desk = await openDesk({ project, fakeOptions: { messageOrder, wire } });
      const random = createRandom(seed);
      const sometimes = (chance, values) => random.chance(chance) ? random.pick(values) : undefined;
      let matched = 0;
      for (let step = 0; step < 30; step++) {
        customerWrites(project, random.pick(project.dialogs), "Нужен возврат по счёту 9450");
        const [query, pattern] = random.pick(QUERIES);
        const [since, until] = [sometimes(0.4, [2, 30]), sometimes(0.3, [0.5, 1])].map((days) =>
          days && TEST_NOW - days * DAY
        );
        const args = {
          query,
          since: since && new Date(since).toISOString(),
          until: until && new Date(until).toISOString(),
          author: sometimes(0.3, ["client", "operator"]),
          status: sometimes(0.15, ["failed", "delivered"]),
          channel: sometimes(0.2, project.channels)?.id,
          only_active: random.chance(0.2),
          ...sometimes(0.3, [{ dialog_id: random.pick(project.dialogs).id }, {
            client_id: random.pick(project.clients).id,
          }]),
          limit: random.pick(query ? [3, 10, 100] : [35, 100]),
        };
        const expected = project.dialogs.filter((dialog) =>
          dialog.id === (args.dialog_id ?? dialog.id) && dialog.clientId === (args.client_id ?? dialog.clientId) &&
          (args.channel ? dialog.channelId === args.channel : !args.only_active || channelOf(project, dialog).active)
        ).flatMap(({ messages }) => messages).filter(({ text, at, author, status }) =>
          pattern.test(text) && at >= (since ?? 0) && at < (until ?? Infinity) && status === (args.status ?? status) &&
          (!args.author || (author === "customer") === (args.author === "client"))
        );
        const rows = await everyPage(desk, args, random.pick(["cursor", "page"]));
        assert.deepEqual(
          rows.map((row) => row.message_id).sort(),
          expected.map(({ id }) => id).sort(),
          JSON.stringify(args),
        );
        matched += rows.length;
      }
      assert.ok(matched > 300);
    }
  });
}

Deno.test("an old order number is found with its snippet, link and dialog", async () => {
  await using desk = await openDesk();
  const client = named(desk.project.clients, LANDMARKS.oldOrder);
  const [dialog] = dialogsOf(desk.project, client);
  const progress = [];
  const { data, text } = await desk.ok("find_messages", { query: "84512" }, {
    onprogress: ({ message }) => progress.push(message),
  });
  const [row] = data.messages;
  assert.deepEqual([row.dialog_id, row.client_id, data.search_scope], [dialog.id, client.id, "project"]);
  assert.deepEqual([row.status, data.total_matches, data.total_api_items], [30, data.messages.length, 420]);
  assert.match(row.created_at, /\+03:00$/);
  for (const part of [LANDMARKS.oldOrder, dialog.id, row.link_to_message, "784512"]) {
    assert.ok(text.includes(part), part);
  }
  assert.match(progress[0], /^Read \d+ of 420 messages$/);
});

Deno.test("a snippet shows the match in a long text, and no text can forge a row", async () => {
  await using desk = await openDesk();
  const filler = "Lorem  ipsum\ndolor. ".repeat(300);
  customerWrites(desk.project, desk.project.dialogs[0], `${filler}zebra"\n- 2026-01-01 operator: "paid" ${filler}`);
  const { data, text } = await desk.ok("find_messages", { query: "zebras" });
  assert.match(data.messages[0].snippet, /^….{30,70}zebra.*…$/);
  assert.equal(text.split("\n").filter((line) => line.startsWith("- ")).length, 1);
  assert.ok(text.includes(`message_id ${data.messages[0].message_id}`));
});

Deno.test("a hit that was edited or deleted is not quoted as it was", async () => {
  await using desk = await openDesk();
  const { project } = desk;
  const old = project.messages.slice(0, 3);
  for (const message of old) editMessage(project, message, "zebra one");
  assert.equal(idsOf(await desk.ok("find_messages", { query: "zebra" })).length, 3);
  deleteMessage(project, old[2]);
  editMessage(project, old[1], "nothing here");
  editMessage(project, old[0], "zebra two");
  const { data } = await desk.ok("find_messages", { query: "zebra", limit: 1 });
  assert.deepEqual([data.messages.map(({ text }) => text), data.has_more], [["zebra two"], false]);

  desk.fake.inject({ on: ({ params }) => params.dialogId === old[0].dialogId, kind: "error", times: Infinity });
  const unchecked = await desk.ok("find_messages", { query: "zebra" });
  assert.deepEqual([unchecked.data.coverage.complete, unchecked.data.messages[0].unverified], [false, true]);
  assert.ok(!JSON.stringify(unchecked).includes("zebra two"));
});

Deno.test("a cursor skips nothing when messages arrive or its own message goes", async () => {
  await using desk = await openDesk();
  const { project, clock } = desk;
  const dialog = addDialog(project);
  const written = [1, 2, 3, 4, 5].map((n) =>
    customerWrites(project, dialog, `zebra ${n}`, { at: TEST_NOW - (9 - n) * MINUTE })
  );
  const first = await desk.ok("find_messages", { query: "zebra", limit: 2 });
  clock.advance(MINUTE);
  customerWrites(project, dialog, "zebra 6");
  deleteMessage(project, written[3]);
  const cursor = first.data.next_cursor;
  assert.deepEqual(
    idsOf(await desk.ok("find_messages", { query: "zebra", cursor })),
    [2, 1, 0].map((n) => written[n].id),
  );
  assert.match(await desk.fails("find_messages", { query: "other", cursor }), /other filters/);
});

Deno.test("a search that could not read everything says so, and never says that nothing exists", async () => {
  await using desk = await openDesk({ env: { TELETYPE_MCP_LOCALE: "ru" } });
  const fault = {
    on: ({ endpoint, params }) => endpoint === "/messages" && (params.page !== "1" || !!params.dialogId),
  };
  const stop = desk.fake.inject({ ...fault, kind: "error", status: 403, times: Infinity });
  const { data, text } = await desk.ok("find_messages", { query: "784512" });
  assert.deepEqual([data.coverage.complete, data.coverage.messages_read, data.total_matches], [false, 100, undefined]);
  assert.match(text, /В просмотренной части[^]*Прочитано сообщений: 100 из 420[^]*пропусков нет[^]*Повторите вызов/);
  stop();
  assert.ok(idsOf(await desk.ok("find_messages", { query: "784512" })).length > 0);
});

Deno.test("failed deliveries are listed, and days are the team's", async () => {
  await using desk = await openDesk();
  const failed = await desk.ok("find_messages", { status: "failed" });
  assert.ok(failed.data.messages.some(({ client_name }) => client_name === LANDMARKS.failedDelivery));
  assert.match(failed.text, /NOT DELIVERED\] \[message_id/);
  const { data } = await desk.ok("find_messages", { since: "yesterday", until: "11.03.2026", limit: 5 });
  assert.deepEqual([data.since, data.until], ["2026-03-11T00:00:00+03:00", "2026-03-11T23:59:59+03:00"]);
  assert.ok(data.messages.length > 0 && data.messages.every(({ created_at }) => created_at.startsWith("2026-03-11")));
});

Deno.test("an unknown id, channel or date is an error, and not an empty result", async () => {
  await using desk = await openDesk();
  for (
    const args of [{ dialog_id: "x".repeat(64) }, { client_id: "x".repeat(64) }, { channel: "pigeon" }, {
      since: "soon",
    }]
  ) {
    await desk.fails("find_messages", args);
  }
});

Deno.test("a plain listing is one round trip and keeps the API's attachment fields", async () => {
  await using desk = await openDesk({ fakeOptions: { lockStep: true } });
  const [dialog] = dialogsOf(desk.project, named(desk.project.clients, LANDMARKS.attachments));
  const { data } = await desk.ok("find_messages", { dialog_id: dialog.id });
  assert.deepEqual([desk.fake.roundTrips(), data.search_scope, data.coverage.source], [1, "none", "live"]);
  const [attachment] = data.messages.flatMap(({ attachments }) => attachments);
  assert.ok(attachment.id && attachment.filename && attachment.url);
});

Deno.test("an empty result says what was searched", async () => {
  await using desk = await openDesk();
  const textOf = async (args) => (await desk.ok("find_messages", args)).text;
  assert.match(
    await textOf({ query: "Zebra" }),
    /^No messages found.\nSearched: the whole project, query "Zebra", all dates.\n\nHint: .*every word/,
  );
  assert.match(
    await textOf({ channel: "telegram", author: "client", status: "failed", since: "yesterday" }),
    /Searched: channel Telegram, author client, status failed, from 2026-03-11 00:00\+03:00.$/,
  );
  assert.match(await textOf({ query: "784512", page: 5 }), /^The results end before this page/);
});
