import { ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { CfWorkerJsonSchemaValidator } from "@modelcontextprotocol/server/validators/cf-worker";
import { MINUTE } from "../clock.ts";
import { sayIn } from "../i18n/prose.ts";
import type { Runtime } from "../runtime.ts";
import { SERVICE_NAME, VERSION } from "../version.ts";
import { InputRequired } from "./approval/input_required.ts";
import { withCall } from "./call.ts";
import { serveCatalog } from "./catalog.ts";
import type { Connection } from "./context.ts";
import type { Tool } from "./define_tool.ts";
import { instructionsFor } from "./instructions.ts";
import { callTool, type Pipeline } from "./pipeline.ts";

/** What a transport needs in order to serve MCP. */
export interface McpService {
  runtime: Runtime;
  /** Cheap enough to call for every HTTP request: the handlers only look things up. */
  createServer(connection: Connection): Server;
}

const CAPABILITIES = { tools: {}, prompts: {}, resources: {}, completions: {} };
// It checks the answers to approval forms. The default, Ajv, is many times heavier to load.
const jsonSchemaValidator = new CfWorkerJsonSchemaValidator();
const RARELY_CHANGES = { cacheScope: "private", ttlMs: 5 * MINUTE } as const;
const CACHE_HINTS = {
  "tools/list": { cacheScope: "private", ttlMs: MINUTE },
  "prompts/list": RARELY_CHANGES,
  "resources/list": RARELY_CHANGES,
  "resources/templates/list": RARELY_CHANGES,
} as const;

function toolNamed({ registry, runtime }: Pipeline, name: string, connection: Connection): Tool {
  const tool = registry.find(name, connection);
  if (tool) return tool;
  throw new ProtocolError(
    ProtocolErrorCode.InvalidParams,
    registry.whyMissing(name, connection)[runtime.config.locale],
  );
}

export function createServer(pipeline: Pipeline, connection: Connection, name: string = SERVICE_NAME): Server {
  const { registry, runtime } = pipeline;
  const say = sayIn(runtime.config.locale);
  const server = new Server({ name, version: VERSION }, {
    capabilities: CAPABILITIES,
    cacheHints: CACHE_HINTS,
    jsonSchemaValidator,
    instructions: say(instructionsFor(connection)),
  });
  server.setRequestHandler("tools/list", () => ({ tools: registry.published(connection) }));
  server.setRequestHandler("tools/call", ({ params }, context) => {
    const tool = toolNamed(pipeline, params.name, connection);
    const client = { server, request: context.mcpReq };
    return withCall(connection, context, (call) => callTool(pipeline, tool, params.arguments, { ...call, client }))
      .catch((error: unknown) => error instanceof InputRequired ? error.result : Promise.reject(error));
  });
  serveCatalog(server, pipeline, connection);
  return server;
}
