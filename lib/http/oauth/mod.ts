// An OAuth 2.1 server for clients that cannot send a header of their own: a person hands over the project's token on a
// consent page, and the client gets tokens that stand for it.
import type { Hono } from "hono";
import type { OAuthConfig } from "../../config/http.ts";
import type { Runtime } from "../../runtime.ts";
import { openStore, StoreUnavailableError } from "../../store/mod.ts";
import type { BearerAuth } from "../caller.ts";
import { bindStore, ForeignDataError } from "./binding.ts";
import { Clients } from "./clients.ts";
import { Connections } from "./connections.ts";
import { Keyring } from "./keyring.ts";
import { oauthRoutes, RESOURCE_METADATA_PATH } from "./routes.ts";
import { scopesOffered } from "./scopes.ts";

export interface OAuth extends BearerAuth {
  routes: Hono;
  /** Rejects with `StoreUnavailableError` until the store has been reached and found to be this server's. */
  ready(): Promise<void>;
  close(): Promise<void>;
}

/** @throws {ExplainedError} if the stored connections were made with another key or public origin. */
export async function createOAuth(runtime: Runtime, { dbPath, encryptionKey }: OAuthConfig): Promise<OAuth> {
  const { config, clock, observer } = runtime;
  const issuer = config.http.publicBaseUrl;
  const ownStore = dbPath === undefined ? undefined : openStore({ path: dbPath, clock });
  const store = ownStore ?? runtime.store;
  const keyring = await Keyring.derive(encryptionKey);
  const connections = new Connections(store, keyring, clock, observer);
  const clients = new Clients(keyring, connections, clock);
  const scopes = scopesOffered(config.access.readOnly);
  const authority = { runtime, issuer, resource: `${issuer}/mcp`, scopes, store, keyring, clients, connections };

  let bound = false;
  async function ready(): Promise<void> {
    if (bound) return;
    await bindStore(store, keyring, issuer);
    bound = true;
  }
  try {
    await ready();
  } catch (error) {
    // A replica may start while Redis is down. The check is then made before the first use.
    const redisIsDown = !ownStore && error instanceof StoreUnavailableError && !(error instanceof ForeignDataError);
    await ownStore?.close();
    if (!redisIsDown) throw error;
  }

  return {
    routes: oauthRoutes(authority, ready),
    challenge: `Bearer resource_metadata="${issuer}${RESOURCE_METADATA_PATH}"`,
    async authenticate(bearer): ReturnType<BearerAuth["authenticate"]> {
      await ready();
      const granted = await connections.authenticate(bearer);
      return granted && { token: granted.projectToken, mayWrite: granted.scopes.includes("write") };
    },
    ready,
    close: async () => await ownStore?.close(),
  };
}
