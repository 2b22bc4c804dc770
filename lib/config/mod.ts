// The one place where settings are read. Everything else is handed a `Config`.
import envPaths from "env-paths";
import { SECOND } from "../clock.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { type Locale, LOCALES } from "../i18n/prose.ts";
import { LOG_LEVELS, type LogLevel } from "../telemetry/observer.ts";
import { type Access, TOOLSETS } from "./access.ts";
import { type HttpConfig, readHttpConfig } from "./http.ts";
import { readTelegramBot, readTelegramConfig, type TelegramBot, type TelegramConfig } from "./telegram.ts";
import { badSetting, type Environment, localPath, Variables, webUrl } from "./variables.ts";
import { readWaitingConfig, type WaitingConfig } from "./waiting.ts";

export type { Environment } from "./variables.ts";

export interface Config {
  transport: "stdio" | "http";
  locale: Locale;
  access: Access;
  /** The project of stdio and the command line. Over HTTP it only tells whose Telegram chat this is. */
  token: string | undefined;
  apiBase: string;
  /** The host under which each project's panel has its subdomain. */
  panelHost: string;
  requestTimeoutMs: number;
  /** A whole tool call answers within this. */
  callTimeoutMs: number;
  maxResponseBytes: number;
  maxUploadBytes: number;
  /** Empty when local uploads are off. */
  uploadRoots: string[];
  /** Origins and path prefixes to which the webhook may be pointed. */
  webhookUrls: URL[];
  approval: "off" | "client" | "telegram";
  /** Unset: the project owner's. */
  timezone: string | undefined;
  waiting: WaitingConfig;
  /** Unset: nothing is kept on disk. */
  dataDir: string | undefined;
  keepHistory: boolean;
  redisUrl: string | undefined;
  savedPlaybooks: boolean;
  telegram: TelegramConfig | undefined;
  /** Set with the bot's token alone, before a chat is known. */
  telegramBot: TelegramBot | undefined;
  http: HttpConfig;
  logLevel: LogLevel;
  tracing: { otlpEndpoint: string | undefined; logSpans: boolean };
}

export function processEnvironment(): Environment {
  return Deno.env.toObject();
}

/** Apart from the rest, so that a bad setting can be reported in the user's language. */
export function readLocale(env: Environment): Locale {
  return new Variables(env).choice("TELETYPE_MCP_LOCALE", LOCALES) ?? "en";
}

/** @throws {ExplainedError} naming the first setting that breaks its rule. */
export function readConfig(env: Environment): Config {
  const variables = new Variables(env);
  const toolsets = variables.choices("TELETYPE_MCP_TOOLSETS", [...TOOLSETS, "all"]);
  const apiBase = variables.text("TELETYPE_API_BASE") ?? "https://api.teletype.app/public/api/v1";
  const dataDir = variables.text("TELETYPE_MCP_DATA_DIR") ?? envPaths("teletype-mcp", { suffix: "" }).data;
  const otlp = variables.text("OTEL_EXPORTER_OTLP_ENDPOINT");
  const approval = variables.choice("TELETYPE_MCP_APPROVAL", ["off", "client", "telegram"]) ?? "off";
  if (approval === "telegram") {
    for (const name of ["TELEGRAM_BOT_TOKEN", "TELEGRAM_CHAT_ID"]) variables.needed(name, "TELETYPE_MCP_APPROVAL");
  }
  return {
    transport: variables.choice("TRANSPORT", ["stdio", "http"]) ?? "http",
    locale: readLocale(env),
    access: {
      readOnly: variables.flag("TELETYPE_MCP_READ_ONLY"),
      toolsets: toolsets.length === 0 || toolsets.includes("all") ? TOOLSETS : toolsets.filter((set) => set !== "all"),
      textOnly: variables.flag("TELETYPE_MCP_TEXT_ONLY"),
    },
    token: checkToken("TELETYPE_API_TOKEN", variables.text("TELETYPE_API_TOKEN")),
    apiBase: webUrl("TELETYPE_API_BASE", apiBase, { path: true }).href.replace(/\/+$/, ""),
    panelHost: readPanelHost(variables),
    requestTimeoutMs: variables.integer("REQUEST_TIMEOUT_MS", 15 * SECOND),
    callTimeoutMs: variables.integer("TELETYPE_MCP_CALL_TIMEOUT_MS", 45 * SECOND),
    maxResponseBytes: variables.integer("MAX_RESPONSE_BYTES", 5_000_000),
    maxUploadBytes: variables.integer("MAX_UPLOAD_BYTES", 20_000_000),
    uploadRoots: readUploadRoots(variables),
    webhookUrls: variables.list("TELETYPE_MCP_WEBHOOK_URLS")
      .map((url) => webUrl("TELETYPE_MCP_WEBHOOK_URLS", url, { path: true })),
    approval,
    timezone: readTimezone(variables),
    waiting: readWaitingConfig(variables),
    dataDir: dataDir === ":memory:" ? undefined : localPath("TELETYPE_MCP_DATA_DIR", dataDir),
    keepHistory: variables.flag("TELETYPE_MCP_KEEP_HISTORY"),
    redisUrl: readRedisUrl(variables),
    savedPlaybooks: variables.flag("PLAYBOOKS_BETA"),
    telegram: readTelegramConfig(env),
    telegramBot: readTelegramBot(env),
    http: readHttpConfig(variables),
    logLevel: LOG_LEVELS.find((level) => level === variables.text("LOG_LEVEL")?.toLowerCase()) ?? "info",
    tracing: {
      otlpEndpoint: otlp && webUrl("OTEL_EXPORTER_OTLP_ENDPOINT", otlp, { path: true }).href,
      logSpans: variables.flag("OTEL_LOG_SPANS"),
    },
  };
}

