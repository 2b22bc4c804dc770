// Many clients pass a server none of the shell's variables, so what is set when `setup` runs goes into the entry.
import { resolve } from "node:path";
import { type Environment, readConfig } from "../../config/mod.ts";
import type { Wishes } from "../../mcp_clients/entry.ts";

/** Not those of the HTTP server, nor REDIS_URL, LOG_LEVEL and OTEL_*, which a shell often has for another program. */
const CARRIED = /^(TELETYPE_|TELEGRAM_|PLAYBOOKS_|ENABLE_LOCAL_UPLOADS|REQUEST_TIMEOUT_MS|MAX_\w+_BYTES)/;
const WRITTEN_APART = /^TELETYPE_(API_TOKEN|MCP_(READ_ONLY|TOOLSETS|TEXT_ONLY))$/;
/** A webhook's or a proxy's URL may hold a key. */
const SECRET = /TOKEN|WEBHOOK_URLS|API_ROOT/;

export function settingsIn(env: Environment): Required<Pick<Wishes, "settings" | "secrets">> {
  const read = new Set<string>();
  const { telegram, dataDir, uploadRoots } = readConfig(
    new Proxy(env, {
      get(_, name: string): string | undefined {
        read.add(name);
        return env[name];
      },
    }),
  );
  // The client starts the server in a folder of its own choosing.
  const absolute: Environment = {
    TELETYPE_MCP_DATA_DIR: dataDir && resolve(dataDir),
    TELETYPE_ALLOWED_FILE_ROOTS: uploadRoots.map((root) => resolve(root)).join(","),
  };
  const [settings, secrets]: Record<string, string>[] = [{}, {}];
  for (const name of read) {
    const value = env[name]?.trim();
    if (!value || !CARRIED.test(name) || WRITTEN_APART.test(name)) continue;
    if (name.startsWith("TELEGRAM_") && !telegram) continue;
    (SECRET.test(name) ? secrets : settings)[name] = absolute[name] ?? value;
  }
  return { settings, secrets };
}
