import { Hono } from "hono";
import { SECOND } from "../clock.ts";
import type { Metrics, Reading } from "../telemetry/metrics.ts";
import { SERVICE_NAME, VERSION } from "../version.ts";

export interface HealthOptions {
  /** Rejects unless the shared state can be used. */
  checkStore(): Promise<unknown>;
  metrics: Metrics;
  isClosing(): boolean;
  load: Reading[];
}

const IDENTITY = { service: SERVICE_NAME, version: VERSION };

/** Open to all, under any Host, because probes come by address. None calls Teletype or tells of any project. */
export function healthRoutes({ checkStore, metrics, isClosing, load }: HealthOptions): Hono {
  const began = performance.now();
  const routes = new Hono();

  routes.on("GET", ["/healthz", "/health", "/live"], (c) => c.json({ ok: true, ...IDENTITY }));

  routes.get("/health/mcp", (c) => {
    const uptime = Math.floor((performance.now() - began) / SECOND);
    const figures = Object.fromEntries(load.map(({ name, read }) => [name, read()]));
    return c.json({ status: "healthy", ...IDENTITY, uptime_seconds: uptime, ...figures });
  });

  routes.get("/health/mcp/ready", async (c) => {
    const checks = { accepting: !isClosing(), store: await checkStore().then(() => true, () => false) };
    const ready = checks.accepting && checks.store;
    return c.json({ status: ready ? "ready" : "not_ready", checks }, ready ? 200 : 503);
  });

  routes.get("/health/mcp/metrics", () => metrics.scrape());
  return routes;
}
