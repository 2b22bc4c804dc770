import { SECOND } from "../clock.ts";
import type { Fetch } from "../fetch.ts";

export interface ListenOptions {
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** How long `drain` waits before it gives up on what is still open. The default outlasts the slowest call. */
  graceMs?: number;
}

export interface Listener {
  /** An origin that reaches the server from this machine. */
  url: string;
  /** Stops accepting connections, and resolves once the open requests have been answered. */
  drain(): Promise<void>;
}

const EVERY_INTERFACE = ["0.0.0.0", "::"];

export function listen(fetch: Fetch, { host, port, graceMs = 50 * SECOND }: ListenOptions): Listener {
  const server = Deno.serve({ hostname: host, port, onListen(): void {} }, (request) => fetch(request));
  const reachable = EVERY_INTERFACE.includes(host) ? "127.0.0.1" : host;
  return {
    url: `http://${reachable.includes(":") ? `[${reachable}]` : reachable}:${server.addr.port}`,
    async drain(): Promise<void> {
      // A client that stalls halfway through its request would otherwise keep the process alive.
      const overdue = Promise.withResolvers<void>();
      const timer = setTimeout(overdue.resolve, graceMs);
      await Promise.race([server.shutdown(), overdue.promise]);
      clearTimeout(timer);
      server.unref();
    },
  };
}
