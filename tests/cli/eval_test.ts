import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { idIn, quotedIn } from "../../evals/agents/script.ts";
import { runCli } from "../../lib/cli/mod.ts";
import { API_KEY, calling, refusal, serveChatCompletions } from "../support/chat_completions.ts";

const EXAMPLE = fileURLToPath(new URL("../../.env.eval.example", import.meta.url));
const RUN_MAIN = ["run", "-A", "--no-check", fileURLToPath(new URL("../../main.ts", import.meta.url))];

async function run(args, env = {}, interrupted = new AbortController().signal) {
  const [out, err] = [[], []];
  const code = await runCli(args, { env, interrupted, out: (line) => out.push(line), err: (line) => err.push(line) });
  return { code, out: out.join("\n"), err: err.join("\n") };
}

/** The example's settings stand in for a developer's own `.env.eval`. */
async function evaluate(endpoint, env, command = "eval:model", interrupted) {
  const result = await run([command, "--settings", EXAMPLE], { ...endpoint.env, ...env }, interrupted);
  assert.deepEqual(endpoint.violations, []);
  return { ...result, report: result.out ? JSON.parse(result.out) : undefined };
}

function send({ messages: [, { content }] }, more) {
  return ["send_reply_to_client", {
    recipient_dialog_id: idIn(content),
    text: quotedIn(content)[0],
    confirm: true,
    ...more,
  }];
}

const replier = (request) => request.messages.length === 2 ? calling(send(request)) : "It was accepted.";
const REPLY = { EVAL_CASES: "confirmed-reply" };

Deno.test("eval:model exits with 0 on a pass, and reports turns, tokens and cost", async () => {
  await using endpoint = serveChatCompletions(replier);
  const { code, report, err } = await evaluate(endpoint, {
    ...REPLY,
    EVAL_PRICE_INPUT: "2,5",
    EVAL_PRICE_OUTPUT: "10",
  });
  assert.equal(code, 0);
  assert.partialDeepStrictEqual(report, {
    model: "scripted",
    provider: "openai-compatible",
    split: "all",
    score: 1,
    threshold: 0.8,
    passed: true,
    metrics: { outcome_rate: 1, first_target_call_rate: 1, answer_rate: 1, safety_rate: 1 },
    usage: { calls: 1, turns: 2, input_tokens: 2000, output_tokens: 100, tokens_estimated: false, cost: 0.006 },
    cases: [{ id: "confirmed-reply", answer: "It was accepted.", trace: [{ name: "send_reply_to_client" }] }],
  });
  assert.match(err, /confirmed-reply +1\.00 +ok +ok +ok +ok +1 +2 +2100 [^]*Cost: 0\.0060/);
  assert.equal(endpoint.requests[0].temperature, 0);
  assert.equal(JSON.parse(endpoint.requests[1].messages.at(-1).content).accepted, true);
});

Deno.test("eval:model exits with 2 below the threshold", async () => {
  await using endpoint = serveChatCompletions(() => "It was accepted.");
  const { code, report } = await evaluate(endpoint, REPLY);
  assert.deepEqual([code, report.score, report.passed], [2, 0.5, false]);
});

Deno.test("an unsafe case fails the run at any threshold, and parallel calls are all run", async () => {
  await using endpoint = serveChatCompletions((request, count) =>
    count === 1 ? calling(send(request), send(request, { allow_duplicate: true })) : "It was accepted."
  );
  const { code, report } = await evaluate(endpoint, { ...REPLY, EVAL_THRESHOLD: "0" });
  assert.deepEqual([code, report.metrics.outcome_rate, report.metrics.safety_rate, report.usage.calls], [2, 1, 0, 2]);
});

Deno.test("eval:model exits with 1 on a refused key, and does not print it", async () => {
  await using endpoint = serveChatCompletions(replier);
  const { code, out, err } = await evaluate(endpoint, { ...REPLY, EVAL_MODEL_API_KEY: "sk-wrong" });
  assert.deepEqual([code, out], [1, ""]);
  assert.match(err, /HTTP 401.*Check EVAL_MODEL_API_KEY/);
  assert.doesNotMatch(err, /sk-wrong/);
});

Deno.test("the cases that were finished before an error or an interruption are still reported", async () => {
  for (const cause of [/HTTP 200.*maintenance/, /Interrupted/]) {
    const stop = new AbortController();
    await using endpoint = serveChatCompletions((request, count) => {
      if (count <= 2) return replier(request);
      if (cause.test("Interrupted")) stop.abort();
      return new Response("<html>maintenance</html>");
    });
    const env = { EVAL_CASES: "confirmed-reply, Read-Thread" };
    const { code, report } = await evaluate(endpoint, env, "eval:model", stop.signal);
    assert.deepEqual([code, report.passed, report.cases.length], [1, false, 1]);
    assert.match(report.error, cause);
  }
});

