// The least of an MCP client, so that the binary need not carry a whole one.
import assert from "node:assert/strict";
import type { App } from "../../app/mod.ts";
import { createHttpApp } from "../../http/app.ts";
import { listen } from "../../http/listen.ts";
import { serveStreams } from "../../mcp/stdio.ts";
import { TOKEN_HEADER } from "../../mcp_clients/entry.ts";
import { SERVICE_NAME, VERSION } from "../../version.ts";

interface Request {
  jsonrpc: "2.0";
  id: number;
  method: string;
  params: Record<string, unknown>;
}

interface Result {
  protocolVersion?: string;
  supportedVersions?: string[];
  tools?: unknown[];
  isError?: boolean;
  structuredContent?: { dialogs?: unknown[] };
}

interface Answer {
  result?: Result;
  error?: unknown;
}

export interface Wire extends AsyncDisposable {
  exchange(request: Request, revision: string): Promise<Answer>;
}

/** In memory, as the binary may start no process. */
export function overStdio(app: App): Wire {
  const [requests, answers] = [new TextEncoderStream(), new TextDecoderStream()];
  const output = answers.writable as WritableStream<Uint8Array>;
  const served = serveStreams(app, app.local, { input: requests.readable, output });
  const [writer, reader] = [requests.writable.getWriter(), answers.readable.getReader()];
  return {
    async exchange(request): Promise<Answer> {
      const [, line] = await Promise.all([writer.write(`${JSON.stringify(request)}\n`), reader.read()]);
      return JSON.parse(line.value ?? "");
    },
    [Symbol.asyncDispose]: () => served.close(),
  };
}

export async function overHttp(app: App): Promise<Wire> {
  const server = await createHttpApp(app);
  const { url, drain } = listen(server.fetch, { host: "127.0.0.1", port: 0 });
  // A proxy that the environment names must not carry a request to loopback.
  const client = Deno.createHttpClient({
    proxy: { transport: "tcp", hostname: "127.0.0.1", port: +new URL(url).port },
  });
  return {
    async exchange(request, revision): Promise<Answer> {
      const headers = {
        "Content-Type": "application/json",
        "Accept": "application/json",
        "MCP-Protocol-Version": revision,
        "Mcp-Method": request.method,
        ...typeof request.params.name === "string" && { "Mcp-Name": request.params.name },
        [TOKEN_HEADER]: app.local.token ?? "",
      };
      const response = await fetch(`${url}/mcp`, { method: "POST", headers, body: JSON.stringify(request), client });
      return await response.json();
    },
    async [Symbol.asyncDispose](): Promise<void> {
      client.close();
      await Promise.all([drain(), server.close()]);
    },
  };
}

export const REVISIONS = ["2025-11-25", "2026-07-28"] as const;

/** Shakes hands, lists the tools and calls one. Resolves to the number of tools. */
export async function converse(wire: Wire, revision: typeof REVISIONS[number]): Promise<number> {
  const stateless = revision === "2026-07-28";
  const envelope = stateless && {
    _meta: { "io.modelcontextprotocol/protocolVersion": revision, "io.modelcontextprotocol/clientCapabilities": {} },
  };
  let id = 0;
  async function ask(method: string, params: object = {}): Promise<Result> {
    const answer = await wire.exchange(
      { jsonrpc: "2.0", id: ++id, method, params: { ...params, ...envelope } },
      revision,
    );
    assert.ok(answer.result, `${method}: ${JSON.stringify(answer.error)}`);
    return answer.result;
  }

  const clientInfo = { name: `${SERVICE_NAME}-selftest`, version: VERSION };
  const agreed = stateless
    ? (await ask("server/discover")).supportedVersions
    : [(await ask("initialize", { protocolVersion: revision, capabilities: {}, clientInfo })).protocolVersion];
  assert.ok(agreed?.includes(revision), `handshake: ${JSON.stringify(agreed)}`);
  const { tools = [] } = await ask("tools/list");
  assert.ok(tools.length > 0, "tools/list: []");
  const called = await ask("tools/call", { name: "triage_inbox", arguments: { limit: 3 } });
  assert.ok(called.structuredContent?.dialogs?.length === 3, `tools/call: ${JSON.stringify(called).slice(0, 300)}`);
  return tools.length;
}
