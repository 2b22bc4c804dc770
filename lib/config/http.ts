import { ExplainedError } from "../i18n/explained_error.ts";
import { badSetting, localPath, type Variables, webUrl } from "./variables.ts";

export interface OAuthConfig {
  /** Unset when Redis holds the connections. */
  dbPath: string | undefined;
  /** 64 hex characters. */
  encryptionKey: string;
}

export interface HttpConfig {
  host: string;
  port: number;
  /** An origin, without a trailing slash. */
  publicBaseUrl: string;
  /** The public origin is among them. */
  allowedOrigins: string[];
  maxConcurrentRequests: number;
  maxConcurrentPerToken: number;
  oauth: OAuthConfig | undefined;
}

export function isLoopback(hostname: string): boolean {
  return hostname === "localhost" || hostname === "[::1]" || /^127(\.\d{1,3}){3}$/.test(hostname);
}

export function readHttpConfig(variables: Variables): HttpConfig {
  const port = variables.integer("PORT", 4311, { min: 0, max: 65535 });
  const publicUrl = webUrl("PUBLIC_BASE_URL", variables.text("PUBLIC_BASE_URL") ?? `http://127.0.0.1:${port}`, {
    path: false,
  });
  const maxConcurrentRequests = variables.integer("MAX_CONCURRENT_REQUESTS", 32);
  const origins = variables.list("ALLOWED_ORIGINS").map((url) =>
    webUrl("ALLOWED_ORIGINS", url, { path: false }).origin
  );
  return {
    host: variables.text("HOST")?.replace(/^\[(.+)\]$/, "$1") ?? "127.0.0.1",
    port,
    publicBaseUrl: publicUrl.origin,
    allowedOrigins: [publicUrl.origin, ...origins],
    maxConcurrentRequests,
    maxConcurrentPerToken: variables.integer("MAX_CONCURRENT_PER_TOKEN", Math.min(4, maxConcurrentRequests), {
      max: maxConcurrentRequests,
    }),
    oauth: variables.flag("OAUTH_ENABLED") ? readOAuthConfig(variables, publicUrl) : undefined,
  };
}

function readOAuthConfig(variables: Variables, publicUrl: URL): OAuthConfig {
  if (publicUrl.protocol !== "https:" && !isLoopback(publicUrl.hostname)) {
    throw badSetting("PUBLIC_BASE_URL", publicUrl.origin, {
      en: "OAuth needs HTTPS, or a loopback address.",
      ru: "Для OAuth нужен HTTPS или loopback-адрес.",
    });
  }
  const encryptionKey = variables.needed("OAUTH_ENCRYPTION_KEY", "OAUTH_ENABLED");
  if (!/^[0-9a-f]{64}$/i.test(encryptionKey)) {
    throw new ExplainedError({
      en: "OAUTH_ENCRYPTION_KEY must be 64 hex characters. `openssl rand -hex 32` makes one.",
      ru: "В OAUTH_ENCRYPTION_KEY нужно 64 шестнадцатеричных символа. Создать ключ: `openssl rand -hex 32`.",
    });
  }
  const dbPath = variables.text("REDIS_URL") ? undefined : variables.needed("OAUTH_DB_PATH", "OAUTH_ENABLED");
  return { dbPath: dbPath && localPath("OAUTH_DB_PATH", dbPath), encryptionKey };
}
