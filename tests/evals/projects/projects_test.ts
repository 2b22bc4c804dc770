import assert from "node:assert/strict";
import * as fc from "fast-check";
import { DAY, HOUR, MINUTE, SECOND } from "../../../lib/clock.ts";
import {
  addDialog,
  byId,
  closeDialog,
  customerWrites,
  deleteMessage,
  dialogsOf,
  emptyProject,
  generateProject,
  LANDMARKS,
  named,
  operatorWrites,
  seedProject,
} from "../../../evals/projects/mod.ts";
import { TEST_NOW as now } from "../../support/clock.ts";

const sizeOf = (
  { clients, dialogs, messages },
) => [clients.length, dialogs.filter(({ open }) => open).length, messages.length];
const rises = (numbers, step) => numbers.every((number, index) => index === 0 || number - numbers[index - 1] >= step);

function assertConsistent(project) {
  const { clients, dialogs, messages } = project;
  const ids = [clients, dialogs, messages, dialogs.flatMap((dialog) => dialog.sessions)].flat().map((row) => row.id);
  assert.equal(new Set(ids).size, ids.length);
  assert.ok(ids.every((id) => /^[\w-]{64}$/.test(id)));
  assert.ok(rises([project.createdAt, ...messages.map(({ at }) => at), project.now], 0));
  assert.ok(messages.every(({ at }) => at % SECOND === 0));
  assert.equal(new Set(messages).symmetricDifference(new Set(dialogs.flatMap((dialog) => dialog.messages))).size, 0);
  assert.equal(new Set(dialogs.map((dialog) => dialog.clientId + dialog.channelId)).size, dialogs.length);
  for (const { open, unanswered, operatorId, categoryId, sessions, messages } of dialogs) {
    const last = sessions.at(-1);
    assert.deepEqual([open, operatorId, categoryId], [last.closedAt === null, last.operatorId, last.categoryId]);
    assert.ok(open || !unanswered);
    assert.ok(rises(messages.map(({ position }) => position), 1));
    const timeline = sessions.flatMap(({ id, openedAt, closedAt }) => [
      openedAt,
      ...messages.filter(({ sessionId }) => sessionId === id).map(({ at }) => at),
      closedAt ?? project.now,
    ]);
    assert.equal(timeline.length, messages.length + 2 * sessions.length);
    assert.ok(rises(timeline, 0));
  }
}

Deno.test("a seeded project is the same for one seed and time, and shares no id with another seed's", () => {
  const demo = seedProject("demo", { now });
  assert.deepEqual(structuredClone(demo), seedProject("demo", { now }));
  assert.deepEqual(sizeOf(demo), [60, 32, 420]);
  assertConsistent(demo);
  const other = seedProject("demo", { now, seed: 2 });
  assert.ok(other.messages.every(({ id }) => !byId(demo.messages, id)));
});

