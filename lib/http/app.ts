import { Hono } from "hono";
import { systemClock } from "../clock.ts";
import type { Fetch } from "../fetch.ts";
import type { McpService } from "../mcp/server.ts";
import { combine } from "../telemetry/combine.ts";
import { createMetrics } from "../telemetry/metrics.ts";
import { Exchanges } from "./exchanges.ts";
import { healthRoutes } from "./health.ts";
import { Addresses } from "./limits/addresses.ts";
import { Slots } from "./limits/slots.ts";
import { mcpRoutes, refusalFor } from "./mcp_routes.ts";
import { pageRoutes } from "./pages/mod.ts";
import { Refusal } from "./refusal.ts";
import { EventStreams } from "./sse.ts";

export interface HttpApp {
  fetch: Fetch;
  /** Refuses new calls, lets the running ones finish, then ends the event streams. */
  close(): Promise<void>;
}

/**
 * The whole HTTP server, as a function from request to response.
 *
 * @throws {ExplainedError} if OAuth's stored connections were made with another key or public address.
 */
export async function createHttpApp(service: McpService): Promise<HttpApp> {
  const { runtime } = service;
  const { config, store } = runtime;
  const { allowedOrigins, maxConcurrentRequests, maxConcurrentPerToken } = config.http;

  const addresses = new Addresses(allowedOrigins);
  // The wait for a slot is a timeout on real work, so it runs on real time whatever the runtime's clock does.
  const slots = new Slots({ total: maxConcurrentRequests, perToken: maxConcurrentPerToken }, systemClock);
  const exchanges = new Exchanges(service, slots);
  const streams = new EventStreams(runtime.clock);

  const load = [
    { name: "requests_in_flight", help: "Request slots in use.", read: () => slots.usage.held },
    { name: "requests_waiting", help: "Requests that wait for a slot.", read: () => slots.usage.waiting },
    { name: "sse_streams", help: "Open streams of the 2024 transport.", read: () => streams.size },
    { name: "resident_memory_bytes", help: "Memory that the process holds.", read: () => Deno.memoryUsage().rss },
  ];
  const metrics = createMetrics(load);
  const observer = combine(runtime.observer, metrics.observer);

  const oauth = config.http.oauth &&
    await (await import("./oauth/mod.ts")).createOAuth({ ...runtime, observer }, config.http.oauth);
  const checkStore = (): Promise<unknown> => Promise.all([store.ping(), oauth?.ready()]);

  const refuse = (error: unknown): Response => refusalFor(error, observer).toResponse(config.locale);

  const site = new Hono({ strict: false });
  site.use(({ req }, next) => {
    addresses.checkHost(req.raw);
    return next();
  });
  site.route("/", pageRoutes(config));
  if (oauth) site.route("/", oauth.routes);
  site.notFound(() => new Refusal("not_found").toResponse(config.locale));
  site.onError(refuse);

  // These stand before the site's middleware: MCP checks the Host in its own turn, and health is exempt.
  const app = new Hono({ strict: false });
  app.route("/", mcpRoutes({ config, observer, addresses, exchanges, streams, oauth }));
  app.route("/", healthRoutes({ checkStore, metrics, load, isClosing: () => exchanges.closing }));
  app.notFound(({ req }) => site.fetch(req.raw));
  app.onError(refuse);

  return {
    fetch: (request) => Promise.resolve(app.fetch(request)),
    async close(): Promise<void> {
      await exchanges.close();
      await streams.close();
      await oauth?.close();
    },
  };
}
