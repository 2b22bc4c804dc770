import assert from "node:assert/strict";
import { named } from "../../../evals/projects/mod.ts";
import { follow, testBothWires } from "../../support/reads.ts";

const LIST = "list_workspace_metadata";
const namesOf = (rows) => rows.map(({ name }) => name);

testBothWires("every reference list is whole in both fields", async (desk) => {
  const { data, text } = await desk.ok(LIST);
  const { project } = desk;
  for (const key of ["channels", "tags", "categories", "templates", "groups"]) {
    assert.deepEqual(namesOf(data[key]), namesOf(project[key]));
    for (const { name } of project[key]) assert.ok(text.includes(name));
  }
  assert.deepEqual(namesOf(data.template_directories), ["Common", "Orders"]);
  const { id, email } = project.operators[3];
  assert.deepEqual(data.operators[3], { id, name: "Мария Котова", email, status_code: 30, status: "busy" });
  assert.deepEqual(data.resource_errors, {});
  assert.match(text, /Old Viber \| viber \| inactive/);
});

testBothWires("channels can be narrowed, templates come whole, and a group names its people", async (desk) => {
  const channels = async (args) => namesOf((await desk.ok(LIST, { resource: "channels", ...args })).data.channels);
  assert.deepEqual(await channels({ channel_type: "Viber" }), ["Old Viber"]);
  assert.equal((await channels({ only_active: true })).length, 7);
  assert.match((await desk.ok(LIST, { resource: "templates" })).text, /пяти рабочих дней\."/);
  const group = named(desk.project.groups, "Ночная смена");
  const { data, text } = await desk.ok(LIST, { resource: "groups", group_id: "ночная" });
  assert.deepEqual([data.group.operator_ids, data.group.supervisor_ids], [group.operatorIds, group.supervisorIds]);
  assert.match(text, /Тимур Алиев \| supervisor[^]*channel Support mail \| members see/);
  const unknown = await desk.ok(LIST, { resource: "groups", group_id: "Sales" });
  assert.match(unknown.data.resource_errors.group, /No group[^]*First line/);
});

testBothWires("a list that failed is named and left out, and alone it fails the call", async (desk) => {
  desk.fake.inject({ on: "/groups", kind: "error", times: Infinity });
  const { data, text } = await desk.ok(LIST);
  assert.deepEqual([data.groups, Object.keys(data.resource_errors), data.tags.length], [undefined, ["groups"], 6]);
  assert.match(text, /groups: could not be read/);
  assert.match(await desk.fails(LIST, { resource: "groups" }), /internal error/);
});

testBothWires("lists over the token cap follow by cursor", async (desk) => {
  const { project } = desk;
  for (let index = 0; index < 600; index++) project.tags.push({ id: `${project.id}${index}`, name: `Tag ${index}` });
  const results = await follow(desk, LIST, {});
  assert.ok(results.length > 1);
  assert.equal(results[0].data.groups, undefined);
  for (const key of ["channels", "tags", "groups"]) {
    assert.deepEqual(namesOf(results.flatMap(({ data }) => data[key] ?? [])), namesOf(project[key]));
  }
});

testBothWires("the status gives money in roubles, the team and the channels", async (desk) => {
  const { data, text } = await desk.ok("get_project_status", { operator_details: true });
  assert.deepEqual(data.financial, {
    balance_rub: 18450,
    paid_until: "2026-04-26",
    days_remaining: 45,
    trial_days_left: 0,
    promised_payment_rub: 0,
    project_active: true,
    project_paid: true,
    daily_payment_rub: 410,
    project_name: "Maple Shop",
  });
  assert.deepEqual([data.team.operators_available, data.team.operators.length], [4, 7]);
  assert.deepEqual(namesOf(data.technical.channels_with_issues), ["Old Viber"]);
  assert.match(text, /18450[^]*Мария Котова: busy[^]*high \| channel/);
  assert.ok(desk.fake.requests.every(({ error }) => !error), "the two-second pair was not kept apart");
});

testBothWires("trouble gives warnings, the gravest first", async (desk) => {
  const { project } = desk;
  Object.assign(project, { balance: 3 * project.dailyPayment, webhook: { ...project.webhook, errors: 4 } });
  for (const operator of project.operators) operator.status = 30;
  const warnings = async (args) =>
    (await desk.ok("get_project_status", args)).data.warnings.map((each) => `${each.severity} ${each.category}`);
  assert.deepEqual(await warnings(), ["high channel", "medium balance", "medium team", "medium webhook"]);
  Object.assign(project, { balance: 0, tariff: { active: false, paid: false } });
  assert.deepEqual(await warnings({ aspect: "financial" }), ["high balance", "high tariff"]);
});

testBothWires("a part of the status that failed has no figures, and is named even without warnings", async (desk) => {
  for (const on of ["/project/api-status", "/channels", "/project/balance"]) {
    desk.fake.inject({ on, kind: "error", times: Infinity });
  }
  const { data } = await desk.ok("get_project_status");
  assert.deepEqual([data.technical, data.financial.balance_rub], [{ api_status: "unreachable" }, null]);
  assert.deepEqual(data.warnings.map(({ severity }) => severity), ["critical", "high", "medium"]);
  const quiet = await desk.ok("get_project_status", { aspect: "technical", include_warnings: false });
  assert.deepEqual([quiet.data.warnings, quiet.data.financial], [undefined, undefined]);
  assert.match(quiet.text, /channel: could not be read/);
});

testBothWires("a refused token is an error, not a list of failed parts", async (desk) => {
  desk.project.token = "another";
  for (const tool of [LIST, "get_project_status"]) assert.match(await desk.fails(tool), /did not accept the API token/);
});

testBothWires("a repeated list is answered from memory until a write or a minute outdates it", async (desk) => {
  const members = async () => named((await desk.ok(LIST)).data.groups, "First line").operators_count;
  const before = await members();
  const [first, second] = [await desk.ok(LIST), await desk.ok(LIST)];
  const asked = desk.fake.requests.length;
  assert.deepEqual([await desk.ok(LIST), second, desk.fake.requests.length], [first, first, asked]);
  assert.deepEqual(Object.keys((await desk.ok(LIST, { resource: "tags" })).data), ["tags", "resource_errors", "hint"]);

  const change = { action: "add_member", group: "First line", operator: "Daniel Reed", confirm: true };
  await desk.ok("manage_operator_group", change);
  assert.deepEqual([await members(), await members(), await members()], [before + 1, before + 1, before + 1]);

  desk.project.tags[0].name = "Renamed";
  desk.clock.advance(61_000);
  assert.equal((await desk.ok(LIST)).data.tags[0].name, "Renamed");
});

testBothWires("an answer that holds a live read is never reused", async (desk) => {
  const group = async () => (await desk.ok(LIST, { group_id: "First line" })).data.group.operator_ids;
  for (let turn = 0; turn < 3; turn++) await group();
  named(desk.project.groups, "First line").operatorIds.length = 0;
  assert.deepEqual(await group(), []);
});