Deno.test("a generated project is consistent and has exactly the size asked for", async () => {
  const sizes = fc.tuple(fc.nat(), fc.integer({ min: 1, max: 25 }), fc.nat(8), fc.nat(400));
  const property = fc.property(sizes, ([seed, clients, openDialogs, spare]) => {
    const messages = Math.max(clients, openDialogs) + spare;
    const project = generateProject({ now, seed, clients, openDialogs, messages });
    assert.deepEqual(sizeOf(project), [clients, openDialogs, messages]);
    assertConsistent(project);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

Deno.test("sizes that cannot go together are refused", () => {
  for (const size of [{ clients: 1, openDialogs: 9 }, { clients: 10, messages: 9 }, { clients: 0, messages: 5 }]) {
    assert.throws(() => generateProject({ now, ...size }), /Cannot fit/);
  }
});

Deno.test("the reference project holds what makes support data hard", () => {
  const project = seedProject("reference", { now });
  const { clients, dialogs, messages } = project;
  assert.deepEqual(sizeOf(project), [800, 400, 10_000]);
  assertConsistent(project);
  const phones = clients.flatMap(({ phone }) => phone ?? []);
  const lastOf = (dialog) => dialog.messages.at(-1);
  const counts = {
    dashedIds: dialogs.filter(({ id }) => id.startsWith("-")).length,
    namesakes: clients.length - new Set(clients.map(({ name }) => name)).size,
    phoneSpellings: new Set(phones.map((phone) => phone.replace(/(?<=.)\d/g, "#"))).size,
    failed: dialogs.filter((dialog) => lastOf(dialog).status === "failed").length,
    hiddenByBot: dialogs.filter((dialog) => lastOf(dialog).author === "bot" && !dialog.unanswered).length,
    nightMessages: messages.filter(({ at }) => at % DAY < 3 * HOUR).length,
    old: dialogs.filter((dialog) => lastOf(dialog).at < now - 90 * DAY).length,
    rated: dialogs.filter(({ sessions }) => sessions.length > 1 && sessions[0].rate).length,
  };
  for (const [what, count] of Object.entries(counts)) assert.ok(count >= 3, `${what}: ${count}`);
  assert.equal(new Set(phones.map((phone) => phone.replace(/\D/g, "").slice(-10))).size, phones.length);
  assert.ok(dialogs.filter(({ unanswered }) => unanswered).length >= 150);
  assert.ok(messages.every(({ text }) => !/undefined|\{\w+\}/.test(text)));
  for (const { messages } of dialogs) {
    for (const [index, { author, at }] of messages.entries()) {
      if (author !== "customer") assert.equal(at - messages[index - 1].at <= 5 * SECOND, author === "bot");
    }
  }
});

Deno.test("the landmarks are what their names say", () => {
  const project = seedProject("reference", { now });
  for (const name of Object.values(LANDMARKS)) {
    assert.equal(project.clients.filter((client) => client.name === name).length, name === LANDMARKS.namesakes ? 2 : 1);
  }
  const dialog = (name) => dialogsOf(project, named(project.clients, name))[0];
  const waitingSince = ({ messages, sessions }) => {
    const current = messages.filter(({ sessionId }) => sessionId === sessions.at(-1).id);
    return current[current.findLastIndex(({ author }) => author === "operator") + 1].at;
  };
  const queue = project.dialogs.filter(({ unanswered }) => unanswered).sort((a, b) =>
    waitingSince(a) - waitingSince(b)
  );
  assert.equal(queue[0], dialog(LANDMARKS.longestWait));
  assert.deepEqual(project.messages.filter(({ text }) => text.includes("784512")), [
    dialog(LANDMARKS.oldOrder).messages[0],
  ]);
  assert.equal(dialog(LANDMARKS.longThread).messages.length, 280);
  assert.deepEqual([dialog(LANDMARKS.hiddenByBot).unanswered, dialog(LANDMARKS.thanksOnly).unanswered], [false, true]);
});

Deno.test("helpers keep a project consistent when events are told out of order", () => {
  const project = emptyProject({ now });
  const dialog = addDialog(project);
  operatorWrites(project, dialog, "second", { at: now - 2 * HOUR });
  const first = customerWrites(project, dialog, "first", { at: now - 3 * HOUR + 1 });
  assert.equal(dialog.unanswered, false);
  closeDialog(project, dialog, { at: now - HOUR, rate: 4 });
  customerWrites(project, dialog, "third", { at: now - MINUTE });
  assert.deepEqual(dialog.messages.map(({ text }) => text), ["first", "second", "third"]);
  assert.deepEqual([dialog.open, dialog.unanswered, dialog.sessions.map(({ rate }) => rate)], [true, true, [4, null]]);
  deleteMessage(project, first);
  assert.deepEqual(dialog.messages.map(({ position }) => position), [2, 3]);
  assertConsistent(project);
});

Deno.test("a look-up by id follows rows that are added and removed", () => {
  const rows = [{ id: "a" }, { id: "b" }];
  assert.equal(byId(rows, "b"), rows[1]);
  rows.splice(0, 1);
  rows.push({ id: "c" });
  assert.deepEqual([byId(rows, "a"), byId(rows, "c")], [undefined, rows[1]]);
  assert.throws(() => named([{ name: "Joanna" }], "Anna"), /no row named "Anna"/);
});
