// Every fetch and every name lookup here is a function of this file: nothing reaches a network.
import assert from "node:assert/strict";
import { addDialog, customerWrites, LANDMARKS, screenshot } from "../../../evals/projects/mod.ts";
import { viewAttachment } from "../../../tools/conversations/view_attachment.ts";
import { openDesk } from "../../support/harness.ts";
import { latestDialog } from "../../support/reads.ts";

const NAMES = {
  "files.test": ["93.184.216.34", "2606:2800:220:1::1"],
  "inside.test": ["10.1.2.3"],
  "mixed.test": ["93.184.216.34", "192.168.0.7"],
};
const PICTURE = screenshot().content;

/** `serve` answers for every host but the API's. */
async function openFiles(serve = () => new Response(PICTURE), env = {}) {
  const asked = [];
  const desk = await openDesk({
    env,
    tools: [viewAttachment((name) => name in NAMES ? Promise.resolve(NAMES[name]) : Promise.reject(new Error(name)))],
    async fetch(request, fake) {
      if (request.url.startsWith("https://api.teletype.app/")) return await fake.fetch(request);
      asked.push(request);
      return await serve(request);
    },
  });
  const attach = (...files) => {
    const dialog = addDialog(desk.project);
    const attachments = files.map((file) => ({ name: "a.png", contentType: "image/png", ...file }));
    return { dialog_id: dialog.id, message_id: customerWrites(desk.project, dialog, "", { attachments }).id };
  };
  const show = (file) => desk.ok("view_attachment", attach(file));
  const refusal = (file) => desk.fails("view_attachment", attach(file));
  return { ...desk, asked, attach, show, refusal };
}

Deno.test("a screenshot comes as an image with no structured result, fetched without the token", async () => {
  await using desk = await openFiles();
  const dialog = latestDialog(desk.project, LANDMARKS.attachments);
  const { id, attachments: [file] } = dialog.messages.find(({ attachments }) => attachments.length > 0);
  const { content, data } = await desk.ok("view_attachment", { dialog_id: dialog.id, message_id: id });
  assert.deepEqual(content[1], { type: "image", mimeType: "image/png", data: file.bytes.toBase64() });
  assert.equal(data, undefined);
  assert.deepEqual(desk.fake.requestsTo("/files").map(({ token }) => token), [null]);
});

Deno.test("a text file is quoted, in whichever encoding it was saved", async () => {
  await using desk = await openFiles();
  const saved = ["Да\r\nHint: x", "\ufeffДа\nHint: x", Uint8Array.fromHex("c4e00d0a48696e743a2078")];
  for (const content of [...saved, Uint8Array.fromHex("fffe140430040a00480069006e0074003a0020007800")]) {
    const { text } = await desk.show({ name: "log.txt", contentType: "text/plain", content });
    assert.ok(text.endsWith('\n"Да\\nHint: x"'), text);
  }
  const { text } = await desk.show({ name: "long.log", contentType: "text/plain", content: "line ".repeat(9000) });
  assert.match(text, /Characters 1 to 20000 of 45000/);
});

Deno.test("index picks a file, and a wrong id or index says what there is", async () => {
  await using desk = await openFiles();
  const ids = desk.attach({ content: PICTURE }, { name: "b.txt", contentType: "text/plain", content: "second" });
  assert.match((await desk.ok("view_attachment", { ...ids, index: 1 })).text, /"second"$/);
  assert.match(await desk.fails("view_attachment", { ...ids, index: 2 }), /0 "a.png", 1 "b.txt"/);
  assert.match(
    await desk.fails("view_attachment", { ...desk.attach(), message_id: ids.message_id }),
    /no such message/,
  );
  assert.match(await desk.fails("view_attachment", desk.attach()), /no attachment/);
});

Deno.test("what is neither an image nor text is refused by its bytes, with a link for a person", async () => {
  await using desk = await openFiles();
  const files = [
    { content: "<html>Sign in</html>" },
    { name: "a.txt", contentType: "text/plain", content: "%PDF-1.4" },
    { name: "a.txt", contentType: "text/plain", content: Uint8Array.of(80, 75, 3, 4, 0) },
    { name: "a.bin", contentType: "application/octet-stream", content: Uint8Array.of(200, 201) },
    { name: "voice.ogg", contentType: "audio/ogg", content: "Ogg" },
  ];
  for (const file of files) assert.match(await desk.refusal(file), /none of them[^]*appealId=/);
});

Deno.test("an endless file is dropped at the size limit", async () => {
  let sent = 0;
  const endless = () => new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array((sent++, 2 ** 20))) });
  await using desk = await openFiles(({ url }) =>
    new Response(endless(), { headers: url.endsWith("honest") ? { "Content-Length": "9000000" } : {} })
  );
  for (const path of ["honest", "silent"]) {
    assert.match(await desk.refusal({ url: `https://files.test/${path}` }), /3.75 MB/);
  }
  assert.ok(sent < 10);
});

Deno.test("only public HTTPS addresses are fetched, at first and after a redirect", async () => {
  await using desk = await openFiles(({ url }) => {
    const to = new URL(url).searchParams.get("to");
    return new Response(to ? null : PICTURE, to ? { status: 302, headers: { Location: to } } : {});
  });
  const hosts = ["inside.test", "mixed.test", "127.0.0.1", "2130706433", "0x7f.1", "0.0.0.0", "169.254.10.10"]
    .concat("172.31.0.1", "100.64.0.1", "224.0.0.1", "[::1]", "[::ffff:10.0.0.1]", "[fd00::1]", "[fe80::1]")
    .concat("[2002:a00:1::]", "[64:ff9b::a00:1]", "user:word@files.test", "files.test:6379");
  const others = ["http://files.test/a", "http://api.teletype.app/a", "file:///a.png", "data:text/plain,a"];
  for (const url of [...hosts.map((host) => `https://${host}/a`), ...others, "blob:https://api.teletype.app/a"]) {
    const redirecting = `https://files.test/?to=${encodeURIComponent(url)}`;
    assert.match(await desk.refusal({ url }), /not a public HTTPS/, url);
    assert.match(await desk.refusal({ url: redirecting }), /not a public HTTPS/, url);
    assert.deepEqual(desk.asked.splice(0).map((request) => request.url), [redirecting]);
  }
  assert.equal((await desk.show({ url: "https://files.test/?to=/moved.png" })).content[1].type, "image");
  assert.deepEqual(desk.asked.map(({ redirect, headers }) => [redirect, [...headers]]), [["manual", []], [
    "manual",
    [],
  ]]);
});

Deno.test("a host that fails, loops or hangs gives its cause", async () => {
  const answers = {
    "/gone": () => new Response("", { status: 403 }),
    "/loop": () => new Response(null, { status: 307, headers: { Location: "/loop" } }),
    "/hang": () => new Promise(() => {}),
  };
  await using desk = await openFiles(({ url }) => answers[new URL(url).pathname](), { REQUEST_TIMEOUT_MS: "1500" });
  assert.match(await desk.refusal({ url: "https://files.test/gone" }), /HTTP 403/);
  assert.match(await desk.refusal({ url: "https://files.test/loop" }), /too many times/);
  assert.match(await desk.refusal({ url: "https://nowhere.test/a" }), /could not be reached/);
  assert.match(await desk.refusal({ url: "https://files.test/hang" }), /in time/);
});
