// Every call takes this path, whether it comes from stdio, HTTP, the command line or a resource.
import type { CallToolResult } from "@modelcontextprotocol/server";
import { checkToken } from "../config/mod.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { sayIn } from "../i18n/prose.ts";
import type { Proposal } from "../inbox/write_plan.ts";
import type { Runtime } from "../runtime.ts";
import { bugFields } from "../telemetry/log.ts";
import type { Observer } from "../telemetry/observer.ts";
import { fingerprint } from "../text/digest.ts";
import { type ClientRequest, InputRequired } from "./approval/input_required.ts";
import { readArguments } from "./arguments.ts";
import type { Approver, Connection, ToolContext } from "./context.ts";
import type { Tool } from "./define_tool.ts";
import type { Registry } from "./registry.ts";
import { encodeError, encodeResult } from "./result.ts";

export interface Pipeline {
  runtime: Runtime;
  registry: Registry;
  /** Asked before every change unless approval is off. */
  approver: Approver;
  /** Answers in place of a tool, when another server stands behind this one. */
  forward?(tool: Tool, given: unknown, call: Call): Promise<CallToolResult> | undefined;
}

export interface Call {
  connection: Connection;
  signal: AbortSignal;
  onProgress?(message: string): void;
  client?: ClientRequest;
  /** The caller's W3C trace context. */
  traceparent?: string;
}

type Arguments = Record<string, unknown>;

// Encoding and sending the result take a little of the call's time too.
const SHARE_FOR_WORK = 0.95;

const READ_BUG = new ExplainedError({
  en: "The tool failed with an internal error. The server's log has the details.",
  ru: "Инструмент завершился внутренней ошибкой. Подробности в журнале сервера.",
});
const WRITE_BUG = new ExplainedError(READ_BUG.prose, {
  hint: {
    en: "The change may have been made. Read the current state before trying again.",
    ru: "Изменение могло примениться. Прочитайте текущее состояние, прежде чем повторять.",
  },
});

function createContext(pipeline: Pipeline, tool: Tool, call: Call, observer: Observer): ToolContext {
  const { runtime, registry, approver } = pipeline;
  const { config, clock, store, mirrors, fetch } = runtime;
  const { connection, signal } = call;
  const say = sayIn(config.locale);
  const allowed = config.callTimeoutMs * SHARE_FOR_WORK;
  let deadline = performance.now() + allowed;
  const timeLeft = (): number => deadline - performance.now();
  const live = tool.effect === "writes";

  const context: ToolContext = {
    api: runtime.teletype.forCall(connection.token ?? "", { signal, timeLeft, observer, live }),
    runtime,
    config,
    clock,
    store,
    mirrors,
    fetch,
    locale: config.locale,
    say,
    signal,
    observer,
    connection,
    client: call.client,
    transport: connection.transport,
    ownsTelegram: registry.ownsTelegram(connection),
    tools: { all: registry.all, visible: registry.visible(connection) },
    progress: (message) => call.onProgress?.(say(message)),
    async waitForPerson<T>(work: () => Promise<T>): Promise<T> {
      deadline = Infinity;
      try {
        return await (connection.whileWaiting?.(work) ?? work());
      } finally {
        deadline = performance.now() + allowed;
      }
    },
    async authorise({ description, identity }: Proposal): Promise<void> {
      if (config.approval === "off") return;
      const project = await context.api.project({ fresh: false });
      const key = fingerprint([project.id, tool.name, identity]);
      await approver({ tool: tool.name, key, text: say(description) }, context);
    },
  };
  return context;
}

async function answer(tool: Tool, args: Arguments, context: ToolContext): Promise<CallToolResult> {
  const view = { args, say: context.say, detailed: args.response_format === "detailed" };
  return encodeResult(tool, await tool.run(args, context), view, context.connection.access.textOnly);
}

/** Checking and rendering a result costs far more than reading its lists from the cache. */
function answerOnce(tool: Tool, args: Arguments, context: ToolContext): Promise<CallToolResult> {
  const key = `answer:${JSON.stringify([tool.name, context.connection.access.textOnly, args])}`;
  return context.api.derived(key, (api) => answer(tool, args, { ...context, api }));
}

export async function callTool(pipeline: Pipeline, tool: Tool, given: unknown, call: Call): Promise<CallToolResult> {
  const forwarded = pipeline.forward?.(tool, given, call);
  if (forwarded) return await forwarded;
  const span = call.connection.observer.start("tool", tool.name, { traceparent: call.traceparent });
  const context = createContext(pipeline, tool, call, span);
  const { say } = context;
  let outcome = "invalid_arguments";
  try {
    const args = readArguments(tool.input, given);
    outcome = "error";
    // Teletype's own refusal would send the user to make a new token, which cancels the team's.
    if (tool.toolset !== "meta") checkToken("X-Teletype-Api-Token", call.connection.token);
    const result = await (tool.pure ? answerOnce : answer)(tool, args, context);
    outcome = result.isError ? "partial" : "ok";
    return result;
  } catch (error) {
    if (error instanceof InputRequired) {
      outcome = "input_required";
      throw error;
    }
    if (call.signal.aborted) outcome = "cancelled";
    if (error instanceof ExplainedError) return encodeError(error, say);
    if (!call.signal.aborted) {
      outcome = "bug";
      span.log("error", "tool_crashed", { name: tool.name, ...bugFields(error) });
    }
    return encodeError(tool.effect === "writes" ? WRITE_BUG : READ_BUG, say);
  } finally {
    span.end(outcome);
  }
}
