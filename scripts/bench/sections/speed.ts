// The bundle beside the baseline, taking turns, so that both meet the same machine. It needs Node, npm and Linux.
import { cpSync } from "node:fs";
import { seedProject } from "../../../evals/projects/mod.ts";
import {
  buildBundle,
  type Era,
  type HttpPeer,
  type Launch,
  median,
  overHttp,
  overStdio,
  ROOT,
  runToEnd,
  serveFake,
} from "../processes.ts";
import type { Figure, Section } from "../section.ts";
import { VENDOR_TOOLS } from "../vendor.ts";

const STARTS = 15;
const BURSTS = 5;
const BURST_SECONDS = 2;
/** The default limit for one token. */
const CONNECTIONS = 4;
const CACHED_CALL = { name: "list_workspace_metadata", arguments: {} };

/** The baseline gets our own definitions of the vendor's tools, and our own answer as its canned result. */
async function installBaseline(folder: string, ours: Launch): Promise<string[]> {
  cpSync(`${ROOT}scripts/bench/baseline`, folder, { recursive: true });
  await runToEnd(["npm", "install", "--silent"], { cwd: folder });
  await using peer = await overStdio(ours);
  const all = (await peer.request("tools/list")).tools as { name: string }[];
  const tools = all.filter(({ name }) => VENDOR_TOOLS.includes(name));
  const result = await peer.request("tools/call", CACHED_CALL);
  Deno.writeTextFileSync(`${folder}/contract.json`, JSON.stringify({ tools, result }));
  return ["node", `${folder}/server.mjs`];
}

async function startOnce(launch: Launch): Promise<{ ms: number; megabytes: number }> {
  const began = performance.now();
  await using peer = await overStdio(launch);
  await peer.request("tools/list");
  const ms = performance.now() - began;
  const peak = Deno.readTextFileSync(`/proc/${peer.pid}/status`).match(/VmHWM:\s*(\d+)/)?.[1];
  return { ms, megabytes: Number(peak) / 1024 };
}

/** `fetch` costs as much a call as the server does, so the load comes from a lighter client. */
async function callsPerSecond(folder: string, peer: HttpPeer, era: Era): Promise<number> {
  await peer.request("tools/call", CACHED_CALL, era);
  const load = { ...peer.posting("tools/call", CACHED_CALL, era), connections: CONNECTIONS, duration: BURST_SECONDS };
  return Number(await runToEnd(["node", `${folder}/load.mjs`, JSON.stringify(load)]));
}

/** The first turn of each warms it up and is not counted. */
async function inTurns<Server, T>(
  turns: number,
  servers: Server[],
  measure: (server: Server) => Promise<T>,
): Promise<T[][]> {
  const samples: T[][] = servers.map(() => []);
  for (let turn = 0; turn <= turns; turn++) {
    for (const [index, server] of servers.entries()) samples[index].push(await measure(server));
  }
  return samples.map((taken) => taken.slice(1));
}

const against = (ours: number, baseline: number, unit: string): string =>
  `${ours.toFixed(0)} ${unit} against ${baseline.toFixed(0)} ${unit}`;

async function startFigures(launches: Launch[]): Promise<Figure[]> {
  const starts = await inTurns(STARTS, launches, startOnce);
  const [ms, baselineMs] = starts.map((runs) => median(runs.map((run) => run.ms)));
  const [peak, baselinePeak] = starts.map((runs) => median(runs.map((run) => run.megabytes)));
  return [{
    name: "Spawn to the answer of `tools/list`, stdio",
    value: baselineMs / ms,
    unit: "× faster",
    atLeast: 3,
    note: against(ms, baselineMs, "ms"),
  }, {
    name: "Peak memory at that `tools/list`",
    value: peak / baselinePeak,
    unit: "×",
    atMost: 0.8,
    note: against(peak, baselinePeak, "MB"),
  }];
}

async function throughputFigure(folder: string, peers: HttpPeer[], era: Era, atLeast: number): Promise<Figure> {
  const [ours, baseline] = (await inTurns(BURSTS, peers, (peer) => callsPerSecond(folder, peer, era))).map(median);
  const name = `Cached \`tools/call\` a second over HTTP, ${era}`;
  return { name, value: ours / baseline, unit: "×", atLeast, note: against(ours, baseline, "calls") };
}

export default {
  title: "Start-up and throughput against the baseline",
  async measure(): Promise<Figure[]> {
    await using fake = serveFake(seedProject("demo", { now: Date.now() }));
    const launch = (...command: string[]): Launch => ({ command, env: fake.env });
    const bundle = await buildBundle();
    const folder = Deno.makeTempDirSync();
    try {
      const baseline = await installBaseline(folder, launch(...bundle, "--stdio"));
      const start = await startFigures([launch(...bundle, "--stdio"), launch(...baseline, "stdio")]);
      await using ours = await overHttp(launch(...bundle, "--port", "0"));
      await using theirs = await overHttp(launch(...baseline, "http"));
      return [
        ...start,
        await throughputFigure(folder, [ours, theirs], 2025, 3),
        await throughputFigure(folder, [ours, theirs], 2026, 4),
      ];
    } finally {
      Deno.removeSync(folder, { recursive: true });
    }
  },
} satisfies Section;
