import {
  createMcpHandler,
  type McpHttpHandler,
  PROTOCOL_VERSION_META_KEY,
  type Server,
  SUPPORTED_PROTOCOL_VERSIONS,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { ACCEPT_BOTH, type AnswerForm } from "./accept.ts";
import type { Message } from "./messages.ts";

export interface Posted {
  request: Request;
  body: unknown;
  messages: Message[];
  form: AnswerForm;
}

/** Hands a posted body to the SDK's transport for its protocol era. */
export class Eras {
  readonly #servers = new WeakMap<Request, Server>();
  readonly #handlers: Record<AnswerForm, McpHttpHandler> = {
    json: this.#handler("json"),
    stream: this.#handler("sse"),
  };

  /** Never settles if the server is closed before it has answered. */
  answer(posted: Posted, server: Server): Promise<Response> {
    if (isPlainly2025(posted)) return answer2025(posted, server);
    const request = acceptingBoth(posted.request);
    this.#servers.set(request, server);
    return this.#handlers[posted.form].fetch(request, { parsedBody: posted.body });
  }

  #handler(responseMode: "json" | "sse"): McpHttpHandler {
    // Without a logger, the SDK warns on the console that JSON answers carry no progress.
    return createMcpHandler(({ requestInfo }) => this.#take(requestInfo!), { responseMode, logger: {} });
  }

  /** An entry, though weak, would keep its server alive until the next full collection. So would a handler of its own. */
  #take(request: Request): Server {
    const server = this.#servers.get(request)!;
    this.#servers.delete(request);
    return server;
  }
}

/** Anything in doubt goes to the SDK's own classifier, which is too costly to run twice on every call. */
function isPlainly2025({ request, messages }: Posted): boolean {
  const version = request.headers.get("mcp-protocol-version");
  return (version === null || SUPPORTED_PROTOCOL_VERSIONS.includes(version)) && messages.length > 0 &&
    messages.every(({ method, params }) => method && params?._meta?.[PROTOCOL_VERSION_META_KEY] === undefined);
}

/** The SDK's ready-made 2025 handler always streams, so its transport is used directly. */
async function answer2025({ request, body, form }: Posted, server: Server): Promise<Response> {
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: form === "json" });
  await server.connect(transport);
  return await transport.handleRequest(acceptingBoth(request), { parsedBody: body });
}

/** The transport refuses any other Accept header, and the form of the answer is already settled. */
function acceptingBoth(request: Request): Request {
  if (request.headers.get("accept") === ACCEPT_BOTH) return request;
  const headers = new Headers(request.headers);
  headers.set("accept", ACCEPT_BOTH);
  return new Request(request.url, { method: "POST", headers, signal: request.signal });
}
