import assert from "node:assert/strict";
import * as fc from "fast-check";
import * as inbox from "../../lib/teletype/decode_inbox.ts";
import * as workspace from "../../lib/teletype/decode_workspace.ts";
import { encodeForm } from "../../lib/teletype/form.ts";
import { convertHtmlMail } from "../../lib/teletype/html_mail.ts";
import { TeletypeError } from "../../lib/teletype/mod.ts";
import { time } from "../../lib/teletype/wire.ts";
import { connect } from "./connect.ts";

Deno.test("forms use PHP's brackets, and 1 and 0 for booleans", () => {
  const form = encodeForm({ a: ["x", "y"], b: { c: false, d: [{ e: true }] }, skipped: undefined, empty: null });
  assert.equal(decodeURIComponent(form.toString()), "a[]=x&a[]=y&b[c]=0&b[d][0][e]=1&empty=");
});

Deno.test("any field either survives the form unchanged or is refused", async () => {
  const key = fc.oneof(fc.string({ unit: "grapheme" }), fc.string({ unit: fc.constantFrom(..."a[]&= ") }));
  await fc.assert(
    fc.property(key, fc.string({ unit: "grapheme" }), (key, value) => {
      const send = () => [...new URLSearchParams(encodeForm({ values: { [key]: value } }).toString())];
      if (/[[\]]/.test(key) || !key.trim()) assert.throws(send, { code: "bad_key" });
      else assert.deepEqual(send(), [[`values[${key}]`, value]]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("every spelling of a time gives the same instant, and anything else gives none", () => {
  for (
    const spelling of [
      "2026-03-02T09:15:00+00:00",
      "2026-03-02T12:15:00+0300",
      "2026-03-02 12:15:00+03",
      "2026-03-02 09:15:00",
      { date: "2026-03-02T09:15:00Z", timezone: "Europe/Moscow" },
      { date: "2026-03-02 12:15:00.000000", timezone: "Europe/Moscow" },
      { date: "2026-03-02 12:15:00.000000", timezone: "+03:00" },
      { date: "2026-03-02 09:15:00", timezone: "Nowhere" },
    ]
  ) assert.equal(time(spelling), Date.UTC(2026, 2, 2, 9, 15), JSON.stringify(spelling));
  for (const other of [null, "", "7", "0000-00-00 00:00:00", [], {}]) assert.equal(time(other), undefined);
});

Deno.test("any answer gives a value or a clear error", async () => {
  const source = ["decode_inbox.ts", "decode_workspace.ts"]
    .map((name) => Deno.readTextFileSync(new URL(`../../lib/teletype/${name}`, import.meta.url))).join();
  const keys = fc.constantFrom(
    "items",
    "date",
    ...[...source.matchAll(/\b(?:row|owner|body)\??\.(\w+)/g)].map(([, key]) => key),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(keys, tie("value")),
    ),
  }));
  const decoders = Object.entries({ ...inbox, ...workspace }).filter(([name]) => name !== "decodePage");
  let data;
  const { api } = connect({ fetch: () => Promise.resolve(Response.json({ success: true, data })) });
  const expected = (error) => assert.ok(error instanceof TeletypeError, error);
  await fc.assert(
    fc.asyncProperty(fc.dictionary(keys, value), async (row) => {
      for (const [, decode] of decoders) await Promise.try(() => decode({ id: "a", ...row })).catch(expected);
      data = { ...row, items: row.items ?? [{ id: "a", ...row }] };
      const page = await api.listMessages().catch(expected);
      for (const { id, text } of page?.items ?? []) assert.deepEqual([typeof id, typeof text], ["string", "string"]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("an answer of the wrong shape is a failure, never an empty list", async () => {
  for (const data of ["text", true, { unexpected: 1 }, [{ name: "no id" }]]) {
    const { api } = connect({ fetch: () => Promise.resolve(Response.json({ success: true, data })) });
    await assert.rejects(api.listTags(), { code: "unreadable" });
    await assert.rejects(api.listDialogs(), { code: "unreadable" });
  }
});

async function textOf(text, type = "email") {
  const message = { text, channel: { id: "a", type } };
  await convertHtmlMail([message], (body) => body);
  return message.text;
}

Deno.test("HTML mail becomes text, with its links, tables and quotes and without embedded images", async () => {
  const html = `My answer<html><head><title>T</title><style>p{}</style></head><body><h1>Order</h1>
    <img src="data:image/png;base64,AAAA" alt="logo"><a href="data:text/plain,AAAA">file</a>
    <table><tr><td>Lamp</td><td>12</td></tr></table><a href="https://a.example/x">Track</a>
    <blockquote>Earlier &laquo;mail&raquo;</blockquote></body></html>`;
  assert.equal(
    (await textOf(html)).replace(/\s+/g, " "),
    "My answer Order [logo]file Lamp 12 Track [https://a.example/x] > Earlier «mail»",
  );
  assert.equal(await textOf(`${"<div>".repeat(20_000)}deep${"</div>".repeat(20_000)}`), "deep");
});

Deno.test("chat messages and plain mail are left as they are", async () => {
  for (const text of ["a <b> c", "<p>my page</p>"]) assert.equal(await textOf(text, "telegram"), text);
  for (const text of ["a <b> c", "Anna <anna@example.test> wrote:\n> 1 < 2"]) assert.equal(await textOf(text), text);
});
