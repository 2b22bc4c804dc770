// Every tool of the bundle through each interface. The fake API is another process, and answers at once.
import { type FakeProject, type ProjectName, seedProject } from "../../../evals/projects/mod.ts";
import { TOOLS } from "../../../tools/mod.ts";
import { everyTool } from "../every_tool.ts";
import { buildBundle, type Launch, overHttp, overStdio, type Peer, runToEnd, serveFake } from "../processes.ts";
import type { Table } from "../section.ts";

interface Interface {
  name: string;
  /** How often each tool is called. */
  turns: number;
  open(launch: Launch): Promise<Pick<Peer, "request"> & AsyncDisposable>;
}

const withFlags = ({ command, env }: Launch, ...flags: string[]): Launch => ({ command: [...command, ...flags], env });

const INTERFACES: Interface[] = [
  { name: "stdio", turns: 2, open: (launch) => overStdio(withFlags(launch, "--stdio")) },
  { name: "HTTP", turns: 2, open: (launch) => overHttp(withFlags(launch, "--port", "0")) },
  {
    name: "`call`",
    turns: 1,
    open: ({ command, env }) =>
      Promise.resolve({
        async request(_method, { name, arguments: args } = {}): Promise<Record<string, unknown>> {
          return JSON.parse(
            await runToEnd([...command, "call", String(name), JSON.stringify(args), "--json"], { env }),
          );
        },
        [Symbol.asyncDispose]: () => Promise.resolve(),
      }),
  },
];

const NAMES = TOOLS.filter(({ toolset }) => toolset !== "telegram").map(({ name }) => name);

/** Milliseconds by tool, for each turn. */
async function timeTools(bundle: string[], project: FakeProject, way: Interface): Promise<Map<string, number[]>> {
  // Each `call` process would otherwise wait out the operators' limit that the one before it had used.
  await using fake = serveFake(project, { pairLimit: false });
  const dataDir = Deno.makeTempDirSync();
  const env = { ...fake.env, TELETYPE_MCP_DATA_DIR: dataDir, PLAYBOOKS_BETA: "true" };
  const results = new Map<string, string>();
  const from = (tool: string, field: string): unknown => results.get(tool)!.match(`"${field}":"(.*?)"`)![1];
  const times = new Map<string, number[]>();
  try {
    await using peer = await way.open({ command: bundle, env });
    for (const [name, argumentsAt] of Object.entries(everyTool(project))) {
      for (let turn = 0; turn < way.turns; turn++) {
        const params = { name, arguments: argumentsAt(turn, from) };
        const began = performance.now();
        const result = await peer.request("tools/call", params);
        times.getOrInsert(name, []).push(performance.now() - began);
        results.set(name, JSON.stringify(result));
      }
    }
  } finally {
    Deno.removeSync(dataDir, { recursive: true });
  }
  return times;
}

export default {
  title: "Milliseconds for each tool: first call / second call",
  async tabulate(): Promise<string[][]> {
    const bundle = await buildBundle();
    const freshSeed = Math.floor(Math.random() * 1e6);
    const projects: [ProjectName, number?][] = [["demo"], ["large"], ["reference", freshSeed]];
    const columns = [["Tool", ...NAMES.map((name) => `\`${name}\``)]];
    for (const [size, seed] of projects) {
      for (const way of INTERFACES) {
        const times = await timeTools(bundle, seedProject(size, { now: Date.now(), seed }), way);
        const cells = NAMES.map((name) => times.get(name)!.map((ms) => Math.ceil(ms)).join(" / "));
        columns.push([`${seed === undefined ? size : `seed ${seed}`}, ${way.name}`, ...cells]);
      }
    }
    return columns[0].map((_, row) => columns.map((column) => column[row]));
  },
} satisfies Table;
