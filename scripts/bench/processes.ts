// Servers as processes of their own, and the least client that can drive them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { createFakeTeletype, type FakeOptions } from "../../evals/fake/mod.ts";
import type { FakeProject } from "../../evals/projects/mod.ts";
import { systemClock } from "../../lib/clock.ts";
import { listen } from "../../lib/http/listen.ts";
import { BINARY_FLAGS } from "../release/targets.ts";

export const ROOT: string = fileURLToPath(new URL("../..", import.meta.url));

export interface Launch {
  command: string[];
  env: Record<string, string>;
}

export type Era = 2025 | 2026;

export interface Peer extends AsyncDisposable {
  pid: number;
  /** Throws on any error, so that a failure is never measured as a fast answer. */
  request(method: string, params?: Record<string, unknown>, era?: Era): Promise<Record<string, unknown>>;
}

export async function runToEnd([program, ...args]: string[], options: Deno.CommandOptions = {}): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, cwd: ROOT, ...options }).output();
  if (!success) throw new Error(`${program} ${args.join(" ")} failed: ${new TextDecoder().decode(stderr)}`);
  return new TextDecoder().decode(stdout);
}

/** Builds the bundle, and gives the command line that runs it as the binary does. */
export async function buildBundle(): Promise<string[]> {
  await runToEnd([Deno.execPath(), "task", "build"]);
  return [Deno.execPath(), "run", "--no-config", ...BINARY_FLAGS, `${ROOT}dist/teletype-mcp.js`];
}

/** The fake API on a loopback port, and the settings that point a server at it. */
export function serveFake(
  project: FakeProject,
  options: Partial<FakeOptions> = {},
): { env: Record<string, string> } & AsyncDisposable {
  const fake = createFakeTeletype({ project, clock: systemClock, keepLog: false, ...options });
  const { url, drain } = listen(fake.fetch, { host: "127.0.0.1", port: 0, graceMs: 1000 });
  const env = {
    TELETYPE_API_BASE: `${url}/public/api/v1`,
    TELETYPE_API_TOKEN: project.token,
    TELETYPE_MCP_DATA_DIR: ":memory:",
  };
  return { env, [Symbol.asyncDispose]: drain };
}

const MODERN_META = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientInfo": { name: "bench", version: "1" },
  "io.modelcontextprotocol/clientCapabilities": {},
};

function message(method: string, params: Record<string, unknown>, era: Era): string {
  return JSON.stringify({
    jsonrpc: "2.0",
    id: 1,
    method,
    params: era === 2026 ? { ...params, _meta: MODERN_META } : params,
  });
}

function resultIn(answer: string): Record<string, unknown> {
  const { result } = JSON.parse(answer.slice(answer.indexOf("{")));
  if (!result || result.isError) throw new Error(answer.slice(0, 500));
  return result;
}

function start({ command: [program, ...args], env }: Launch): ReturnType<typeof spawn> & AsyncDisposable {
  const child = spawn(program, args, { env: { ...Deno.env.toObject(), ...env } });
  const ended = once(child, "close");
  return Object.assign(child, {
    async [Symbol.asyncDispose](): Promise<void> {
      child.kill("SIGKILL");
      await ended;
    },
  });
}

/** One request at a time, after the 2025 handshake. */
export async function overStdio(launch: Launch): Promise<Peer> {
  const child = start(launch);
  child.stderr!.resume();
  const lines = createInterface(child.stdout!)[Symbol.asyncIterator]();
  const request: Peer["request"] = async (method, params = {}) => {
    child.stdin!.write(`${message(method, params, 2025)}\n`);
    return resultIn((await lines.next()).value ?? "{}");
  };
  await request("initialize", {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  });
  child.stdin!.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
  return { pid: child.pid!, request, [Symbol.asyncDispose]: child[Symbol.asyncDispose] };
}

export interface HttpPeer extends Peer {
  /** What `request` posts, for a load generator to repeat. */
  posting(method: string, params: Record<string, unknown>, era: Era): Posting;
}

interface Posting {
  url: string;
  method: "POST";
  headers: Record<string, string>;
  body: string;
}

/** The server must name its URL in its first line on stderr. */
export async function overHttp(launch: Launch): Promise<HttpPeer> {
  const child = start(launch);
  const [said] = await once(child.stderr!, "data");
  child.stderr!.resume();
  const url = String(said).match(/http:\/\/[\d.:]+\/mcp/)?.[0];
  if (!url) throw new Error(String(said));
  const posting: HttpPeer["posting"] = (method, params, era) => {
    const headers = {
      "Content-Type": "application/json",
      "Accept": "application/json, text/event-stream",
      "X-Teletype-Api-Token": launch.env.TELETYPE_API_TOKEN ?? "",
      "MCP-Protocol-Version": era === 2026 ? "2026-07-28" : "2025-11-25",
      ...era === 2026 && { "Mcp-Method": method, "Mcp-Name": String(params.name) },
    };
    return { url, method: "POST", headers, body: message(method, params, era) };
  };
  const request: Peer["request"] = async (method, params = {}, era = 2025) =>
    resultIn(await (await fetch(url, posting(method, params, era))).text());
  return { pid: child.pid!, posting, request, [Symbol.asyncDispose]: child[Symbol.asyncDispose] };
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}
