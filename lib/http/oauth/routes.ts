import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { cors } from "hono/cors";
import { StoreUnavailableError } from "../../store/mod.ts";
import { bugFields } from "../../telemetry/log.ts";
import type { Observer } from "../../telemetry/observer.ts";
import { chooseLocale } from "../pages/layout.ts";
import type { Authority } from "./authority.ts";
import { AUTH_METHODS, GRANT_TYPES } from "./clients.ts";
import { ConsentDesk } from "./consent.ts";
import { CONSENT_PATH, failurePage, wantsPage } from "./consent_page.ts";
import { OAuthFailure } from "./failure.ts";
import { issueTokens, revokeConnection } from "./tokens.ts";

export const RESOURCE_METADATA_PATH = "/.well-known/oauth-protected-resource/mcp";
// Older clients look for the resource's document without its path.
const RESOURCE_METADATA_PATHS = [RESOURCE_METADATA_PATH, "/.well-known/oauth-protected-resource"];
const SERVER_METADATA_PATH = "/.well-known/oauth-authorization-server";
const API_PATHS = ["/register", "/token", "/revoke"];
const PAGE_PATHS = ["/authorize", CONSENT_PATH];

const MAX_FORM_BYTES = 8 * 1024;
const MAX_API_BYTES = 16 * 1024;

function serverMetadata({ issuer, scopes }: Authority): Record<string, unknown> {
  return {
    issuer,
    authorization_endpoint: `${issuer}/authorize`,
    token_endpoint: `${issuer}/token`,
    registration_endpoint: `${issuer}/register`,
    revocation_endpoint: `${issuer}/revoke`,
    scopes_supported: scopes,
    response_types_supported: ["code"],
    grant_types_supported: GRANT_TYPES,
    code_challenge_methods_supported: ["S256"],
    token_endpoint_auth_methods_supported: AUTH_METHODS,
    revocation_endpoint_auth_methods_supported: AUTH_METHODS,
    authorization_response_iss_parameter_supported: true,
  };
}

function resourceMetadata({ issuer, resource, scopes }: Authority): Record<string, unknown> {
  return {
    resource,
    resource_name: "Teletype MCP",
    authorization_servers: [issuer],
    scopes_supported: scopes,
    bearer_methods_supported: ["header"],
  };
}

function limitBody(maxSize: number): MiddlewareHandler {
  return bodyLimit({
    maxSize,
    onError(): never {
      throw new OAuthFailure("payload_too_large", {
        en: `The request body is over ${maxSize} bytes.`,
        ru: `Тело запроса больше ${maxSize} байт.`,
      });
    },
  });
}

function refuseMethod(c: Context, allowed: string): never {
  c.header("Allow", allowed);
  throw new OAuthFailure("method_not_allowed", {
    en: `This address takes only ${allowed}.`,
    ru: `Этот адрес принимает только ${allowed}.`,
  });
}

function failureOf(error: unknown, path: string, observer: Observer): OAuthFailure {
  if (error instanceof OAuthFailure) return error;
  // The store's own words can name a file, so they go to the log alone.
  if (error instanceof StoreUnavailableError) {
    observer.log("warn", "oauth_store_unavailable", { cause: error.message });
    return new OAuthFailure("temporarily_unavailable", {
      en: "The server cannot reach its storage. Try again shortly.",
      ru: "Сервер не может обратиться к хранилищу. Повторите попытку чуть позже.",
    });
  }
  observer.log("error", "oauth_failed", bugFields(error));
  return new OAuthFailure(path === CONSENT_PATH ? "oauth_consent_failed" : "server_error", {
    en: "The server failed. Its log has the cause.",
    ru: "На сервере произошёл сбой. Причина записана в журнал.",
  });
}

/** `ready` rejects while the store cannot be used. */
export function oauthRoutes(authority: Authority, ready: () => Promise<void>): Hono {
  const { config, observer } = authority.runtime;
  const desk = new ConsentDesk(authority);
  const routes = new Hono();

  // These take no cookie, so a client that runs in a page at any origin may call them.
  routes.on("ALL", [...RESOURCE_METADATA_PATHS, SERVER_METADATA_PATH, ...API_PATHS], cors());
  routes.on("ALL", [...API_PATHS, ...PAGE_PATHS], async (c, next) => {
    c.header("Cache-Control", "no-store");
    await ready();
    await next();
  });
  routes.on("POST", API_PATHS, limitBody(MAX_API_BYTES));

  routes.on("GET", RESOURCE_METADATA_PATHS, (c) => c.json(resourceMetadata(authority)));
  routes.get(SERVER_METADATA_PATH, (c) => c.json(serverMetadata(authority)));
  routes.post("/register", async (c) => c.json(await authority.clients.register(await c.req.text()), 201));
  routes.post("/token", async (c) => c.json(await issueTokens(authority, c.req.raw)));
  routes.post("/revoke", async (c) => {
    await revokeConnection(authority, c.req.raw);
    return c.json({});
  });
  routes.get("/authorize", (c) => desk.ask(c));
  routes.get(CONSENT_PATH, (c) => desk.askAgain(c));
  routes.post(CONSENT_PATH, limitBody(MAX_FORM_BYTES), (c) => desk.answer(c));
  routes.on("ALL", API_PATHS, (c) => refuseMethod(c, "POST"));
  routes.all("/authorize", (c) => refuseMethod(c, "GET"));

  routes.onError((error, c) => {
    const failure = failureOf(error, c.req.path, observer);
    const { code, status } = failure;
    observer.count("refusal", code);
    if (status === 429 || status === 503) c.header("Retry-After", "1");
    if (PAGE_PATHS.includes(c.req.path) && wantsPage(c)) return failurePage(c, chooseLocale(c, config.locale), failure);
    if (code === "invalid_client" && c.req.header("authorization")) c.header("WWW-Authenticate", 'Basic realm="oauth"');
    // RFC 6749 allows only ASCII in a description.
    return c.json({ error: code, error_description: failure.prose.en }, status);
  });
  return routes;
}
