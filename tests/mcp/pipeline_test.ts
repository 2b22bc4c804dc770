import assert from "node:assert/strict";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import * as z from "zod";
import { defineContentTool, defineTool, defineWriteTool, Rows } from "../../lib/mcp/define_tool.ts";
import { openDesk } from "../support/harness.ts";

const words = { en: "Probe", ru: "Проба" };
const base = { name: "probe", toolset: "admin", title: words, description: words, input: {} };
const listing = {
  ...base,
  output: z.object({ rows: z.array(z.string()), next: z.number().optional(), hint: z.string().optional() }),
  render: ({ rows }) => rows.join("\n"),
};
const withTool = (tool, options) => openDesk({ tools: [tool], ...options });
const returning = (result) => defineTool({ ...listing, run: () => Promise.resolve(result) });
const SENTENCE = "Здравствуйте, подскажите, пожалуйста, где мой заказ 48213? ";

Deno.test("a result is one text block ending in its hint, and the structured result", async () => {
  await using desk = await withTool(returning({ rows: ["a"], hint: "Go on.", unlisted: 1 }));
  const { content, data, isError } = await desk.ok("probe");
  assert.deepEqual(content, [{ type: "text", text: "a\n\nHint: Go on." }]);
  assert.deepEqual([data, isError], [{ rows: ["a"], hint: "Go on." }, undefined]);
});

Deno.test("text-only mode publishes no output schema and returns no structured result", async () => {
  await using desk = await withTool(returning({ rows: ["a"] }), { env: { TELETYPE_MCP_TEXT_ONLY: "1" } });
  assert.equal((await desk.client.listTools()).tools[0].outputSchema, undefined);
  const { text, data } = await desk.ok("probe");
  assert.deepEqual([text, data], ["a", undefined]);
});

Deno.test("invisible characters leave both fields, and emoji stay whole", async () => {
  await using desk = await withTool(returning({ rows: ["a\u202Eb\u{E0041}\x1b👩‍👩‍👧"] }));
  const { text, data } = await desk.ok("probe");
  assert.deepEqual([text, data.rows], ["ab👩‍👩‍👧", ["ab👩‍👩‍👧"]]);
});

Deno.test("rows past the token budget are left out, and the result resumes at the first of them", async () => {
  const rows = Array(1000).fill(SENTENCE.repeat(3));
  await using desk = await withTool(returning(new Rows(1000, (kept) => ({ rows: rows.slice(0, kept), next: kept }))));
  const { data } = await desk.ok("probe");
  const tokens = countTokens(JSON.stringify(data));
  assert.equal(data.next, data.rows.length);
  assert.ok(tokens <= 20_000 && tokens > 10_000, `${tokens}`);
});

Deno.test("a result with no rows to drop is cut where it stands, and says so in both fields", async () => {
  for (const rows of [[SENTENCE.repeat(5000)], Array(30_000).fill("refund")]) {
    await using desk = await withTool(returning({ rows }));
    const { data, text } = await desk.ok("probe");
    assert.match(data.truncated_to_fit, /Cut to fit/);
    assert.match(text, /Cut to fit/);
    assert.ok(countTokens(JSON.stringify(data)) <= 20_000 && countTokens(text) <= 20_000);
  }
});

Deno.test("a tool with images returns content alone, and its text is capped", async () => {
  const run = () => Promise.resolve({ text: SENTENCE.repeat(5000), images: [{ data: "AAAA", mimeType: "image/png" }] });
  await using desk = await withTool(defineContentTool({ ...base, run }));
  const { content, data, text } = await desk.ok("probe");
  assert.deepEqual([content.map((block) => block.type), data], [["text", "image"], undefined]);
  assert.ok(text.endsWith("size limit.]") && countTokens(text) <= 20_000);
});

Deno.test("a crash or an invalid result shows and logs none of its data", async () => {
  const crashing = defineTool({ ...listing, run: () => Promise.reject(new Error("secret\nat secret")) });
  for (const tool of [crashing, returning({ rows: "secret" })]) {
    await using desk = await withTool(tool, { crashes: true });
    const { text, data, isError } = await desk.call("probe");
    assert.deepEqual([isError, data], [true, undefined]);
    assert.match(text, /internal error/);
    assert.ok(desk.logs.some(({ event, request_id }) => event === "tool_crashed" && request_id));
    assert.doesNotMatch(text + JSON.stringify(desk.logs), /secret/);
  }
});

Deno.test("a write is applied only on confirm, and dry_run wins", async () => {
  let applied = 0;
  const apply = () => Promise.resolve({ rows: [`applied ${++applied}`] });
  const plan = () => Promise.resolve({ description: words, identity: 1, preview: { rows: ["preview"] }, apply });
  await using desk = await withTool(defineWriteTool({ ...listing, plan }));
  for (const args of [{}, { confirm: false }, { confirm: "false" }]) {
    assert.match(await desk.fails("probe", args), /needs confirm: true/);
  }
  for (const confirm of [true, false]) {
    assert.equal((await desk.ok("probe", { confirm, dry_run: true })).text, "preview");
  }
  assert.equal((await desk.ok("probe", { confirm: "true" })).text, "applied 1");
});

for (const era of [2025, 2026]) {
  Deno.test(`an unknown or filtered tool is a protocol error (${era})`, async () => {
    await using desk = await withTool(returning({ rows: [] }), { era, env: { TELETYPE_MCP_TOOLSETS: "messaging" } });
    await assert.rejects(desk.call("probe"), { code: -32602, message: /switched off/ });
    await assert.rejects(desk.call("prove"), { code: -32602, message: /no tool "prove"/ });
  });

  Deno.test(`progress goes only to a client that asked, and never after the result (${era})`, async () => {
    let context;
    const holds = [];
    const run = async (_args, given) => {
      (context = given).progress(words);
      await holds.pop();
      return { rows: [] };
    };
    const errors = [];
    await using desk = await withTool(defineTool({ ...listing, run }), { era });
    desk.client.onerror = (error) => errors.push(error);
    await desk.ok("probe");
    const release = Promise.withResolvers();
    holds.push(release.promise);
    await desk.ok("probe", {}, { onprogress: release.resolve });
    context.progress(words);
    await desk.client.listTools();
    assert.deepEqual([(await release.promise).message, errors], ["Probe", []]);
  });
}
