import assert from "node:assert/strict";
import { named, operatorNamed } from "../../../evals/projects/mod.ts";
import { deskTest, RESOLVE } from "./desk.ts";

const EVERYTHING = {
  assign_operator: "родин глеб",
  category: "refund",
  final_note: "Refunded",
  add_tags: ["Refund", "refund", "Жалоба"],
  close: true,
};

deskTest("a dialog is assigned, categorised, noted and tagged, and closed last", async (desk) => {
  const { anna, project } = desk;
  assert.match((await desk.preview(RESOLVE, { dialog_id: anna.id, ...EVERYTHING })).text, /Anna Smith[^]*- close/);
  const { applied, partial_errors } = await desk.write(RESOLVE, { dialog_id: anna.id, ...EVERYTHING });
  const [gleb, client] = [operatorNamed(project, "Глеб Родин"), desk.clientOf(anna)];
  assert.deepEqual([applied, partial_errors], [{
    operator_id: gleb.id,
    operator_name: "Глеб Родин",
    category: "Refund",
    note_id: client.notes.at(-1).id,
    tags_added: 2,
    closed: true,
  }, []]);
  assert.deepEqual([anna.open, anna.operatorId, anna.categoryId], [
    false,
    gleb.id,
    named(project.categories, "Refund").id,
  ]);
  assert.deepEqual([client.tagIds.length, client.notes.at(-1).text], [3, "Refunded"]);
  assert.deepEqual([desk.fake.writes().at(-1).endpoint, desk.sent()], ["/dialog/close", []]);
});

deskTest("assigning and marking close only when told to, and drop no other change", async (desk) => {
  const { anna } = desk;
  for (const [args, unanswered] of [[{ assign_operator: "AUTO" }, true], [{ mark_answered: true }, false]]) {
    const { applied } = await desk.write(RESOLVE, { dialog_id: anna.id, ...args });
    assert.deepEqual([applied.closed, anna.open, anna.unanswered], [false, true, unanswered]);
  }
  await desk.write(RESOLVE, { dialog_id: anna.id, mark_unanswered: true, add_tags: ["Refund"] });
  assert.deepEqual([anna.open, anna.unanswered, desk.clientOf(anna).tagIds.length], [true, true, 2]);
  await desk.write(RESOLVE, { dialog_id: anna.id, mark_answered: false, assign_operator: "", filter: null });
  assert.equal(anna.open, false);
  assert.equal((await desk.write(RESOLVE, { dialog_id: anna.id })).applied.closed, true);
  assert.equal(desk.fake.requestsTo("/dialog/close").length, 1);
});

deskTest("nothing is written unless every name and wish is sound", async (desk) => {
  const refuses = (args, pattern) => desk.refuses(RESOLVE, { dialog_id: desk.anna.id, ...args }, pattern);
  await refuses({ ...EVERYTHING, add_tags: ["VIP", "Ref"] }, /No tag/);
  await refuses({ ...EVERYTHING, assign_operator: "Мария" }, /Мария Лебедева[^]*Мария Котова/);
  await refuses({ category: "Product" }, /No category/);
  await refuses({ assign_operator: "Пётр Зимин" }, /blocked/);
  await refuses({ mark_answered: true, mark_unanswered: true }, /contradict/);
  await refuses({ close: false }, /no change/);
  await refuses({ dialog_ids: [desk.dialog("yo").id] }, /dialog_ids would be ignored/);
  await refuses({ dialog_id: desk.dialog("oldOrder").id, mark_unanswered: true }, /cannot reopen/);
  await refuses({ dialog_id: undefined }, /no dialog is named/);
});

deskTest("a step that failed or is unknown keeps the dialog open, and the rest is reported", async (desk) => {
  for (const [fault, verdict] of [[{ kind: "error", status: 400 }, /^Failed/], [{ kind: "reset" }, /^Unknown/]]) {
    desk.fake.inject({ on: "/dialog/set-category", ...fault });
    const { isError, data } = await desk.call(RESOLVE, { dialog_id: desk.anna.id, ...EVERYTHING, confirm: true });
    assert.deepEqual([isError, desk.anna.open, data.applied.closed, data.applied.tags_added], [
      true,
      true,
      undefined,
      2,
    ]);
    assert.match(data.partial_errors[0], verdict);
    assert.match(data.partial_errors[1], /^Not tried.*close/);
  }
  assert.equal(desk.clientOf(desk.anna).notes.filter(({ text }) => text === "Refunded").length, 1);
});

deskTest("a step whose answer was lost is checked, and a rate-limited one is sent again", async (desk) => {
  desk.fake.inject({ on: "/dialog/close", kind: "rate_limit" });
  desk.fake.inject({ on: ({ write }) => write, kind: "html", afterEffect: true, times: Infinity });
  const { applied } = await desk.write(RESOLVE, { dialog_id: desk.anna.id, ...EVERYTHING, mark_answered: true });
  const { notes } = desk.clientOf(desk.anna);
  assert.deepEqual([applied.closed, applied.note_id, notes.length, desk.anna.open], [true, notes[1].id, 2, false]);
});
