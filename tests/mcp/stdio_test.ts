import assert from "node:assert/strict";
import * as fc from "fast-check";
import { createApp } from "../../lib/app/mod.ts";
import { readConfig } from "../../lib/config/mod.ts";
import { serveStreams } from "../../lib/mcp/stdio.ts";

const ping = (id) => JSON.stringify({ jsonrpc: "2.0", id, method: "ping" });

async function answersTo(chunks) {
  const app = createApp({ config: readConfig({ TELETYPE_MCP_DATA_DIR: ":memory:" }), writeLog() {} });
  const answers = [];
  const output = new WritableStream({ write: (line) => void answers.push(JSON.parse(new TextDecoder().decode(line))) });
  await serveStreams(app, app.local, { input: ReadableStream.from(chunks), output }).closed;
  await app.close();
  return answers;
}

Deno.test("every request is answered, however the bytes are split and whatever lies between", async () => {
  const noise = fc.oneof(fc.string({ unit: "binary" }), fc.json());
  const ending = fc.constantFrom("\n", "\r\n");
  await fc.assert(
    fc.asyncProperty(
      fc.array(noise, { minLength: 1, maxLength: 5 }),
      ending,
      fc.integer({ min: 1, max: 90 }),
      async (noises, end, size) => {
        const ids = noises.map((_, index) => `запрос ${index}`);
        const bytes = new TextEncoder().encode(noises.flatMap((line, index) => [line, ping(ids[index])]).join(end));
        const chunks = Array.from(
          { length: Math.ceil(bytes.length / size) },
          (_, at) => bytes.slice(at * size, (at + 1) * size),
        );
        const answers = await answersTo(chunks);
        assert.deepEqual(answers.filter((answer) => answer.result).map((answer) => answer.id), ids);
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

Deno.test("an endless line is refused, and the next request is served", async () => {
  const megabyte = new Uint8Array(2 ** 20).fill(0x61);
  const answers = await answersTo([...Array(11).fill(megabyte), new TextEncoder().encode(`\n${ping(1)}\n`)]);
  assert.deepEqual(answers.map((answer) => answer.error?.code ?? answer.id), [-32600, 1]);
});

Deno.test("a byte-order mark before the first line is passed over, even if it comes a byte at a time", async () => {
  const bytes = new TextEncoder().encode(`\uFEFF${ping(1)}\r\n${ping("\uFEFF")}\r\n`);
  for (const chunks of [[bytes], Array.from(bytes, (byte) => Uint8Array.of(byte))]) {
    assert.deepEqual((await answersTo(chunks)).map(({ id }) => id), [1, "\uFEFF"]);
  }
});

Deno.test("a line in another encoding is refused, not served with its letters lost", async () => {
  const utf8 = (text) => [...new TextEncoder().encode(text)];
  const [before, after] = ping("TEXT").split("TEXT").map(utf8);
  const windows1251 = [0xc4, 0xe0];
  const bytes = Uint8Array.from([
    ...utf8(`${ping(1)}\n`),
    ...before,
    ...windows1251,
    ...after,
    ...utf8(`\n${ping("Да")}`),
  ]);
  for (const chunks of [[bytes], Array.from(bytes, (byte) => Uint8Array.of(byte))]) {
    const answers = await answersTo(chunks);
    assert.deepEqual(answers.filter(({ result }) => result).map(({ id }) => id), [1, "Да"]);
    assert.match(answers.find(({ error }) => error).error.message, /UTF-8/);
  }
});
