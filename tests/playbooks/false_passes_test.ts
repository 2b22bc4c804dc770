import assert from "node:assert/strict";
import { followLoop } from "../../evals/playbooks/agent.ts";
import { answered, asked } from "../../evals/playbooks/fixtures.ts";
import {
  addClient,
  addNote,
  clientOf,
  customerWrites,
  operatorNamed,
  operatorWrites,
  sentMessages,
  setDeliveryStatus,
} from "../../evals/projects/mod.ts";
import { DAY, HOUR, SECOND } from "../../lib/clock.ts";
import { blanksIn } from "../../lib/playbooks/workflows/draft.ts";
import { openFixture, storedText } from "./setup.ts";

const notes = ({ execution, after }) => ((execution.jobReport ?? after.jobReport).limitations ?? []).join("\n");

Deno.test("a resent message is no pass until it is delivered, in the same loop or a new one", async () => {
  await using desk = await openFixture();
  const [, message] = answered(desk.project, HOUR, "failed").messages;
  desk.fake.behaviour.sentStatus = "sending";
  const resent = await followLoop(desk.ok, await desk.run("failed-deliveries"));
  for (const { loop } of [resent, await desk.run("failed-deliveries")]) {
    assert.deepEqual([message.status, loop.gate, loop.nextActions], ["sending", "fail", []]);
  }
  setDeliveryStatus(desk.project, message, "delivered");
  assert.equal((await desk.verify(resent)).status, "verified");
});

Deno.test("a reply that is still being sent passes with a note, and its dialog is not closed", async () => {
  await using desk = await openFixture();
  answered(desk.project, 5 * DAY, "sending");
  for (const skillId of ["clear-inbox", "failed-deliveries"]) {
    const result = await desk.run(skillId);
    assert.equal(result.loop.gate, "pass");
    assert.match(notes(result), /(not delivered yet|may yet fail): 1/);
  }
  assert.deepEqual((await desk.run("stale-dialogs")).loop.nextActions, []);
});

Deno.test("a bot's greeting mends no failed message, and a failed greeting is not resent", async () => {
  await using desk = await openFixture();
  const { project } = desk;
  const greet = (dialog, status) => {
    const { at } = customerWrites(project, dialog, "Hello?", { at: project.now - HOUR });
    return operatorWrites(project, dialog, "One moment", { author: "bot", at: at + SECOND, status });
  };
  greet(answered(project, 2 * HOUR, "failed"), "delivered");
  const greeting = greet(answered(project, 2 * HOUR), "failed");
  const { loop } = await followLoop(desk.ok, await desk.run("failed-deliveries"));
  assert.deepEqual([loop.gate, sentMessages(project).length, greeting.status], ["pass", 2, "failed"]);
});

Deno.test("a pass that was reached by closing or marking dialogs says so", async () => {
  await using desk = await openFixture();
  const [closed, marked, replied] = [1, 2, 3].map(() => asked(desk.project, HOUR));
  const first = await desk.run("clear-inbox");
  operatorWrites(desk.project, replied, "It ships today.");
  for (const { id } of [closed, replied]) await desk.ok("resolve_conversation", { dialog_id: id, confirm: true });
  await desk.ok("resolve_conversation", { dialog_id: marked.id, close: false, mark_answered: true, confirm: true });
  assert.match(notes(await desk.verify(first)), /with no reply: at least 2\./);
  desk.clock.advance(2 * HOUR);
  assert.equal(notes(await desk.run("clear-inbox")), "");
});

Deno.test("a dialog that ended in thanks is stale, and one that never got an answer is not", async () => {
  await using desk = await openFixture();
  const { project } = desk;
  const [thanked, ignored] = [answered(project, 9 * DAY), asked(project, 9 * DAY)];
  for (const dialog of [thanked, ignored]) customerWrites(project, dialog, "Thanks!", { at: project.now - 8 * DAY });
  const { loop } = await followLoop(desk.ok, await desk.run("stale-dialogs"));
  assert.deepEqual([loop.gate, thanked.open, ignored.open], ["pass", false, true]);
});

Deno.test("a blocked operator holds no dialog, even without on_shift", async () => {
  await using desk = await openFixture();
  const blocked = operatorNamed(desk.project, "Пётр Зимин");
  const dialog = asked(desk.project, HOUR, { operator: blocked });
  addNote(desk.project, clientOf(desk.project, dialog), "Asks about the order.");
  assert.deepEqual((await desk.run("rebalance-load")).loop.nextActions[0].arguments.dialog_ids, [dialog.id]);
  const first = await desk.run("shift-handover");
  assert.deepEqual([first.loop.gate, (await followLoop(desk.ok, first)).loop.gate], ["fail", "pass"]);
  assert.notEqual(dialog.operatorId, blocked.id);
});

Deno.test("an uneven load among those on shift is shown", async () => {
  await using desk = await openFixture();
  asked(desk.project, HOUR, { operator: operatorNamed(desk.project, "Daniel Reed") });
  const { summary } = (await desk.run("rebalance-load", { on_shift: "Daniel Reed, Глеб Родин" })).execution.jobReport;
  assert.match(summary[1], /"Daniel Reed" 1, "Глеб Родин" 0\. Nothing is moved/);
});

Deno.test("a project in debt fails though its paid days cannot be counted", async () => {
  await using desk = await openFixture();
  for (const [balance, gate] of [[-500, "fail"], [500, "pass"]]) {
    Object.assign(desk.project, { balance, dailyPayment: 0 });
    const result = await desk.run("project-health", { ignore_channels: ["Old Viber"] });
    assert.equal(result.loop.gate, gate);
    assert.match(notes(result), /could not be counted/);
  }
});

Deno.test("a gap in a draft is found however it is marked", () => {
  for (const blank of ["{{name}}", "[Your Name]", "[имя клиента]", "{order_id}", "<дата>", "%name%", "XXXX", "___"]) {
    assert.deepEqual(blanksIn(`Hello ${blank}, thanks.`), [blank]);
  }
  const whole = "See [the guide](https://a.example/%D0%BF%D0%BE) [1], <b>size XXXL</b><br>, <help@a.example>, " +
    "card XXXX XXXX 1234, 5% or 10% off, 2 < 3 and 4 > 1 :]";
  assert.deepEqual(blanksIn(whole), []);
});

Deno.test("another client's phone is found with or without its country code, named, and not stored", async () => {
  await using desk = await openFixture();
  const { project } = desk;
  for (const phone of ["14152548436", "9990001122"]) asked(project, HOUR, { client: addClient(project, { phone }) });
  const dialog_id = asked(project, HOUR).id;
  for (const text of ["(415) 254-8436", "+7 999 000-11-22", "8/999/000/11/22", "8 999 000 − 11 − 22"]) {
    const [action] = (await desk.run("reply-check", { dialog_id, text })).loop.nextActions;
    assert.equal(action?.id, "other_clients", text);
    assert.match(action.about, /4152548436|9990001122/);
  }
  assert.doesNotMatch(await storedText(desk), /4152548436|9990001122/);
});

Deno.test("a backlog of more batches than there are rounds reaches a pass", async () => {
  await using desk = await openFixture();
  for (let index = 0; index < 520; index++) answered(desk.project, 5 * DAY);
  const { loop } = await followLoop(desk.ok, await desk.run("stale-dialogs"));
  assert.deepEqual([loop.gate, loop.round, loop.maxRounds], ["pass", 6, 10]);
});