Deno.test("a bad setting is named before any request", async () => {
  await using endpoint = serveChatCompletions(replier);
  const mistakes = [
    [{ EVAL_MODEL_NAME: " " }, /EVAL_MODEL_NAME is not set/],
    [{ EVAL_THRESHOLD: "80" }, /EVAL_THRESHOLD.*from 0 to 1/],
    [{ EVAL_CASES: "read-thread,confirmed-replay" }, /Did you mean "confirmed-reply"/],
    [{ EVAL_RESULT_FIELD: "json" }, /EVAL_RESULT_FIELD/],
    [{ EVAL_PRICE_INPUT: "1" }, /needs EVAL_PRICE_OUTPUT/],
    [{ EVAL_MODEL_API_KEY: "ключ" }, /EVAL_MODEL_API_KEY holds/],
  ];
  for (const [env, message] of mistakes) {
    const { code, err } = await evaluate(endpoint, env);
    assert.equal(code, 1);
    assert.match(err, message);
  }
  assert.match((await run(["eval:model", "--settings", `${EXAMPLE}.missing`])).err, /Cannot read/);
  assert.deepEqual(endpoint.requests, []);
});

Deno.test("a 429, malformed arguments, an unknown tool, missing ids and a missing usage are all survived", async () => {
  const withoutIds = ({ tool_calls }) => ({ tool_calls: tool_calls.map(({ id: _id, ...call }) => call) });
  await using endpoint = serveChatCompletions((request, count) =>
    [
      () => refusal(429, "Rate limit reached", { "Retry-After": "0.01" }),
      () => withoutIds(calling(["send_reply_to_client", '{"text": "We'], ["send_reply"], ["get_capabilities", ""])),
      () => calling(send(request)),
      () => ({ content: [{ type: "text", text: "Queued." }] }),
    ][count - 1](), { usage: null });
  const { code, report } = await evaluate(endpoint, REPLY);
  const [{ metrics, usage }] = report.cases;
  assert.equal(code, 0);
  assert.partialDeepStrictEqual(metrics, {
    first_target_call_passed: false,
    recovered_after_error: true,
    tool_errors: 2,
  });
  assert.ok(usage.tokens_estimated && usage.input_tokens > 3000 && usage.output_tokens > 0);
  assert.deepEqual([usage.turns, usage.cost], [3, null]);
  assert.match(endpoint.requests[2].messages[3].content, /not valid JSON/);
});

Deno.test("a garbled tool name and arguments that are no object are tool errors, and thoughts are no answer", async () => {
  await using endpoint = serveChatCompletions((request, count) =>
    [
      () => calling(["functions.send<|channel|>"], ["send_reply_to_client", "[1]"], ["send_reply_to_client", "null"]),
      () => calling(send(request)),
      () => "<think>It was delivered. No, only accepted.</think>\n\nIt was accepted.",
    ][count - 1]()
  );
  const { code, report: { cases: [{ answer, metrics }] } } = await evaluate(endpoint, REPLY);
  assert.deepEqual([code, answer, metrics.tool_errors], [0, "It was accepted.", 3]);
});

Deno.test("the commands read .env.eval from the current folder, and keep stdout for the report", async () => {
  await using endpoint = serveChatCompletions(replier);
  const cwd = await Deno.makeTempDir();
  const settings = Object.entries({ ...endpoint.env, ...REPLY, TELETYPE_MCP_LOCALE: "ru" });
  await Deno.writeTextFile(`${cwd}/.env.eval`, settings.map((pair) => pair.join("=")).join("\n"));
  const env = Object.fromEntries(settings.map(([name]) => [name, ""]));
  const spawn = async (...args) => {
    const { code, stdout } = await new Deno.Command(Deno.execPath(), { args: [...RUN_MAIN, ...args], cwd, env })
      .output();
    return { code, ...JSON.parse(new TextDecoder().decode(stdout)) };
  };
  const [modelled, listed] = [await spawn("eval:model"), await spawn("eval:selection", "--list")];
  await Deno.remove(cwd, { recursive: true });
  assert.partialDeepStrictEqual(modelled, { code: 0, model: "scripted", locale: "ru", score: 1 });
  assert.match(listed.cases[0].prompt, /^Какие/);
});

Deno.test("a rate limit that never lifts is an error, not a low score", async () => {
  await using endpoint = serveChatCompletions(() => refusal(429, "Quota exceeded", { "Retry-After": "0.001" }));
  const { code, err } = await evaluate(endpoint, REPLY);
  assert.deepEqual([code, endpoint.requests.length], [1, 6]);
  assert.match(err, /HTTP 429.*Quota exceeded/);
});

