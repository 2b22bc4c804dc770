// A registration is not stored: the client's id is its own signed metadata. However many strangers register, they
// fill no table and push nobody out.
import { auth as basicCredentials } from "hono/utils/basic-auth";
import * as z from "zod";
import { type Clock, DAY, SECOND } from "../../clock.ts";
import { isLoopback } from "../../config/http.ts";
import { sha256 } from "../../text/digest.ts";
import { stripInvisible } from "../../text/invisible.ts";
import { shorten } from "../../text/quote.ts";
import type { Connections } from "./connections.ts";
import { OAuthFailure } from "./failure.ts";
import { type Keyring, randomText, sameSecret } from "./keyring.ts";
import type { Parameters } from "./parameters.ts";

export const AUTH_METHODS = ["none", "client_secret_basic", "client_secret_post"] as const;
export const GRANT_TYPES = ["authorization_code", "refresh_token"] as const;

const REGISTRATION_LIFETIME_MS = 30 * DAY;
const MAX_METADATA_LENGTH = 4096;
const MAX_REDIRECT_URIS = 10;
const MAX_NAME_LENGTH = 80;

const METADATA = z.object({
  client_name: z.string().nullish(),
  redirect_uris: z.array(z.string().refine(isSafeRedirect)).min(1).max(MAX_REDIRECT_URIS),
  token_endpoint_auth_method: z.enum(AUTH_METHODS).nullish(),
});

// A tuple keeps the id short: nonce, second of issue, whether there is a secret, name, redirect URIs.
const PACKED = z.tuple([z.string(), z.number(), z.boolean(), z.string(), z.array(z.string())]);

export interface Client {
  /** The digest of the id, which can be long. */
  key: string;
  /** As the client calls itself; may be empty. */
  name: string;
  redirectUris: string[];
  hasSecret: boolean;
  registeredAt: number;
}

function isSafeRedirect(uri: string): boolean {
  const url = URL.parse(uri);
  if (!url || !/^[!-~]+$/.test(uri) || uri.includes("#") || url.username || url.password) return false;
  return url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url.hostname));
}

function parseOrNothing(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

function readMetadata(body: string): z.infer<typeof METADATA> {
  if (body.length > MAX_METADATA_LENGTH) {
    throw new OAuthFailure("invalid_client_metadata", {
      en: `The metadata is longer than ${MAX_METADATA_LENGTH} characters.`,
      ru: `Метаданные длиннее ${MAX_METADATA_LENGTH} символов.`,
    });
  }
  const { data, error } = METADATA.safeParse(parseOrNothing(body));
  if (data) return data;
  if (error.issues[0].path[0] === "redirect_uris") {
    throw new OAuthFailure("invalid_redirect_uri", {
      en: `redirect_uris must list 1 to ${MAX_REDIRECT_URIS} HTTPS or loopback HTTP addresses, in ASCII, ` +
        "without credentials or a fragment.",
      ru: `В redirect_uris нужно от 1 до ${MAX_REDIRECT_URIS} адресов HTTPS или loopback-адресов HTTP, в ASCII, ` +
        "без логина и фрагмента.",
    });
  }
  const methods = AUTH_METHODS.join(", ");
  throw new OAuthFailure("invalid_client_metadata", {
    en: `Send a JSON object in which client_name is a string and token_endpoint_auth_method is one of ${methods}.`,
    ru: `Нужен объект JSON, где client_name — строка, а token_endpoint_auth_method — одно из значений: ${methods}.`,
  });
}

function unknownClient(): OAuthFailure {
  return new OAuthFailure("invalid_client", {
    en: "This application is not registered here, or its registration has expired. Remove the server from the " +
      "application and add it again.",
    ru: "Приложение не зарегистрировано, или срок регистрации истёк. Удалите сервер из приложения и добавьте заново.",
  });
}

export class Clients {
  readonly #keyring: Keyring;
  readonly #connections: Connections;
  readonly #clock: Clock;

  constructor(keyring: Keyring, connections: Connections, clock: Clock) {
    this.#keyring = keyring;
    this.#connections = connections;
    this.#clock = clock;
  }

  /** Takes and returns the documents of RFC 7591. */
  async register(body: string): Promise<Record<string, unknown>> {
    const { client_name, redirect_uris, token_endpoint_auth_method } = readMetadata(body);
    const method = token_endpoint_auth_method ?? "client_secret_basic";
    const name = shorten(stripInvisible(client_name ?? "").replace(/\s+/g, " ").trim(), MAX_NAME_LENGTH);
    const issuedAt = Math.floor(this.#clock.now() / SECOND);
    const hasSecret = method !== "none";
    const id = await this.#keyring.pack("client", [randomText(12), issuedAt, hasSecret, name, redirect_uris]);
    return {
      client_id: id,
      client_id_issued_at: issuedAt,
      ...hasSecret && { client_secret: await this.#keyring.sign("client_secret", id), client_secret_expires_at: 0 },
      ...name && { client_name: name },
      redirect_uris,
      token_endpoint_auth_method: method,
      grant_types: GRANT_TYPES,
      response_types: ["code"],
    };
  }

  async named(id: string): Promise<Client> {
    const packed = await this.#keyring.unpack("client", id, PACKED);
    if (!packed) throw unknownClient();
    const [, issuedAt, hasSecret, name, redirectUris] = packed;
    return { key: sha256(id), name, redirectUris, hasSecret, registeredAt: issuedAt * SECOND };
  }

  /** The client that sent a request, by the Basic header or the form. */
  async authenticate(request: Request, form: Parameters): Promise<Client> {
    const basic = basicCredentials(request);
    const id = basic?.username ?? form.client_id ?? "";
    const client = await this.named(id);
    const secret = basic?.password ?? form.client_secret ?? "";
    if (!client.hasSecret || sameSecret(secret, await this.#keyring.sign("client_secret", id))) return client;
    throw new OAuthFailure("invalid_client", {
      en: "The client's secret is missing or wrong.",
      ru: "Секрет клиента не указан или неверен.",
    });
  }

  /** A registration lasts 30 days, and then for as long as it has a renewable connection. */
  async checkNotExpired(client: Client): Promise<void> {
    if (this.#clock.now() < client.registeredAt + REGISTRATION_LIFETIME_MS) return;
    if (!await this.#connections.anyRenewable(client.key)) throw unknownClient();
  }
}
