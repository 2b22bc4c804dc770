import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createFakeTeletype, type FakeTeletype } from "../../../evals/fake/mod.ts";
import { editMessage, type FakeProject, generateProject, seedProject } from "../../../evals/projects/mod.ts";
import { type App, createApp } from "../../../lib/app/mod.ts";
import { systemClock } from "../../../lib/clock.ts";
import { readConfig } from "../../../lib/config/mod.ts";
import { silentObserver } from "../../../lib/telemetry/observer.ts";
import type { Figure, Section } from "../section.ts";

const ORDER_NUMBER = "90817263";
const SEARCHES = 31;

interface Served {
  app: App;
  fake: FakeTeletype;
}

function serve(project: FakeProject, dataDir: string): Served {
  editMessage(project, project.messages[project.messages.length >> 2], `Где заказ ${ORDER_NUMBER}?`);
  // With no latency at all the event loop would never turn, and the runtime frees finished requests only when it does.
  const fake = createFakeTeletype({ project, clock: systemClock, keepLog: false, latencyMs: 1 });
  const config = readConfig({ TELETYPE_API_TOKEN: project.token, TELETYPE_MCP_DATA_DIR: dataDir });
  return { fake, app: createApp({ config, fetch: fake.fetch, writeLog() {} }) };
}

/** Gives the milliseconds that it took. */
async function search(app: App): Promise<number> {
  const start = performance.now();
  const result = await app.call("find_messages", { query: ORDER_NUMBER });
  const found = result.structuredContent as { total_matches?: number } | undefined;
  if (found?.total_matches !== 1) throw new Error(`The search went wrong: ${JSON.stringify(result.content)}`);
  return performance.now() - start;
}

function heapInUse(): number {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  const { heapUsed, external } = Deno.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}

interface Synced extends Served {
  requestsPer100: number;
  heapGrowth: number;
  rssGrowth: number;
  fileMegabytes: number;
}

async function sync(messages: number, cleanUp: AsyncDisposableStack): Promise<Synced> {
  const dataDir = cleanUp.adopt(await Deno.makeTempDir(), (path) => Deno.remove(path, { recursive: true }));
  const project = generateProject({ now: Date.now(), messages });
  const { app, fake } = serve(project, dataDir);
  cleanUp.defer(() => app.close());
  const api = app.runtime.teletype.forCall(project.token, { timeLeft: () => Infinity, observer: silentObserver });
  const memory: [heap: number, rss: number][] = [];
  const { path } = await app.runtime.mirrors.sync(api, {
    onProgress(done): void {
      if (done === messages / 10 || done === messages) memory.push([heapInUse(), Deno.memoryUsage().rss / 2 ** 20]);
    },
  });
  return {
    app,
    fake,
    requestsPer100: 100 * fake.requestCount() / (messages + project.dialogs.length),
    heapGrowth: memory.at(-1)![0] - memory[0][0],
    rssGrowth: memory.at(-1)![1] - memory[0][1],
    fileMegabytes: Deno.statSync(path).size / 2 ** 20,
  };
}

/** The servers take turns, so that the machine's load weighs on each alike. */
async function medianSearchMs(servers: Served[]): Promise<number[]> {
  const times = servers.map((): number[] => []);
  for (let count = 0; count < SEARCHES; count++) {
    for (const [index, { app }] of servers.entries()) times[index].push(await search(app));
  }
  return times.map((each) => each.sort((a, b) => a - b)[SEARCHES >> 1]);
}

async function roundTrips({ app, fake }: Served): Promise<number> {
  Object.assign(fake, { lockStep: true, latencyMs: 0 });
  fake.resetRequests();
  await search(app);
  return fake.roundTrips();
}

async function coldSearch(): Promise<Figure[]> {
  const { app, fake } = serve(seedProject("reference", { now: Date.now() }), ":memory:");
  const value = await roundTrips({ app, fake });
  await app.close();
  const note = `${fake.requestCount()} requests for 10,000 messages`;
  return [{
    name: "First search on `reference`, nothing copied yet",
    value,
    unit: "round trips",
    note,
  }];
}

export default {
  title: "Search and sync",
  async measure(): Promise<Figure[]> {
    const cold = await coldSearch();
    await using cleanUp = new AsyncDisposableStack();
    const small = await sync(100_000, cleanUp);
    const large = await sync(1_000_000, cleanUp);
    const [smallMs, largeMs] = await medianSearchMs([small, large]);
    return [
      ...cold,
      {
        name: "Search with one hit, synced and unchanged",
        value: await roundTrips(large),
        unit: "round trips",
        atMost: 3,
      },
      {
        name: "Its time at 1,000,000 messages over that at 100,000",
        value: largeMs / smallMs,
        unit: "×",
        atMost: 3,
        note: `medians of ${largeMs.toFixed(1)} and ${smallMs.toFixed(1)} ms`,
      },
      {
        name: "First sync of 1,000,000 messages",
        value: large.requestsPer100,
        unit: "requests per 100 rows",
        atMost: 1.2,
        note: `a file of ${large.fileMegabytes.toFixed(0)} MB`,
      },
      {
        name: "Its heap's growth from the 100,000th message to the last",
        value: large.heapGrowth,
        unit: "MB",
        atMost: 16,
        note: `resident memory changed by ${large.rssGrowth.toFixed(0)} MB`,
      },
    ];
  },
} satisfies Section;
