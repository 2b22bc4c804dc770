import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readJson } from "../../../lib/http/limits/body.ts";
import { refusalOf } from "../refusals.ts";

const MIB = 1024 * 1024;
const post = (body, headers = {}) => new Request("http://localhost/mcp", { method: "POST", body, headers });
const declared = (body) => post(body, { "content-length": String(new Blob([body]).size) });
const refusalOfBody = (request) => refusalOf(() => readJson(request));
const padded = (bytes) => "7".padEnd(bytes);
const nested = (depth, inner = "1") => '{"a":'.repeat(depth) + inner + "}".repeat(depth);

for (const [how, send] of [["with its length declared", declared], ["in chunks", post]]) {
  Deno.test(`a body of exactly 1 MiB sent ${how} is read, and one more byte is refused`, async () => {
    assert.equal(await readJson(send(padded(MIB))), 7);
    assert.deepEqual(await refusalOfBody(send(padded(MIB + 1))), {
      status: 413,
      error: "payload_too_large",
      message: "The request body is over 1048576 bytes.",
    });
  });

  Deno.test(`an empty body sent ${how} is no JSON at all`, async () => {
    assert.equal(await readJson(send("")), undefined);
  });
}

Deno.test("a request without a body is no JSON at all", async () => {
  assert.equal(await readJson(post(null)), undefined);
});

Deno.test("a body that is declared too large is refused unread", async () => {
  const request = post("{}", { "content-length": String(MIB + 1) });
  assert.equal((await refusalOfBody(request)).error, "payload_too_large");
  assert.equal(request.bodyUsed, false);
});

Deno.test("a body that is larger than it declared is refused", async () => {
  assert.equal((await refusalOfBody(post(padded(MIB + 1), { "content-length": "2" }))).error, "payload_too_large");
});

Deno.test("a long stream is cut off as soon as it passes the limit", async () => {
  let sent = 0;
  const pull = (controller) => ++sent > 8 ? controller.close() : controller.enqueue(new Uint8Array(MIB / 2));
  const refusal = await refusalOfBody(post(new ReadableStream({ pull }, { highWaterMark: 0 })));
  assert.equal(refusal.error, "payload_too_large");
  assert.equal(sent, 3);
});

Deno.test("a letter split between two chunks stays whole, and a byte-order mark is skipped", async () => {
  const bytes = new TextEncoder().encode('\ufeff"ёж"');
  assert.equal(await readJson(post(ReadableStream.from([bytes.slice(0, 5), bytes.slice(5)]))), "ёж");
});

Deno.test("broken JSON and text in Windows-1251 are refused", async () => {
  for (const body of ['{"a":', new Uint8Array([0x22, 0xc4, 0xe0, 0x22])]) {
    const { status, error } = await refusalOfBody(post(body));
    assert.deepEqual([status, error], [400, "invalid_json"]);
  }
});

Deno.test("32 levels of nesting are read, and 33 are refused", async () => {
  for (const leaf of ["1", "null", '"text"']) assert.equal(await refusalOfBody(post(nested(32, leaf))), undefined);
  for (const body of [nested(33), nested(32, "[]"), "[".repeat(400_000) + "]".repeat(400_000)]) {
    assert.deepEqual(await refusalOfBody(post(body)), {
      status: 400,
      error: "json_too_deep",
      message: "The request is nested more than 32 levels deep.",
    });
  }
});

Deno.test("a string of 512 Ki characters is read wherever it stands, and a longer one is refused", async () => {
  const holding = (length) => post(JSON.stringify({ a: [1, { text: "x".repeat(length) }] }));
  assert.equal(await refusalOfBody(holding(MIB / 2)), undefined);
  assert.deepEqual(await refusalOfBody(holding(MIB / 2 + 1)), {
    status: 413,
    error: "string_too_long",
    message: "A string in the request is over 524288 characters.",
  });
});

Deno.test("a batch of 16 is read, and one of 17 is refused", async () => {
  const batch = (length) => post(JSON.stringify(Array(length).fill({})));
  assert.equal((await readJson(batch(16))).length, 16);
  assert.deepEqual(await refusalOfBody(batch(17)), {
    status: 400,
    error: "batch_too_large",
    message: "A batch holds at most 16 messages.",
  });
});

Deno.test("an object with a large field called length is neither a batch nor a string", async () => {
  assert.deepEqual(await readJson(post('{"length":1e9}')), { length: 1e9 });
});

Deno.test("any bytes give their JSON or a refusal", async () => {
  const bodies = fc.oneof(fc.uint8Array(), fc.json(), fc.string());
  await fc.assert(
    fc.asyncProperty(bodies, async (body) => {
      let value;
      const refusal = await refusalOf(async () => value = await readJson(post(body)));
      if (refusal) assert.equal(refusal.status, 400);
      else if (body.length > 0) assert.deepEqual(value, await new Response(body).json());
    }),
    { seed: 3, numRuns: 200 },
  );
});
