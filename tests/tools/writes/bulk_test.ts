import assert from "node:assert/strict";
import {
  addDialog,
  closeDialog,
  customerWrites,
  lastActivity,
  named,
  operatorNamed,
  operatorWrites,
} from "../../../evals/projects/mod.ts";
import { DAY, HOUR } from "../../../lib/clock.ts";
import { openFormDesk, YES } from "../../mcp/approval/form.ts";
import { deskTest, openWriteDesk, RESOLVE } from "./desk.ts";

const counts = ({ bulk }) => [bulk.done, bulk.skipped, bulk.failed, bulk.remaining];
const ids = (dialogs) => dialogs.map(({ id }) => id).sort();
const open = ({ project }) => project.dialogs.filter((dialog) => dialog.open);

/** Answered, and silent for 400 days. */
function addStale({ project }, count) {
  return Array.from({ length: count }, () => {
    const dialog = addDialog(project, { at: project.now - 401 * DAY });
    customerWrites(project, dialog, "A question", { at: project.now - 401 * DAY });
    operatorWrites(project, dialog, "An answer", { at: project.now - 400 * DAY });
    return dialog;
  });
}

async function previewed(desk, args) {
  const { data } = await desk.preview(RESOLVE, args);
  return { ...args, selection: data.bulk.selection, confirm: true };
}

deskTest("a filter changes exactly the dialogs that match it, less the exceptions", async (desk) => {
  const { project } = desk;
  const [vip, spared] = addStale(desk, 9);
  desk.clientOf(vip).tagIds.push(named(project.tags, "Newsletter").id);
  const idle = open(desk).filter((dialog) => lastActivity(dialog) < project.now - 3 * DAY);
  const isKept = (dialog) => dialog === spared || desk.clientOf(dialog).tagIds.includes(desk.clientOf(vip).tagIds[0]);
  const expected = idle.filter((dialog) => !isKept(dialog));
  const before = open(desk);
  const filter = { idle_days: 3, except_tags: ["newsletter"], except_dialog_ids: [spared.id] };

  const { data, text } = await desk.preview(RESOLVE, { filter, close: true, category: "Другое" });
  const { selection, selected, excepted, samples, complete } = data.bulk;
  assert.deepEqual([selected, excepted, complete], [expected.length, idle.length - expected.length, true]);
  assert.ok(selection.length <= 8 && text.includes(selection) && samples.length <= 5 && samples.length > 0);
  const result = await desk.write(RESOLVE, { selection, close: true, category: "другое" });
  assert.deepEqual(counts(result), [expected.length, 0, 0, 0]);
  assert.deepEqual(ids(before.filter((dialog) => !dialog.open)), ids(expected));
  assert.ok(expected.every(({ categoryId }) => categoryId === named(project.categories, "Другое").id));
});

deskTest("in bulk only close: true closes", async (desk) => {
  const gleb = operatorNamed(desk.project, "Глеб Родин");
  const before = open(desk);
  const unassigned = before.filter((dialog) => !dialog.operatorId && dialog.channelId === desk.project.channels[0].id);
  const filter = { operator: "unassigned", channel: "Telegram" };
  const { data } = await desk.ok(RESOLVE, await previewed(desk, { filter, assign_operator: gleb.email }));
  assert.equal(data.bulk.done, unassigned.length);
  assert.ok(unassigned.length > 0 && unassigned.every(({ operatorId }) => operatorId === gleb.id));
  const tagged = [desk.anna, desk.dialog("oldOrder")];
  await desk.write(RESOLVE, { dialog_ids: ids(tagged), add_tags: ["Жалоба"] });
  assert.ok(tagged.every((dialog) => desk.clientOf(dialog).tagIds.includes(named(desk.project.tags, "Жалоба").id)));
  assert.deepEqual(open(desk), before);
});

deskTest("a customer whom only a bot or a failed reply answered does not count as answered", async (desk) => {
  const [hidden, failed, answered] = ["hiddenByBot", "failedDelivery", "joanna"].map(desk.dialog);
  const { data } = await desk.ok(RESOLVE, await previewed(desk, { filter: { answered: true }, close: true }));
  assert.deepEqual([hidden.open, failed.open, desk.anna.open, answered.open, data.bulk.skipped], [
    true,
    true,
    true,
    false,
    0,
  ]);
  const waiting = await desk.preview(RESOLVE, { filter: { answered: false }, mark_unanswered: true });
  assert.equal(waiting.data.bulk.selected, open(desk).length);
});

deskTest("a dialog that has moved on since it was selected is skipped", async (desk) => {
  const { project } = desk;
  const [written, answered, closed, plain] = addStale(desk, 4);
  const call = await previewed(desk, { filter: { idle_days: 390 }, close: true });
  const [late] = addStale(desk, 1);
  customerWrites(project, written, "One more thing");
  operatorWrites(project, written, "We will answer soon", { author: "bot" });
  operatorWrites(project, answered, "Any news?");
  closeDialog(project, closed);
  const { data, text } = await desk.ok(RESOLVE, call);
  const reasons = Object.fromEntries(data.bulk.skipped_dialogs.map(({ dialog_id, reason }) => [dialog_id, reason]));
  assert.deepEqual(reasons, {
    [written.id]: "customer_wrote",
    [answered.id]: "not_idle",
    [closed.id]: "already_closed",
  });
  assert.deepEqual([written.open, answered.open, late.open, plain.open], [true, true, true, false]);
  assert.ok(text.includes(written.id));
});

