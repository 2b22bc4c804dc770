import assert from "node:assert/strict";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import * as projects from "../../evals/projects/mod.ts";
import { newId } from "../../evals/projects/random.ts";
import { DAY, HOUR } from "../../lib/clock.ts";
import { TEST_NOW } from "../support/clock.ts";
import { openDesk } from "../support/harness.ts";
import { follow } from "../support/reads.ts";

const { addClient, addDialog, addNote, closeDialog, customerWrites, emptyProject, operatorWrites } = projects;

const SCRIPTS = ["ГДЕ МОЙ ЗАКАЗ ", "龘靐齉 爨饢 ", "🧑🏽‍🚒🪼 ", "ult vjq pfrfp "];
const words = (index, length) => SCRIPTS[index % 4].repeat(Math.ceil(length / SCRIPTS[index % 4].length)) + index;
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function oversized() {
  const project = emptyProject({ now: TEST_NOW });
  const named = (index) => ({ id: newId(project), name: words(index, 30) });
  project.tags.push(...many(400, named));
  project.channels.push(...many(200, (index) => ({ ...named(index), type: "telegram", active: false })));
  project.templates.push({ ...named(0), text: words(1, 20_000), folderId: null });
  const operators = many(400, (index) => (
    { ...project.operators[0], id: newId(project), firstName: words(index, 20), email: `${index}@example.com` }
  ));
  project.operators.push(...operators);
  const group = { ...named(0), operatorIds: operators.map(({ id }) => id), supervisorIds: [], channels: [] };
  project.groups.push(group);
  const members = operators.map((operator, index) => {
    const client = addClient(project, { name: words(index, 190) });
    const dialog = addDialog(project, { client, operator, at: TEST_NOW - 3 * DAY });
    customerWrites(project, dialog, "Help", { at: TEST_NOW - 3 * DAY });
    operatorWrites(project, dialog, words(index, 400), {
      at: TEST_NOW - 2 * DAY,
      status: index % 8 ? "delivered" : "failed",
    });
    customerWrites(project, dialog, words(index, 700), { at: TEST_NOW - DAY - index * 1000 });
    return client;
  });
  const customFields = Object.fromEntries(
    many(200, (index) => [words(index, 20), words(index, index === 5 ? 20_000 : 100)]),
  );
  const client = addClient(project, { tagIds: project.tags.map(({ id }) => id), customFields });
  many(
    200,
    (index) => addNote(project, client, words(index, index === 6 ? 20_000 : 100), { at: TEST_NOW - index * HOUR }),
  );
  const dialog = addDialog(project, { client, members: members.slice(0, 130), at: TEST_NOW - 200 * DAY });
  many(130, (index) => {
    customerWrites(project, dialog, words(index, index % 10 ? 10 : 3000), { at: TEST_NOW - (200 - index) * DAY });
    closeDialog(project, dialog, { at: TEST_NOW - (200 - index) * DAY + HOUR });
  });
  const attachments = many(200, (index) => (
    { name: `${words(index, 200)}.txt`, contentType: "text/plain", content: words(1, index === 199 ? 20_000 : 5) }
  ));
  const huge = customerWrites(project, dialog, words(1, 20_000), { at: TEST_NOW - 5 * DAY, attachments });
  return { project, client, dialog, group, huge };
}

/** A desk that counts the real tokens of both fields of each result. */
async function openCounting(project) {
  const desk = await openDesk({ project, env: { TELETYPE_MCP_TOOLSETS: "all", PLAYBOOKS_BETA: "true" } });
  async function ok(tool, args) {
    const result = await desk.ok(tool, args);
    for (const field of [result.text, JSON.stringify(result.data ?? {})]) {
      assert.ok(countTokens(field) <= 20_000, `${tool}: ${countTokens(field)} tokens`);
    }
    assert.equal(result.data?.truncated_to_fit, undefined, `${tool} ${JSON.stringify(args)}`);
    return result;
  }
  return { ...desk, ok };
}

const rowsOf = (pages, pick) => pages.flatMap(({ data }) => pick(data) ?? []);
const ids = (rows) => rows.map(({ id }) => id).sort();
const rejoin = (parts) => parts.join("").replaceAll("……", "");

