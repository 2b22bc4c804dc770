// The library judges each request: redirect URI, PKCE, scopes, and whose code or refresh token it is. Its repositories
// cannot spend a secret atomically, so here they only show it records that were read beforehand, and write nothing.
// Lifetimes are the store's business too: what the library is shown has not expired.
import {
  type AuthorizationRequest,
  AuthorizationServer,
  ErrorType,
  type OAuthAuthCode,
  type OAuthClient,
  OAuthException,
  OAuthRequest,
  type OAuthScope,
  type OAuthToken,
} from "@jmondi/oauth2-server";
import { type Client, GRANT_TYPES } from "./clients.ts";
import type { Connection } from "./connections.ts";
import { OAuthFailure } from "./failure.ts";
import type { Parameters } from "./parameters.ts";
import { type Scope, scopesAmong } from "./scopes.ts";

const NEVER = 8.64e15;

function named(scopes: readonly string[]): OAuthScope[] {
  return scopes.map((name) => ({ name }));
}

function libraryClient(key: string, redirectUris: string[] = []): OAuthClient {
  return { id: key, name: "", redirectUris, allowedGrants: [...GRANT_TYPES], scopes: [] };
}

function judge(client: Client, allowed: readonly Scope[], connection?: Connection): AuthorizationServer {
  const held = { client: libraryClient(connection?.clientKey ?? ""), scopes: named(connection?.scopes ?? []) };
  const token = (refreshToken?: string): Promise<OAuthToken> =>
    Promise.resolve({ ...held, accessToken: "", accessTokenExpiresAt: new Date(NEVER), refreshToken });
  const code = (code: string): Promise<OAuthAuthCode> =>
    Promise.resolve({
      ...held,
      code,
      redirectUri: connection?.redirectUri,
      codeChallenge: connection?.codeChallenge,
      codeChallengeMethod: "S256",
      expiresAt: new Date(NEVER),
    });
  const nothing = (): Promise<undefined> => Promise.resolve(undefined);
  const no = (): Promise<boolean> => Promise.resolve(false);

  const server = new AuthorizationServer(
    {
      getByIdentifier: () => Promise.resolve(libraryClient(client.key, client.redirectUris)),
      isClientValid: () => Promise.resolve(true),
    },
    {
      getByRefreshToken: token,
      issueToken: () => token(),
      issueRefreshToken: () => token(),
      isRefreshTokenRevoked: no,
      persist: nothing,
      revoke: nothing,
    },
    {
      getAllByIdentifiers: (names) => Promise.resolve(named(allowed.filter((scope) => names.includes(scope)))),
      finalize: (scopes) => Promise.resolve(scopes),
    },
    { sign: () => Promise.resolve(""), verify: () => Promise.resolve({}), decode: () => null },
    { useOpaqueAuthorizationCodes: true, useOpaqueRefreshTokens: true },
  );
  server.enableGrantType({
    grant: "authorization_code",
    authCodeRepository: {
      getByIdentifier: code,
      issueAuthCode: () => code(""),
      isRevoked: no,
      persist: nothing,
      revoke: nothing,
    },
    userRepository: { getUserByCredentials: nothing },
  });
  return server;
}

function forLibrary(client: Client, parameters: Parameters): Parameters {
  return { ...parameters, client_id: client.key, scope: parameters.scope?.trim().replace(/ +/g, " ") };
}

/** Passes on what the library threw, in our words: its own repeat the request's. */
function refuse(error: unknown, allowed: readonly Scope[], otherwise: (type: ErrorType) => OAuthFailure): never {
  if (!(error instanceof OAuthException)) throw error;
  if (error.errorType !== ErrorType.InvalidScope) throw otherwise(error.errorType);
  throw new OAuthFailure("invalid_scope", {
    en: `The application asked for access that cannot be given. It may ask for: ${allowed.join(", ")}.`,
    ru: `Приложение запросило доступ, который нельзя выдать. Можно запросить: ${allowed.join(", ")}.`,
  });
}

function badAuthorization(type: ErrorType): OAuthFailure {
  if (type === ErrorType.UnsupportedGrantType) {
    return new OAuthFailure("unsupported_response_type", {
      en: "The parameter response_type must be code.",
      ru: "Параметр response_type должен быть равен code.",
    });
  }
  if (type === ErrorType.InvalidClient) {
    return new OAuthFailure("invalid_redirect_uri", {
      en: "The return address is not one that this application registered.",
      ru: "Адреса возврата нет среди тех, что приложение указало при регистрации.",
    });
  }
  return new OAuthFailure("invalid_request", {
    en: "The request needs a registered redirect_uri and a code_challenge with code_challenge_method=S256.",
    ru: "В запросе нужны зарегистрированный redirect_uri и code_challenge с code_challenge_method=S256.",
  });
}

export function invalidGrant(): OAuthFailure {
  return new OAuthFailure("invalid_grant", {
    en: "The code or refresh token is unknown, expired or spent, or does not match this client, redirect_uri or " +
      "code_verifier. Connect again.",
    ru: "Код или токен обновления неизвестен, истёк, уже использован либо не соответствует клиенту, redirect_uri " +
      "или code_verifier. Подключитесь заново.",
  });
}

/** What a valid request to /authorize asks for. */
export async function checkAuthorization(
  client: Client,
  query: Parameters,
  offered: readonly Scope[],
): Promise<Pick<Connection, "redirectUri" | "codeChallenge" | "scopes">> {
  let request: AuthorizationRequest;
  try {
    request = await judge(client, offered)
      .validateAuthorizationRequest(new OAuthRequest({ query: forLibrary(client, query) }));
  } catch (error) {
    refuse(error, offered, badAuthorization);
  }
  const { redirectUri, codeChallenge = "", scopes } = request;
  if (!redirectUri || !/^[\w-]{43}$/.test(codeChallenge)) throw badAuthorization(ErrorType.InvalidRequest);
  return { redirectUri, codeChallenge, scopes: scopesAmong(scopes.map(({ name }) => name)) };
}

/** The scopes that a valid request to /token earns. Whether its secret was spent before is not looked at. */
export async function checkExchange(client: Client, form: Parameters, connection: Connection): Promise<Scope[]> {
  // OAuth 2.1 lets a client leave out the redirect URI here, since PKCE binds the code.
  const body = { redirect_uri: connection.redirectUri, ...forLibrary(client, form) };
  try {
    const answer = await judge(client, connection.scopes, connection)
      .respondToAccessTokenRequest(new OAuthRequest({ body }));
    // Narrowing drops `write`, but a client that renews means to go on renewing.
    const kept = connection.scopes.filter((scope) => scope === "offline_access");
    return scopesAmong([...String(answer.body.scope).split(" "), ...kept]);
  } catch (error) {
    refuse(error, connection.scopes, invalidGrant);
  }
}