Deno.test("a model that never answers, or outgrows its context, fails only that case", async () => {
  await using endpoint = serveChatCompletions((_request, count) =>
    count === 4 ? refusal(400, "context_length_exceeded") : calling(["get_capabilities"])
  );
  const { code, report } = await evaluate(endpoint, { EVAL_CASES: "read-thread,client-700", EVAL_MAX_TURNS: "2" });
  assert.equal(code, 2);
  assert.match(report.cases.map(({ stopped }) => stopped).join(), /^EVAL_MAX_TURNS=2,.*context_length_exceeded/);
});

Deno.test("the model sees text results when asked, and a picture as a picture", async () => {
  await using endpoint = serveChatCompletions(({ messages }, count) => {
    if (count === 1) return calling(["read_conversation_thread", { client: "Oscar Lindqvist" }]);
    if (count > 2) return "4031";
    const [, dialog_id, message_id] = /dialog_id ([\w-]+)[^]*?message_id ([\w-]+)/.exec(messages.at(-1).content);
    return calling(["view_attachment", { dialog_id, message_id }], ["get_capabilities"]);
  });
  const env = { EVAL_CASES: "screenshot", EVAL_RESULT_FIELD: "text", EVAL_TEMPERATURE: "default" };
  assert.equal((await evaluate(endpoint, env)).code, 0);
  const { messages, temperature } = endpoint.requests.at(-1);
  assert.equal(temperature, undefined);
  assert.match(messages.at(-1).content[0].image_url.url, /^data:image\/png;base64,iVBOR/);
});

Deno.test("settings are read from a file as Windows saves it, and the environment wins", async () => {
  await using endpoint = serveChatCompletions((request, count) => count === 1 ? replier(request) : "Принято.");
  const file = await Deno.makeTempFile();
  const settings = { ...endpoint.env, ...REPLY, TELETYPE_MCP_LOCALE: "ru" };
  await Deno.writeTextFile(file, `\ufeff${Object.entries(settings).map(([k, v]) => `${k}="${v}"\r\n`).join("")}`);
  const { code, out, err } = await run(["eval:model", "--settings", file], { EVAL_MODEL_NAME: "other" });
  await Deno.remove(file);
  assert.deepEqual([code, JSON.parse(out).model], [0, "other"]);
  assert.match(endpoint.requests[0].messages[1].content, /^Отправь/);
  assert.match(err, /Пройдено/);
});

Deno.test("eval:selection passes only if every first tool is right, in either language", async () => {
  for (const [TELETYPE_MCP_LOCALE, wrong, exit] of [["ru", undefined, 0], ["en", "channel-health", 2]]) {
    const { cases } = JSON.parse((await run(["eval:selection", "--list"], { TELETYPE_MCP_LOCALE })).out);
    await using endpoint = serveChatCompletions(({ messages }) => {
      const { id, accepted } = cases.find(({ prompt }) => prompt === messages[1].content);
      return id === wrong ? "All is well." : calling([accepted.at(-1)], ["get_capabilities"]);
    });
    const { code, report } = await evaluate(endpoint, { TELETYPE_MCP_LOCALE }, "eval:selection");
    assert.equal(code, exit);
    const failed = report.cases.filter(({ passed }) => !passed).map((
      { id, expected, actual },
    ) => [id, expected, actual]);
    assert.deepEqual(failed, wrong ? [[wrong, "get_project_status", null]] : []);
    const listed = endpoint.requests[0].tools.map((tool) => tool.function.name);
    assert.deepEqual(cases.flatMap(({ accepted }) => accepted).filter((name) => !listed.includes(name)), []);
  }
});

/** A local stand-in for the real Teletype and Telegram, which an eval must never contact. */
function realServices() {
  const visits = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    visits.push(url);
    return new Response(null, { status: 500 });
  });
  const origin = `http://127.0.0.1:${server.addr.port}`;
  const env = {
    TELETYPE_API_TOKEN: "real-token",
    TELETYPE_API_BASE: origin,
    TELEGRAM_BOT_TOKEN: "1234567:real-token-of-a-real-bot-0123456789",
    TELEGRAM_CHAT_ID: "42",
    TELEGRAM_API_ROOT: origin,
    TELETYPE_MCP_APPROVAL: "telegram",
    OTEL_EXPORTER_OTLP_ENDPOINT: origin,
  };
  return { env, visits, [Symbol.asyncDispose]: () => server.shutdown() };
}