deskTest("ids are selected by their dry run, and can be held to an idle time", async (desk) => {
  const [written, quiet, stale] = addStale(desk, 3);
  const args = { dialog_ids: ids([written, quiet, quiet]), close: true };
  await desk.preview(RESOLVE, args);
  customerWrites(desk.project, written, "Hello?");
  assert.deepEqual(counts(await desk.write(RESOLVE, args)), [1, 1, 0, 0]);
  assert.deepEqual(counts(await desk.write(RESOLVE, args)), [0, 2, 0, 0]);
  await desk.write(RESOLVE, { dialog_ids: ids([written, stale]), filter: { idle_days: 7 }, close: true });
  assert.deepEqual([written.open, quiet.open, stale.open], [true, false, false]);
});

deskTest("a call that is cut short goes on where it stopped", async (desk) => {
  const stale = addStale(desk, 20);
  const call = await previewed(desk, { filter: { idle_days: 390 }, close: true });
  desk.fake.inject({ on: "/dialog/close", kind: "error", skip: 6, times: Infinity });
  const first = await desk.call(RESOLVE, call);
  assert.deepEqual([first.isError, counts(first.data), first.data.partial_errors.length], [true, [6, 0, 6, 8], 6]);
  assert.match(first.text, /Unknown[^]*Repeat the same call/);
  desk.fake.clearFaults();
  desk.fake.resetRequests();
  for (const _ of [1, 2]) assert.deepEqual(counts((await desk.ok(RESOLVE, call)).data), [20, 0, 0, 0]);
  assert.deepEqual([desk.fake.writes().length, stale.some((dialog) => dialog.open)], [14, false]);
});

deskTest("a bulk call that is unclear, unpreviewed or changed since its preview is refused", async (desk) => {
  const filter = { idle_days: 3 };
  const { selection } = await previewed(desk, { filter, add_tags: ["VIP"] });
  assert.match(await desk.fails(RESOLVE, { filter, close: true, confirm: true }), /needs the selection/);
  await desk.refuses(RESOLVE, { selection, add_tags: ["VIP"], close: true }, /other changes/);
  await desk.refuses(RESOLVE, { selection, add_tags: ["VIP"], filter: { idle_days: 30 } }, /other dialogs/);
  await desk.refuses(RESOLVE, { dialog_ids: [desk.anna.id] }, /no change/);
  await desk.refuses(RESOLVE, { dialog_ids: [desk.anna.id, "typo"], close: true }, /no dialog has the id "typo"/);
  await desk.refuses(RESOLVE, { dialog_ids: [desk.anna.id], final_note: "x" }, /final_note would be ignored/);
  await desk.refuses(RESOLVE, { dialog_ids: [desk.anna.id], filter: { answered: false }, close: true }, /answered/);
  await desk.refuses(RESOLVE, { dialog_ids: Array(101).fill("a"), close: true }, /100/);
  const dryRun = (filter) => desk.fails(RESOLVE, { filter, close: true, dry_run: true });
  assert.match(await dryRun({ except_tags: ["VIP"] }), /filter needs/);
  assert.match(await dryRun({ ...filter, except_dialog_ids: ["typo"] }), /no dialog has the id/);
  desk.clock.advance(25 * HOUR);
  await desk.refuses(RESOLVE, { selection, add_tags: ["VIP"] }, /expired/);
  assert.deepEqual(desk.fake.writes(), []);
});

Deno.test("a selection from a list that was only partly read says so", async () => {
  await using desk = await openWriteDesk({ fakeOptions: { maxPageSize: 10 } });
  desk.fake.inject({
    on: ({ endpoint, params }) => endpoint === "/dialogs" && params.page === "3",
    kind: "error",
    times: 9,
  });
  const { data, text } = await desk.preview(RESOLVE, { filter: { idle_days: 1 }, close: true });
  assert.equal(data.bulk.complete, false);
  assert.match(text, /Only 20 of \d+ open dialogs/);
});

for (const era of [2025, 2026]) {
  Deno.test(`a bulk close waits for a yes, and spares a customer who wrote meanwhile (${era})`, async () => {
    await using desk = await openFormDesk({ era });
    const [written, quiet] = addStale(desk, 2);
    const call = { dialog_ids: ids([written, quiet]), close: true, confirm: true };
    desk.user.answer = () => ({ action: "decline" });
    await desk.fails(RESOLVE, call);
    assert.deepEqual(desk.fake.writes(), []);
    desk.user.answer = () => (customerWrites(desk.project, written, "Hello?"), YES);
    assert.deepEqual(counts((await desk.ok(RESOLVE, call)).data), [1, 1, 0, 0]);
    assert.deepEqual([written.open, quiet.open], [true, false]);
    assert.match(desk.user.forms[1], /each of 2 selected dialogs[^]*close[^]*Guest/);
  });
}
