import assert from "node:assert/strict";
import { FakeTelegram } from "../../evals/fake_telegram/mod.ts";
import { systemClock } from "../../lib/clock.ts";
import { openStore } from "../../lib/store/mod.ts";
import { Ledger } from "../../lib/telegram/ledger.ts";
import { until } from "../support/until.ts";

/** Three processes ask ten questions each. Halfway through the answers the poller is killed, then started again. */
export async function survivesItsPoller({ dataDir, redisUrl }) {
  const telegram = new FakeTelegram();
  let poller;
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const [, name, path] = /^\/(\w+)(.*)/.exec(new URL(request.url).pathname);
    if (path.endsWith("/getUpdates")) poller = name;
    return telegram.fetch(new Request(new URL(path, request.url), request)).catch(() =>
      new Response(null, { status: 499 })
    );
  });
  const children = new Map();
  function spawn(name, calls) {
    const root = `http://127.0.0.1:${server.addr.port}/${name}`;
    const shared = { TELETYPE_MCP_DATA_DIR: dataDir, REDIS_URL: redisUrl, LOG_LEVEL: "error" };
    const env = { ...telegram.env, ...shared, TELEGRAM_API_ROOT: root };
    const args = ["run", "-A", import.meta.resolve("./asker.ts"), JSON.stringify(env), JSON.stringify(calls)];
    children.set(name, new Deno.Command(Deno.execPath(), { args, stdout: "piped" }).spawn());
  }
  const store = openStore({ redisUrl, path: `${dataDir}/store.sqlite`, clock: systemClock });
  const ledger = new Ledger(store, { token: telegram.env.TELEGRAM_BOT_TOKEN });
  try {
    for (const name of ["a", "b", "c"]) {
      const quick_replies = (n) => n % 2 ? [{ text: "Pick", callback_data: `${name}${n}` }] : [];
      const ask = (_, n) => ["telegram_chat", { summary: `${name}${n}`, quick_replies: quick_replies(n) }];
      spawn(name, Array.from({ length: 10 }, ask));
    }
    await until(async () => await ledger.countOpen() === 30 && telegram.updates.isPolled, 120_000);
    const nameOf = (question) => question.text.slice(-2);
    const questions = telegram.chat.messages.toSorted((a, b) => nameOf(b)[1] - nameOf(a)[1]);
    const answer = (quoting) =>
      quoting.forceReply
        ? telegram.chat.write({ text: nameOf(quoting), quoting })
        : telegram.chat.press(quoting, "Pick");

    questions.slice(0, 15).forEach(answer);
    await until(async () => (await ledger.open()).length < 25);
    const victim = poller;
    children.get(victim).kill("SIGKILL");
    await children.get(victim).output();
    questions.slice(15).forEach(answer);
    // The dead poller's lease runs out now, not in 15 s.
    const holder = await store.get(ledger.pollerKey);
    await store.swap(ledger.pollerKey, holder, holder, { ttlMs: 1 });
    await until(async () => poller !== victim && (await ledger.open()).length === 0, 120_000);
    const orphans = questions.filter((question) => nameOf(question)[0] === victim);
    spawn(victim, orphans.map(({ id }) => ["get_last_feedback_response", { message_id: id }]));

    const outputs = await Promise.all([...children.values()].map((child) => child.output()));
    children.clear();
    const results = outputs.flatMap(({ stdout }) => new TextDecoder().decode(stdout).trim().split("\n"));
    assert.equal(results.length, 30);
    for (const [{ summary, message_id }, text] of results.map((line) => JSON.parse(line))) {
      const question = questions.find((asked) => asked.id === message_id || nameOf(asked) === summary);
      assert.equal(text, `Answered (message_id ${question.id}): "${nameOf(question)}"`);
    }
  } finally {
    for (const child of children.values()) await child[Symbol.asyncDispose]();
    await store.close();
  }
}
