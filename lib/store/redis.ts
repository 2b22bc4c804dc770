import { createClient } from "@redis/client";
import { SECOND } from "../clock.ts";
import { type Store, StoreUnavailableError, type WriteOptions } from "./store.ts";
import { Watchers } from "./watchers.ts";

// The format version is part of every key.
const NAMESPACE = "teletype-mcp:v1:";
const CHANGES = `${NAMESPACE}changes`;
const ANSWER_WITHIN_MS = 5 * SECOND;
const RECONNECT_EVERY_MS = 250;
// No notice comes for an expiry, or while the connection is down.
const LOOK_EVERY_MS = 500;

// A value travels with "=" before it, so that an absent one ("-") differs from an empty one. "*" matches anything.
const WRITE = `
  if ARGV[1] ~= "*" then
    local current = redis.call("GET", KEYS[1])
    if ARGV[1] ~= (current and "=" .. current or "-") then return 0 end
  end
  if ARGV[2] == "-" then redis.call("DEL", KEYS[1])
  elseif ARGV[3] == "" then redis.call("SET", KEYS[1], ARGV[2]:sub(2))
  else redis.call("SET", KEYS[1], ARGV[2]:sub(2), "PX", ARGV[3]) end
  redis.call("PUBLISH", "${CHANGES}", KEYS[1])
  return 1`;

function marked(value: string | undefined): string {
  return value === undefined ? "-" : `=${value}`;
}

function unavailable(cause: unknown): StoreUnavailableError {
  // Only Redis's own error code is shown: the rest of a message can hold the address and its password.
  const code = cause instanceof Error ? /^[A-Z]{3,}\b/.exec(cause.message)?.[0] : undefined;
  const detail = code ? ` (${code})` : "";
  return new StoreUnavailableError({
    en: `Redis, which holds this server's shared state, is unavailable${detail}.`,
    ru: `Redis, в котором сервер хранит общее состояние, недоступен${detail}.`,
  }, {
    hint: {
      en: "Try again shortly: the server reconnects by itself. If this lasts, check Redis and REDIS_URL.",
      ru: "Повторите чуть позже: сервер переподключится сам. Если сбой не проходит, проверьте Redis и REDIS_URL.",
    },
  });
}

/** Settles within a few seconds even if Redis has frozen with its connection open. */
async function promptly<T>(answer: Promise<T>): Promise<T> {
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(late.reject, ANSWER_WITHIN_MS);
  try {
    return await Promise.race([answer, late.promise]);
  } finally {
    clearTimeout(timer);
  }
}

/** Resolves after the first attempt to connect, whatever its outcome. Later attempts go on in the background. */
export async function connectRedis(url: string): Promise<Store> {
  const client = createClient({
    url,
    // In this protocol one connection both subscribes and runs commands.
    RESP: 3,
    // A queued write would be applied long after its caller was told that it failed.
    disableOfflineQueue: true,
    socket: { reconnectStrategy: RECONNECT_EVERY_MS, connectTimeout: ANSWER_WITHIN_MS },
  });
  const watchers = new Watchers(get, LOOK_EVERY_MS);
  const notify = (key: string): void => watchers.notify(key.slice(NAMESPACE.length));
  const attempted = Promise.withResolvers<void>();
  let connectionError: unknown;
  client.on("error", (error: unknown) => {
    connectionError = error;
    attempted.resolve();
  });
  client.on("ready", () => void client.subscribe(CHANGES, notify).then(attempted.resolve, () => attempted.resolve()));
  client.connect().catch(() => attempted.resolve());
  await promptly(attempted.promise).catch(() => {});

  async function run<T>(command: () => Promise<T>): Promise<T> {
    if (!client.isReady) throw unavailable(connectionError);
    try {
      return await promptly(command());
    } catch (error) {
      throw unavailable(error);
    }
  }

  async function get(key: string): Promise<string | undefined> {
    return await run(() => client.get(NAMESPACE + key)) ?? undefined;
  }

  async function write(key: string, expected: string, next?: string, { ttlMs }: WriteOptions = {}): Promise<boolean> {
    const ttl = ttlMs === undefined ? "" : String(Math.max(1, Math.ceil(ttlMs)));
    const call = { keys: [NAMESPACE + key], arguments: [expected, marked(next), ttl] };
    return await run(() => client.eval(WRITE, call)) === 1;
  }

  async function list(prefix: string): Promise<Map<string, string>> {
    const MATCH = `${NAMESPACE}${prefix.replace(/[\\*?[\]]/g, "\\$&")}*`;
    const entries: [string, string][] = [];
    let cursor = "0";
    do {
      const page = await run(() => client.scan(cursor, { MATCH, COUNT: 1000 }));
      const values = page.keys.length > 0 ? await run(() => client.mGet(page.keys)) : [];
      values.forEach((value, at) => value !== null && entries.push([page.keys[at].slice(NAMESPACE.length), value]));
      cursor = page.cursor;
    } while (cursor !== "0");
    return new Map(entries.sort(([a], [b]) => a < b ? -1 : 1));
  }

  return {
    get,
    list,
    set: async (key, value, options) => void await write(key, "*", value, options),
    swap: (key, expected, next, options) => write(key, marked(expected), next, options),
    delete: async (key) => void await write(key, "*"),
    waitForChange: (key, known, signal) => watchers.wait(key, known, signal),
    ping: async () => void await run(() => client.ping()),
    close: () => Promise.resolve(client.destroy()),
  };
}
