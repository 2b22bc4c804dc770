/**
 * The Teletype MCP server as a `fetch` handler, for a program that has an HTTP server of its own.
 *
 * @example
 * ```ts
 * import { createTeletypeMcp } from "@teletype/mcp/embed";
 *
 * const mcp = await createTeletypeMcp({ env: { TELETYPE_MCP_READ_ONLY: "true" } });
 * Deno.serve({ hostname: "127.0.0.1", port: 4311 }, mcp.fetch);
 * ```
 * @module
 */
import { createApp } from "./lib/app/mod.ts";
import { readConfig } from "./lib/config/mod.ts";
import { createHttpApp } from "./lib/http/app.ts";

/** Options of {@linkcode createTeletypeMcp}. */
export interface TeletypeMcpOptions {
  /**
   * Settings, under the names of the command's environment variables. None is taken from the process, whose
   * `REDIS_URL` or `TELEGRAM_BOT_TOKEN` may be meant for something else.
   */
  env?: Readonly<Record<string, string | undefined>>;
  /** Carries every request to Teletype and Telegram. Default: the global `fetch`. */
  fetch?: (request: Request) => Promise<Response>;
  /** Takes each JSON log line. Default: stderr. */
  writeLog?: (line: string) => void;
}

/** A running server. It listens on no port by itself. */
export interface TeletypeMcp {
  /** Answers `/mcp` and the server's other routes. Each MCP request brings its token in `X-Teletype-Api-Token`. */
  fetch: (request: Request) => Promise<Response>;
  /** Refuses new calls, lets the running ones finish, and closes the storage. */
  close: () => Promise<void>;
}

/**
 * Creates the server.
 *
 * @throws {Error} naming the first setting that breaks its rule.
 */
export async function createTeletypeMcp(options: TeletypeMcpOptions = {}): Promise<TeletypeMcp> {
  const { env = {}, fetch, writeLog } = options;
  const app = createApp({ config: readConfig(env), fetch, writeLog });
  const server = await createHttpApp(app).catch(async (error) => {
    await app.close();
    throw error;
  });
  return { fetch: server.fetch, close: () => server.close().finally(app.close) };
}