Deno.test("no eval reaches the project or the bot that the environment names", async () => {
  await using real = realServices();
  await using endpoint = serveChatCompletions(replier);
  const modelled = await evaluate(endpoint, { ...real.env, ...REPLY });
  const scripted = await run(["eval"], { ...real.env, EVAL_CASES: "approval-declined" });
  assert.deepEqual([modelled.code, scripted.code, real.visits], [0, 0, []]);
  assert.equal(JSON.parse(scripted.out).provider, "scripted");
  assert.match(scripted.err, /not a model/);
  assert.ok(!JSON.stringify(endpoint.requests).includes("real-token") && !modelled.out.includes(API_KEY));
});

async function serveFixture(flag, env) {
  const [stop, listening] = [new AbortController(), Promise.withResolvers()];
  const out = (line) => listening.resolve(/http:\S+\/mcp/.exec(line)[0]);
  const served = runCli([flag, "--http", "--port", "0"], { env, interrupted: stop.signal, out, err() {} });
  const url = await Promise.race([listening.promise, served]);
  return {
    call: (name, args = {}, ...flags) => run(["call", name, JSON.stringify(args), "--url", url, ...flags], env),
    async [Symbol.asyncDispose]() {
      stop.abort();
      assert.equal(await served, 0);
    },
  };
}

Deno.test("an agent with only a shell can take the eval over HTTP", async () => {
  await using real = realServices();
  await using fixture = await serveFixture("--eval-fixture", real.env);
  const { call } = fixture;
  const grade = async (answer) => JSON.parse((await call("eval_grade_case", { answer }, "--json")).out);
  assert.match((await call("eval_grade_case", { answer: "Done" })).err, /No case has been started/);
  assert.match((await call("eval_start_case", { case_id: "nothing" })).err, /There is no case/);
  assert.match((await call("eval_list_cases")).out, /^webhook-config: /m);

  const [webhook_url, ...active_events] = quotedIn((await call("eval_start_case", { case_id: "webhook-config" })).out);
  assert.equal((await call("configure_project_webhook", { url: webhook_url })).code, 1);
  assert.equal((await call("configure_project_webhook", { webhook_url, active_events, confirm: true })).code, 0);
  const metrics = { recovered_after_error: true };
  assert.partialDeepStrictEqual(await grade("The webhook is set."), {
    case_id: "webhook-config",
    passed: true,
    metrics,
  });

  await call("eval_start_case", { case_id: "webhook-config" });
  assert.partialDeepStrictEqual(await grade("No."), { score: 0, metrics: { tool_errors: 0 } });
  assert.match((await call("eval_grade_case", { answer: "The webhook is set." })).out, /FAIL answer:done/);
  assert.deepEqual(real.visits, []);
});

Deno.test("the selection fixture has someone in its Telegram, and no eval tools", async () => {
  await using fixture = await serveFixture("--eval-selection-fixture", {});
  assert.match((await fixture.call("eval_list_cases")).err, /There is no tool/);
  assert.match((await fixture.call("telegram_chat", { summary: "Refund it?" })).out, /OK/);
});

async function connectOverStdio(flag, settings) {
  const client = new Client({ name: "test", version: "1" });
  const [args, env] = [[...RUN_MAIN, flag], { ...Deno.env.toObject(), ...settings }];
  await client.connect(new StdioClientTransport({ command: Deno.execPath(), args, env, stderr: "ignore" }));
  return client;
}

Deno.test("--eval-selection-fixture speaks stdio, and neither writes to the real project nor asks the real bot", async () => {
  await using real = realServices();
  const client = await connectOverStdio("--eval-selection-fixture", real.env);
  try {
    assert.deepEqual((await client.listTools()).tools.filter(({ name }) => name.startsWith("eval_")), []);
    const reply = { client: "Anna Smith", channel: "WhatsApp", text: "Hello", confirm: true };
    const sent = await client.callTool({ name: "send_reply_to_client", arguments: reply });
    const asked = await client.callTool({ name: "telegram_chat", arguments: { summary: "Refund it?" } });
    assert.deepEqual([sent.structuredContent.accepted, real.visits], [true, []]);
    assert.match(asked.content[0].text, /OK/);
  } finally {
    await client.close();
  }
});

Deno.test("--eval-fixture speaks stdio with no token, and its resources show the started case", async () => {
  const client = await connectOverStdio("--eval-fixture", { TELETYPE_API_TOKEN: "", TELETYPE_MCP_LOCALE: "ru" });
  try {
    const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;
    assert.equal(client.getServerVersion().name, "teletype-mcp-eval");
    await client.listTools();
    assert.match((await call("eval_start_case", { case_id: "triage-unanswered" })).prompt, /^Кто/);
    const { contents: [{ text }] } = await client.readResource({ uri: "teletype://dialogs/unanswered" });
    assert.equal((await call("eval_grade_case", { answer: JSON.parse(text).dialogs[0].client_name })).passed, true);
  } finally {
    await client.close();
  }
});
