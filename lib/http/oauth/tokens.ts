import { SECOND } from "../../clock.ts";
import { TeletypeError } from "../../teletype/mod.ts";
import type { Authority } from "./authority.ts";
import { GRANT_TYPES } from "./clients.ts";
import { ACCESS_LIFETIME_MS, type Found } from "./connections.ts";
import { OAuthFailure } from "./failure.ts";
import { checkExchange, invalidGrant } from "./grants.ts";
import { checkResource, type Parameters, readParameters, required } from "./parameters.ts";
import { projectOf } from "./project.ts";

const RECHECK_WITHIN_MS = 3 * SECOND;
/**
 * A client whose parallel calls all meet an expired token refreshes once for each. The token stays unspent for this
 * long, so that they all arrive before any is answered, and whatever comes after an answer is still a replay.
 */
const GATHER_MS = SECOND;

function presented(form: Parameters): { kind: "code" | "refresh"; secret: string } {
  const grantType = required(form, "grant_type");
  if (grantType === "refresh_token") return { kind: "refresh", secret: required(form, "refresh_token") };
  if (grantType !== "authorization_code") {
    throw new OAuthFailure("unsupported_grant_type", {
      en: `The parameter grant_type must be ${GRANT_TYPES.join(" or ")}.`,
      ru: `Параметр grant_type должен быть равен ${GRANT_TYPES.join(" или ")}.`,
    });
  }
  required(form, "code_verifier");
  return { kind: "code", secret: required(form, "code") };
}

/** Ends a connection whose project token was withdrawn, so that its client asks for a new one. An outage ends none. */
async function recheck({ runtime, connections }: Authority, found: Found, signal: AbortSignal): Promise<void> {
  try {
    await projectOf(runtime, await connections.projectToken(found), RECHECK_WITHIN_MS, signal);
  } catch (error) {
    if (!(error instanceof TeletypeError)) throw error;
    if (error.code !== "unauthorized") return;
    await connections.end(found, "token_refused");
    throw invalidGrant();
  }
}

/** `POST /token`. Only a request that is right in every other way can spend a secret, or count as its replay. */
export async function issueTokens(authority: Authority, request: Request): Promise<Record<string, unknown>> {
  const { clients, connections, runtime } = authority;
  const form = readParameters(await request.text());
  const { kind, secret } = presented(form);
  const client = await clients.authenticate(request, form);
  checkResource(form, authority.resource);
  const found = await connections.find(kind, secret);
  if (!found) {
    // Told only that its grant is bad, an expired client would send its user to a page that refuses it.
    await clients.checkNotExpired(client);
    throw invalidGrant();
  }
  const scopes = await checkExchange(client, form, found.connection);
  if (kind === "refresh") {
    await runtime.clock.sleep(GATHER_MS);
    await recheck(authority, found, request.signal);
    // A client that has left would never see its new refresh token, so its old one must stay unspent.
    if (request.signal.aborted) throw new OAuthFailure("temporarily_unavailable", new TeletypeError("cancelled").prose);
  }
  const accessToken = await connections.mint("access", found.id, secret);
  const refreshToken = scopes.includes("offline_access")
    ? await connections.mint("refresh", found.id, secret)
    : undefined;
  const granted = await connections.spend(found, secret, { accessToken, refreshToken, scopes });
  if (!granted) throw invalidGrant();
  return {
    access_token: accessToken,
    token_type: "Bearer",
    expires_in: ACCESS_LIFETIME_MS / SECOND,
    scope: granted.join(" "),
    refresh_token: refreshToken,
  };
}

/** `POST /revoke`. An unknown token, or another client's, is no error (RFC 7009). */
export async function revokeConnection({ clients, connections }: Authority, request: Request): Promise<void> {
  const form = readParameters(await request.text());
  const token = required(form, "token");
  const client = await clients.authenticate(request, form);
  const found = await connections.find("access", token) ?? await connections.find("refresh", token);
  if (found?.connection.clientKey === client.key) await connections.end(found, "revoked");
}