Deno.test("with oversized data every result fits, and the cursors lead to all that was left out", async (test) => {
  const { project, client, dialog, group, huge } = oversized();
  await using desk = await openCounting(project);

  await test.step("report groups, while time passes", async () => {
    const pages = await follow(desk, "get_support_report", { group_by: "operator" }, () => desk.clock.advance(HOUR));
    assert.ok(pages.length > 1);
    assert.equal(new Set(pages.map(({ data }) => JSON.stringify(data.period))).size, 1);
    const names = rowsOf(pages, ({ groups }) => groups).filter(({ apart }) => !apart).map(({ name }) => name);
    assert.deepEqual([names.length, new Set(names).size], [400, 400]);
  });

  await test.step("a profile's tags, fields and notes", async () => {
    const pages = await follow(desk, "lookup_client_profile", { client: client.id });
    assert.deepEqual(rowsOf(pages, ({ tags }) => tags), project.tags.map(({ name }) => name));
    const fields = Map.groupBy(rowsOf(pages, (data) => Object.entries(data.custom_fields ?? {})), ([key]) => key);
    const whole = [...fields].map(([key, parts]) => [key, rejoin(parts.map(([, part]) => part))]);
    assert.deepEqual(Object.fromEntries(whole), client.customFields);
    const notes = rowsOf(pages, ({ notes }) => notes).map(({ text }) => text);
    assert.equal(rejoin(notes), client.notes.map(({ text }) => text).join(""));
  });

  await test.step("reference lists, a group and a long template", async () => {
    const pages = await follow(desk, "list_workspace_metadata", { group_id: group.id, response_format: "detailed" });
    for (const list of ["tags", "channels", "operators"]) {
      assert.deepEqual(ids(rowsOf(pages, (data) => data[list])), ids(project[list]));
    }
    assert.deepEqual(rowsOf(pages, (data) => data.group.operator_ids), group.operatorIds);
    assert.equal(rowsOf(pages, (data) => data.group.members).length, 400);
    const templates = rowsOf(
      await follow(desk, "list_workspace_metadata", { resource: "templates" }),
      (data) => data.templates,
    );
    const { id, text } = project.templates.at(-1);
    assert.equal(rejoin(templates.filter((row) => row.id === id).map((row) => row.text)), text);
  });

  await test.step("the project's status", async () => {
    const pages = await follow(desk, "get_project_status", { operator_details: true });
    assert.equal(rowsOf(pages, ({ team }) => team.operators).length, project.operators.length);
    const inactive = project.channels.filter(({ active }) => !active);
    assert.deepEqual(ids(rowsOf(pages, ({ technical }) => technical.channels_with_issues)), ids(inactive));
  });

  await test.step("a thread's messages, appeals and members", async () => {
    const args = { dialog_id: dialog.id, include_sessions: true, include_group_clients: true, messages_limit: 200 };
    const pages = await follow(desk, "read_conversation_thread", args);
    assert.deepEqual(
      rowsOf(pages, ({ messages }) => messages).map((row) => row.message_id).sort(),
      ids(dialog.messages),
    );
    assert.deepEqual(ids(rowsOf(pages, ({ sessions }) => sessions)), ids(dialog.sessions));
    assert.deepEqual(ids(rowsOf(pages, (data) => data.group_clients)), dialog.memberIds.toSorted());
  });

  await test.step("one message, and the last of its files", async () => {
    const args = { dialog_id: dialog.id, message_id: huge.id };
    const pages = await follow(desk, "read_conversation_thread", args);
    assert.equal(rowsOf(pages, ({ messages }) => messages[0].text).join(""), huge.text);
    let [read, cursor] = ["", undefined];
    do {
      const { text } = await desk.ok("view_attachment", { ...args, index: 199, cursor });
      read += JSON.parse(text.split("\n").find((line) => line.startsWith('"')));
      cursor = /cursor: (\S+)$/.exec(text)?.[1];
    } while (cursor);
    assert.equal(read, words(1, 20_000));
  });

  await test.step("lists of dialogs, clients and messages", async () => {
    const detailed = { limit: 100, response_format: "detailed" };
    for (
      const [tool, args, list, key] of [
        ["triage_inbox", detailed, "dialogs", "dialog_id"],
        ["find_conversations", detailed, "dialogs", "dialog_id"],
        ["list_clients", { limit: 100 }, "clients", "client_id"],
        ["find_messages", { ...detailed, query: "龘靐齉" }, "messages", "message_id"],
      ]
    ) {
      const keys = rowsOf(await follow(desk, tool, args), (data) => data[list]).map((row) => row[key]);
      const total = args.query ? project.messages.filter(({ text }) => text.includes(args.query)).length : 401;
      assert.deepEqual([keys.length, new Set(keys).size], [total, total], tool);
    }
    await follow(desk, "read_client_history", { client: client.id, messages_per_dialog: 20 });
  });

  await test.step("saved playbooks", async () => {
    const definition = { execution: { id: "clear-inbox" } };
    for (let index = 0; index < 60; index++) {
      await desk.ok("create_saved_playbook", { name: words(index, 50), description: words(index, 190), definition });
    }
    const pages = await follow(desk, "list_saved_playbooks", {});
    assert.ok(pages.length > 1);
    assert.equal(new Set(rowsOf(pages, ({ playbooks }) => playbooks).map(({ name }) => name)).size, 60);
  });

  await test.step("playbooks", async () => {
    const playbooks = ["clear-inbox", "failed-deliveries", "rebalance-load", "stale-dialogs", "shift-handover"];
    for (const skillId of [...playbooks, "project-health"]) {
      const input = skillId === "rebalance-load" ? { on_shift: many(150, (index) => `${index}@example.com`) } : {};
      const { data } = await desk.ok("run_playbook", { skillId, input, responseMode: "full" });
      await desk.ok("verify_task", { baseline: data.execution.runId, responseMode: "full" });
      await desk.ok("get_run", { runId: data.execution.runId });
    }
  });
});