/** @throws {ExplainedError} for what cannot be a token. `name` is the variable or the header that brought it. */
export function checkToken(name: string, token: string | undefined): string | undefined {
  if (token === undefined || /^[!-~]+$/.test(token) && !/[{}"'$]/.test(token)) return token;
  throw new ExplainedError({
    en: `${name} holds spaces, quotes or a placeholder that the client did not fill. Set the bare token.`,
    ru: `В ${name} есть пробелы, кавычки или неподставленная переменная. Укажите только сам токен.`,
  });
}

function readPanelHost(variables: Variables): string {
  const host = variables.text("TELETYPE_PROJECT_URL") ?? "teletype.app";
  if (/^[a-z0-9.-]+(:\d+)?$/i.test(host)) return host.toLowerCase();
  throw badSetting("TELETYPE_PROJECT_URL", host, {
    en: "Write a host with an optional port, such as teletype.app.",
    ru: "Укажите хост и, если нужно, порт, например teletype.app.",
  });
}

function readUploadRoots(variables: Variables): string[] {
  if (!variables.flag("ENABLE_LOCAL_UPLOADS")) return [];
  variables.needed("TELETYPE_ALLOWED_FILE_ROOTS", "ENABLE_LOCAL_UPLOADS");
  return variables.list("TELETYPE_ALLOWED_FILE_ROOTS").map((root) => localPath("TELETYPE_ALLOWED_FILE_ROOTS", root));
}

function readTimezone(variables: Variables): string | undefined {
  const zone = variables.text("TELETYPE_MCP_TIMEZONE");
  if (zone === undefined) return undefined;
  try {
    return Temporal.Instant.fromEpochMilliseconds(0).toZonedDateTimeISO(zone).timeZoneId;
  } catch {
    throw badSetting("TELETYPE_MCP_TIMEZONE", zone, {
      en: "Write a zone such as Europe/Moscow, or an offset such as +03:00.",
      ru: "Укажите пояс, например Europe/Moscow, или смещение, например +03:00.",
    });
  }
}

function readRedisUrl(variables: Variables): string | undefined {
  const url = variables.text("REDIS_URL");
  if (url === undefined || /^rediss?:$/.test(URL.parse(url)?.protocol ?? "")) return url;
  throw new ExplainedError({
    en: "REDIS_URL must be a redis:// or rediss:// URL.",
    ru: "В REDIS_URL нужен адрес redis:// или rediss://.",
  });
}
