import { FakeTelegram } from "../../../evals/fake_telegram/mod.ts";
import { createApp } from "../../../lib/app/mod.ts";
import { systemClock } from "../../../lib/clock.ts";
import { readConfig } from "../../../lib/config/mod.ts";
import type { Figure, Section } from "../section.ts";

const ROUNDS = 30;
const POLL_PAUSE_MS = 2000;

/** From the moment that Telegram has the answer until the waiting call returns it, in order of size. */
async function delays(isPolledElsewhere: boolean): Promise<number[]> {
  const telegram = new FakeTelegram();
  const dataDir = await Deno.makeTempDir();
  const config = readConfig({ ...telegram.env, TELETYPE_MCP_DATA_DIR: dataDir, LOG_LEVEL: "error" });
  const [poller, other] = [1, 2].map(() => createApp({ config, fetch: telegram.fetch }));

  async function settled(messagesBefore: number): Promise<void> {
    while (!telegram.chat.messages.slice(messagesBefore).some(({ forceReply }) => forceReply)) {
      await systemClock.sleep(1);
    }
    // The uneven pause keeps the answers from falling in step with the store's looks at its file.
    do await systemClock.sleep(20 + Math.random() * 20); while (!telegram.updates.isPolled);
  }

  // An unanswered question keeps the lease where it is.
  const standing = poller.call("telegram_chat", {});
  await settled(0);
  const measured: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const before = telegram.chat.messages.length;
    const result = (isPolledElsewhere ? other : poller).call("telegram_chat", {});
    await settled(before);
    const started = performance.now();
    telegram.chat.write({ text: "Go ahead", quoting: telegram.chat.messages.findLast(({ forceReply }) => forceReply) });
    if (!JSON.stringify(await result).includes("Go ahead")) throw new Error("The answer did not reach its call.");
    measured.push(performance.now() - started);
  }
  await Promise.all([other.close(), poller.close(), standing]);
  await Deno.remove(dataDir, { recursive: true });
  return measured.sort((a, b) => a - b);
}

function figure(name: string, sorted: number[]): Figure {
  const median = sorted[Math.floor(sorted.length / 2)];
  return {
    name,
    value: 100 * median / POLL_PAUSE_MS,
    unit: "% of the 2 s that mcp-agentchat pauses between polls",
    atMost: 10,
    note: `median ${median.toFixed(1)} ms, slowest of ${ROUNDS}: ${sorted[sorted.length - 1].toFixed(1)} ms`,
  };
}

export default {
  title: "From an answer in Telegram to the waiting call",
  measure: async (): Promise<Figure[]> => [
    figure("The asking server polls", await delays(false)),
    figure("Another server on the same SQLite file polls", await delays(true)),
  ],
} satisfies Section;
