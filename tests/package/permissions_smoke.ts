// The binary's permissions are enough for every feature that loads a library or touches the machine, and none is spare.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { FakeTelegram } from "../../evals/fake_telegram/mod.ts";
import { LANDMARKS, screenshot, seedProject } from "../../evals/projects/mod.ts";
import { DENO_FLAGS } from "../../lib/cli/launch.ts";
import { BUNDLE } from "../../scripts/release/targets.ts";
import { fakeOnSocket, onSocket, startServer } from "../support/processes.ts";
import { startRedis } from "../support/redis.ts";
import { attempt, bundleArguments, emptyFolder, run } from "./installed.ts";

const program = [Deno.execPath(), ...bundleArguments(BUNDLE)];
const inHome = ({ path }, env) => ({ cwd: path, clearEnv: true, env: { HOME: path, ...env } });

Deno.test("without any one of the permissions, selftest fails", async () => {
  using home = emptyFolder();
  for (const flag of DENO_FLAGS.filter((flag) => flag.startsWith("--allow-"))) {
    const fewer = bundleArguments(BUNDLE, DENO_FLAGS.filter((other) => other !== flag));
    const { code, out, err } = await attempt([Deno.execPath(), ...fewer, "selftest"], inHome(home));
    assert.equal(code, 1, flag);
    assert.match(out + err, /: FAILED |NotCapable/, flag);
  }
});

Deno.test("the commands work with the binary's permissions, and keep their data in the user's folder", async () => {
  using home = emptyFolder();
  const project = seedProject("demo", { now: Date.now() });
  await using teletype = fakeOnSocket(project);
  const uploads = { ENABLE_LOCAL_UPLOADS: "true", TELETYPE_ALLOWED_FILE_ROOTS: home.path };
  const options = inHome(home, { ...teletype.env, ...uploads, TELETYPE_API_TOKEN: project.token });
  const command = (...args) => run([...program, ...args], options);
  const call = (tool, args) => command("call", tool, JSON.stringify(args));

  assert.match(await command("sync"), /up to date/);
  const data = Deno.build.os === "darwin" ? ["Library", "Application Support"] : [".local", "share"];
  assert.ok(readdirSync(home.at(...data, "teletype-mcp", "history")).length > 0);
  assert.match(await call("find_messages", { query: "784512" }), /784512/);
  assert.match(await call("read_client_history", { client: LANDMARKS.htmlMail }), /Helen/);
  assert.match(await call("lookup_client_profile", { client: "+7 912 000-11-22" }), /Королёв/);

  writeFileSync(home.at("invoice.txt"), "Invoice 17");
  const send = { client: LANDMARKS.longestWait, channel: "telegram", attachment_path: home.at("invoice.txt") };
  await call("send_reply_to_client", { ...send, confirm: true });
  assert.deepEqual(teletype.fake.writes().flatMap(({ file }) => file?.name ?? []), ["invoice.txt"]);

  await command("report", "--html", "report.html");
  assert.match(readFileSync(home.at("report.html"), "utf8"), /<h1>Support report/);
  for (const client of ["cursor", "codex"]) {
    assert.match(await command("setup", client), /^Saved/);
    assert.match(await command("setup", client, "--read-only"), /^Saved/);
  }
});

Deno.test("Telegram works with the binary's permissions", async () => {
  using home = emptyFolder();
  const bot = new FakeTelegram();
  await using telegram = onSocket(bot.fetch);
  bot.chat.onMessage = (message) => message.buttons.length > 0 && bot.chat.press(message, "Refund it");
  writeFileSync(home.at("error.png"), screenshot().content);
  const question = { summary: "Refund?", images: [home.at("error.png")], quick_replies: [{ text: "Refund it" }] };
  const options = inHome(home, { ...bot.env, TELEGRAM_API_ROOT: telegram.url });
  assert.match(await run([...program, "call", "telegram_chat", JSON.stringify(question)], options), /Refund it/);
  assert.ok(bot.calls.includes("sendPhoto"));
});

for (const storage of ["SQLite", "Redis"]) {
  Deno.test(`OAuth on ${storage}, metrics, tracing and SIGTERM work with the binary's permissions`, async () => {
    using home = emptyFolder();
    const project = seedProject("demo", { now: Date.now() });
    let spans = "";
    await using teletype = fakeOnSocket(project);
    await using redis = storage === "Redis" ? await startRedis() : undefined;
    await using collector = onSocket(async (request) => {
      spans += await request.text();
      return Response.json({});
    });
    const env = {
      ...teletype.env,
      ...redis ? { REDIS_URL: redis.url } : { OAUTH_DB_PATH: home.at("oauth.sqlite") },
      OAUTH_ENABLED: "true",
      OAUTH_ENCRYPTION_KEY: "ab".repeat(32),
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    };
    await using server = await startServer(env, bundleArguments(BUNDLE), home.path);

    const body = JSON.stringify({ redirect_uris: ["http://127.0.0.1/done"], token_endpoint_auth_method: "none" });
    const headers = { "Content-Type": "application/json" };
    assert.ok((await (await server.send("/register", { method: "POST", headers, body })).json()).client_id);
    const caller = inHome(home, { TELETYPE_API_TOKEN: project.token });
    await run([...program, "call", "triage_inbox", "--url", `${server.url}/mcp`], caller);
    assert.match(await (await server.send("/health/mcp/metrics")).text(), /tool_calls_total\{tool="triage_inbox"/);
    assert.match(await (await server.send("/")).text(), /<html/);

    assert.equal((await server.stop("SIGTERM")).code, 0);
    assert.match(spans, /tool triage_inbox/);
    assert.doesNotMatch(server.log(), /NotCapable|"level":"(warn|error)"/);
  });
}
