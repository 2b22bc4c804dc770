import { isJsonContentType, TRACEPARENT_META_KEY } from "@modelcontextprotocol/server";
import { Hono } from "hono";
import type { Config } from "../config/mod.ts";
import { StoreUnavailableError } from "../store/mod.ts";
import { bugFields } from "../telemetry/log.ts";
import type { Observer } from "../telemetry/observer.ts";
import { answerForm } from "./accept.ts";
import { type BearerAuth, type Caller, identify, narrow } from "./caller.ts";
import { type Answer, type Exchanges, isEventStream } from "./exchanges.ts";
import type { Addresses } from "./limits/addresses.ts";
import { readJson } from "./limits/body.ts";
import { type Message, messagesOf } from "./messages.ts";
import { Refusal } from "./refusal.ts";
import type { EventStreams } from "./sse.ts";

export interface McpRoutesOptions {
  config: Config;
  observer: Observer;
  addresses: Addresses;
  exchanges: Exchanges;
  streams: EventStreams;
  /** Unset when OAuth is off. */
  oauth: BearerAuth | undefined;
}

/** A request that has passed every guard. */
interface Admitted {
  request: Request;
  body: unknown;
  messages: Message[];
  caller: Caller;
  observer: Observer;
}

type Serve = (admitted: Admitted) => Answer | Promise<Answer>;

/** Streamable HTTP at /mcp, and the 2024 transport at /sse and /messages, behind the same guards. */
export function mcpRoutes({ config, observer, addresses, exchanges, streams, oauth }: McpRoutesOptions): Hono {
  function post({ request, body, messages, caller, observer }: Admitted): Promise<Answer> {
    const { headers, signal } = request;
    const form = answerForm(headers.get("accept"), messages);
    const sender = `${caller.token}\n${headers.get("user-agent")}`;
    return exchanges.serve({ request, body, messages, caller, observer, form, sender, signal });
  }

  function openStream({ request, caller }: Admitted): Answer {
    if (exchanges.closing) throw new Refusal("shutting_down");
    return { response: streams.open(caller, request.signal), ended: Promise.resolve("ok") };
  }

  async function postToStream({ request, caller, ...admitted }: Admitted): Promise<Answer> {
    const stream = streams.find(new URL(request.url).searchParams.get("sessionId"), caller);
    const answer = await exchanges.serve({
      ...admitted,
      // The call lives as long as the stream does, not as long as the request that brought it.
      request: new Request(request.url, { method: "POST", headers: request.headers }),
      signal: stream.closed,
      caller: { token: caller.token, access: narrow(caller.access, stream.opener.access) },
      form: "stream",
      sender: stream.id,
    });
    if (!isEventStream(answer.response)) return answer;
    void stream.relay(answer.response.body!);
    return { response: new Response(null, { status: 202 }), ended: answer.ended };
  }

  /** The order of the checks is part of the contract: body, address, method, credentials, then the slots. */
  async function handle(request: Request, route: string, method: string, serve: Serve): Promise<Response> {
    const { headers } = request;
    const isJson = isJsonContentType(headers.get("content-type"));
    let unreadable: unknown;
    const body = isJson ? await readJson(request).catch((error) => void (unreadable = error)) : undefined;
    const messages = messagesOf(body);
    const requestId = crypto.randomUUID();
    const span = observer.start("request", route, { requestId, traceparent: traceparentOf(headers, messages) });
    let response: Response;
    try {
      // Anything but a refusal means that the client went away in the middle of its body.
      if (unreadable) throw unreadable instanceof Refusal ? unreadable : new Refusal("invalid_json");
      addresses.checkOrigin(request);
      addresses.checkHost(request);
      if (request.method !== method) {
        throw new Refusal("method_not_allowed", { detail: method, headers: { Allow: method } });
      }
      const caller = await identify(headers, config.access, oauth);
      // Clients probe for the way to sign in with an empty POST, so this comes after the 401.
      if (method === "POST" && body === undefined) {
        throw new Refusal(isJson ? "invalid_json" : "unsupported_media_type");
      }

      const answer = await serve({ request, body, messages, caller, observer: span });
      response = answer.response;
      void answer.ended.then(span.end);
    } catch (error) {
      const refusal = refusalFor(error, span);
      span.end(refusal.code);
      response = refusal.toResponse(config.locale);
    }
    response.headers.set("X-Request-Id", requestId);
    return response;
  }

  const routes = new Hono();
  routes.all("/mcp", ({ req }) => handle(req.raw, "/mcp", "POST", post));
  routes.all("/mcp/http", ({ req }) => handle(req.raw, "/mcp", "POST", post));
  routes.all("/sse", ({ req }) => handle(req.raw, "/sse", "GET", openStream));
  routes.all("/messages", ({ req }) => handle(req.raw, "/messages", "POST", postToStream));
  return routes;
}

/** MCP carries the trace context in the message; proxies and instrumented HTTP clients put it in a header. */
function traceparentOf(headers: Headers, messages: Message[]): string | undefined {
  const inMessage = messages[0]?.params?._meta?.[TRACEPARENT_META_KEY];
  return typeof inMessage === "string" ? inMessage : headers.get("traceparent") ?? undefined;
}

/** Records why a request failed, and gives the words for its client. */
export function refusalFor(error: unknown, observer: Observer): Refusal {
  if (!(error instanceof Refusal || error instanceof StoreUnavailableError)) {
    observer.log("error", "request_crashed", bugFields(error));
    return new Refusal("mcp_handler_failed");
  }
  const refusal = error instanceof Refusal ? error : new Refusal("store_unavailable");
  observer.count("refusal", refusal.code);
  observer.log("info", "request_refused", { reason: refusal.code });
  return refusal;
}
