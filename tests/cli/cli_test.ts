import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { spawnSync } from "node:child_process";
import { mkdtempDisposableSync, readdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createFakeTeletype } from "../../evals/fake/mod.ts";
import { dialogsOf, emptyProject, LANDMARKS, named, seedProject } from "../../evals/projects/mod.ts";
import { runCli } from "../../lib/cli/mod.ts";
import { VERSION } from "../../lib/version.ts";
import { testClock } from "../support/clock.ts";
import { until } from "../support/until.ts";

function start(line, env = {}, app) {
  const [out, err, stop] = [[], [], new AbortController()];
  const done = runCli(Array.isArray(line) ? line : line.split(" "), {
    env: { TELETYPE_MCP_DATA_DIR: ":memory:", ...env },
    out: (text) => out.push(text),
    err: (text) => err.push(text),
    interrupted: stop.signal,
    app,
  }).then((code) => ({ code, out: out.join("\n"), err: err.join("\n") }));
  return { out, stop, done };
}
const run = (...args) => start(...args).done;

Deno.test("help wins over version, and both exit with 0", async () => {
  assert.deepEqual(await run("-v"), { code: 0, out: VERSION, err: "" });
  assert.match((await run("-v --help --nonsense")).out, /^Usage: teletype-mcp \[COMMAND\][^]*doctor[^]*--read-only/);
  assert.match((await run("call -h", { TELETYPE_MCP_LOCALE: "ru" })).out, /^Запуск: teletype-mcp call TOOL[^]*--json/);
});

Deno.test("a mistake stops the start with the right spelling", async () => {
  const mistakes = {
    "--readonly": /Did you mean "--read-only"/,
    "docter": /no command "docter". Did you mean "doctor"/,
    "help": /Did you mean "--help"/,
    "doctor now": /Unexpected argument "now"/,
    "--toolsets admn": /Did you mean "admin"/,
    "--toolsets= doctor": /--toolsets needs a value/,
    "--port --stdio": /--port needs a value/,
    "--read-only=false": /takes no value/,
    "--stdio": /TELETYPE_API_TOKEN is not set.*--demo/,
    "eval --read-only": /no flag "--read-only"/,
    "sync --port 80": /no flag "--port"/,
    "call read_client_histroy --help": /Did you mean "read_client_history"/,
    'call --demo list_clients {"name":"Anna"}': /Known: phone, page/,
    "call": /Name a tool/,
    "call get_capabilities": /TELETYPE_API_TOKEN is not set/,
    "call --demo get_capabilities {a}": /not JSON/,
    "call --demo get_capabilites": /Did you mean "get_capabilities"/,
  };
  for (const [line, message] of Object.entries(mistakes)) {
    const { code, out, err } = await run(line);
    assert.deepEqual([code, out], [1, ""], line);
    assert.match(err, message);
  }
});

Deno.test("doctor prints eight lines, with flags over the environment and the last transport winning", async () => {
  const env = { TELETYPE_API_TOKEN: "t", TELETYPE_MCP_TOOLSETS: "messaging" };
  const fetch = () => assert.fail("doctor went online");
  const { code, out } = await run("--http -s --toolsets=admin,meta doctor --read-only", env, { fetch });
  const lines = out.split("\n");
  assert.deepEqual([code, lines.length], [0, 8]);
  assert.deepEqual(lines.slice(2, 5), ["Transport: stdio", "Mode: read-only", "Toolsets: admin, meta"]);
  assert.match(lines[5], /^Tools registered: \d+ of \d+$/);
});

Deno.test("doctor --online tells a good token from a bad one", async () => {
  const clock = testClock();
  const project = emptyProject({ now: clock.now() });
  const app = { clock, fetch: createFakeTeletype({ project, clock }).fetch };
  const good = await run("doctor --online", { TELETYPE_API_TOKEN: project.token }, app);
  const bad = await run("doctor --online", { TELETYPE_API_TOKEN: "wrong" }, app);
  assert.deepEqual([good.code, bad.code], [0, 1]);
  assert.ok(good.out.includes(project.name));
  assert.match(bad.err, /^Teletype API: FAILED/);
});

