// Puts the parts together. The commands, the evals, the tests and an embedding program all start here.
import { join } from "node:path";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { TOOLS } from "../../tools/mod.ts";
import { type Clock, systemClock } from "../clock.ts";
import type { Config } from "../config/mod.ts";
import type { Fetch } from "../fetch.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { sayIn } from "../i18n/prose.ts";
import type { Connection } from "../mcp/context.ts";
import type { Tool } from "../mcp/define_tool.ts";
import { type Call, callTool, type Pipeline } from "../mcp/pipeline.ts";
import { Registry } from "../mcp/registry.ts";
import { encodeError } from "../mcp/result.ts";
import { createServer, type McpService } from "../mcp/server.ts";
import { createMirrors } from "../mirror/mod.ts";
import type { Runtime } from "../runtime.ts";
import { openStore } from "../store/mod.ts";
import { combine } from "../telemetry/combine.ts";
import { bugFields, createLog } from "../telemetry/log.ts";
import type { Observer } from "../telemetry/observer.ts";
import { createTelegram } from "../telegram/mod.ts";
import { createTeletype } from "../teletype/mod.ts";
import { approver } from "./approver.ts";

export interface AppOptions {
  config: Config;
  /** Everything outward goes through it. Default: the network. */
  fetch?: Fetch;
  clock?: Clock;
  /** Takes each log line. Default: stderr. */
  writeLog?: (line: string) => void;
  /** Gets every span, beside the log. */
  tracer?: Observer;
  tools?: readonly Tool[];
  serverName?: string;
  forward?: Pipeline["forward"];
}

export interface App extends McpService {
  registry: Registry;
  /** The connection of stdio and the command line: the configured token, with all the access that is configured. */
  local: Connection;
  /** Runs one tool without a transport. */
  call(name: string, args: unknown, call?: Partial<Call>): Promise<CallToolResult>;
  close(): Promise<void>;
}

export function createApp(options: AppOptions): App {
  const { config, clock = systemClock, tools = TOOLS, writeLog = console.error } = options;
  const { fetch = (request: Request): Promise<Response> => globalThis.fetch(request) } = options;
  const { dataDir, redisUrl, keepHistory, requestTimeoutMs, maxResponseBytes } = config;
  const log = createLog({ level: config.logLevel, clock, write: writeLog });
  const observer = options.tracer ? combine(log, options.tracer) : log;
  const stopping = new AbortController();
  const unfinished = new Set<Promise<unknown>>();
  const store = openStore({ redisUrl, path: dataDir ? join(dataDir, "store.sqlite") : ":memory:", clock });
  const runtime: Runtime = {
    config,
    clock,
    fetch,
    observer,
    store,
    teletype: createTeletype({ baseUrl: config.apiBase, fetch, clock, requestTimeoutMs, maxResponseBytes }),
    mirrors: createMirrors({ clock, dataDir, keepHistory }),
    telegram: config.telegram &&
      createTelegram({ config: config.telegram, store, clock, fetch, observer, locale: config.locale }),
    stopping: stopping.signal,
    background(work): void {
      const watched = work
        .catch((error) => observer.log("error", "background_failed", bugFields(error)))
        .finally(() => unfinished.delete(watched));
      unfinished.add(watched);
    },
  };
  if (runtime.telegram) runtime.background(runtime.telegram.resume());
  const pipeline: Pipeline = { runtime, registry: new Registry(tools, config), approver, forward: options.forward };
  const local: Connection = { transport: "stdio", token: config.token, access: config.access, observer };
  return {
    runtime,
    registry: pipeline.registry,
    local,
    createServer: (connection) => createServer(pipeline, connection, options.serverName),
    async call(name, args, { connection = local, signal = stopping.signal, onProgress } = {}): Promise<CallToolResult> {
      const tool = pipeline.registry.find(name, connection);
      if (!tool) {
        return encodeError(new ExplainedError(pipeline.registry.whyMissing(name, connection)), sayIn(config.locale));
      }
      return await callTool(pipeline, tool, args, { connection, signal, onProgress });
    },
    async close(): Promise<void> {
      stopping.abort();
      await Promise.all(unfinished);
      await runtime.mirrors.close();
      await runtime.telegram?.close();
      await store.close();
    },
  };
}