Deno.test("doctor --online finds a data folder that cannot be made, and leaves nothing behind", async () => {
  using parent = mkdtempDisposableSync(join(tmpdir(), "doctor-"));
  writeFileSync(join(parent.path, "file"), "");
  const clock = testClock();
  const project = emptyProject({ now: clock.now() });
  const doctor = (folder) => {
    const env = { TELETYPE_API_TOKEN: project.token, TELETYPE_MCP_DATA_DIR: join(parent.path, folder) };
    return run("doctor --online", env, { clock, fetch: createFakeTeletype({ project, clock }).fetch });
  };
  assert.match((await doctor("new/data")).out, /^Data folder: OK/m);
  const { code, err } = await doctor("file/data");
  assert.deepEqual([code, /^Data folder: FAILED/.test(err), readdirSync(parent.path)], [1, true, ["file"]]);
});

Deno.test("call prints the text, or the structured result with --json", async () => {
  assert.match((await run("call get_capabilities --demo")).out, /^Project "Maple Shop", read-write/);
  assert.equal(JSON.parse((await run("--demo --read-only call get_capabilities --json")).out).read_only, true);
  const { code, err } = await run(["call", "get_capabilities", '{"x": 1}', "--demo", "--json"]);
  assert.deepEqual([code, /no argument "x"/.test(err)], [1, true]);
});

Deno.test("the demo serves HTTP without a token, says how to connect, and stops when asked", async () => {
  const server = start("--demo --port 0", { TELETYPE_API_TOKEN: "real" });
  await until(() => server.out.length > 0);
  const [url] = server.out[0].match(/http:\S+\/mcp/);
  assert.match(server.out[0], /claude mcp add/);
  assert.match((await run(`call get_capabilities --url ${url}`)).out, /Maple Shop/);
  assert.match((await run(`call get_capabilities --url ${new URL(url).origin}`)).out, /Maple Shop/);
  assert.match((await run(`call list_clients --toolsets admin --url ${url}`)).err, /switched off/);
  assert.match(
    (await run(`call resolve_conversation --url ${url}`, { TELETYPE_MCP_READ_ONLY: "1" })).err,
    /switched off/,
  );
  assert.match((await run(`call nothing --url ${url}`)).err, /no tool "nothing"/);
  assert.match((await run(`--demo --port ${new URL(url).port}`)).err, /Cannot listen/);
  server.stop.abort();
  assert.equal((await server.done).code, 0);
  assert.match((await run(`call get_capabilities --url ${url}`)).err, /No MCP server answered/);
});

Deno.test("call explains a tool's arguments, and says when it has left out a picture", async () => {
  assert.match((await run("call read_client_history --help")).out, /^ {2}client \(required\) +string\. Name, phone/m);
  const project = seedProject("demo", { now: Date.now() });
  const [{ id, messages }] = dialogsOf(project, named(project.clients, LANDMARKS.attachments));
  const args = { dialog_id: id, message_id: messages.find(({ attachments }) => attachments.length).id };
  const { code, err } = await run(["call", "view_attachment", JSON.stringify(args), "--demo"]);
  assert.deepEqual([code, /holds an image/.test(err)], [0, true]);
});

Deno.test("call reads stdin as UTF-8, with or without a byte-order mark, and refuses another encoding", () => {
  const main = fileURLToPath(new URL("../../main.ts", import.meta.url));
  const call = (input) =>
    spawnSync(Deno.execPath(), ["run", "-A", main, "call", "list_clients", "-", "--demo"], { input, encoding: "utf8" });
  assert.equal(call('\uFEFF{"limit": 1}').status, 0);
  const refused = call(Buffer.from('{"query": "\xC4\xE0"}', "latin1"));
  assert.deepEqual([refused.status, refused.stdout], [1, ""]);
  assert.match(refused.stderr, /not UTF-8/);
});

Deno.test("the demo starts with approval in Telegram configured, however that is spelled", async () => {
  for (const TELETYPE_MCP_APPROVAL of ["telegram", '"Telegram"']) {
    assert.equal((await run("doctor --demo", { TELETYPE_MCP_APPROVAL })).code, 0);
  }
});
