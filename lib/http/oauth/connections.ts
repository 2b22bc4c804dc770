// A connection is one record, so that spending its code or refresh token is one compare-and-swap in any number of
// processes. Every secret issued for it starts with its id and ends in a signature: a genuine secret that is no longer
// the current one is therefore known for a replay, without a list of the spent ones.
import * as z from "zod";
import { type Clock, HOUR, MINUTE } from "../../clock.ts";
import { Records, type Store } from "../../store/mod.ts";
import type { Observer } from "../../telemetry/observer.ts";
import { sha256 } from "../../text/digest.ts";
import { type Keyring, randomText } from "./keyring.ts";
import { SCOPE, type Scope } from "./scopes.ts";

export const ACCESS_LIFETIME_MS = HOUR;
const CODE_LIFETIME_MS = MINUTE;
const MAX_CONNECTIONS_PER_PROJECT = 1000;
const MAX_ACCESS_TOKENS = 8;

// The parts of a secret, 43 characters in all. The first two are the connection's id.
const LENGTHS = { project: 4, serial: 8, nonce: 15, signature: 16 };

const CONNECTION = z.object({
  projectId: z.string(),
  clientKey: z.string(),
  encryptedToken: z.string(),
  scopes: z.array(SCOPE),
  redirectUri: z.string(),
  codeChallenge: z.string(),
  /** The digest of the one code or refresh token that can be spent now. */
  spendable: z.string().optional(),
  accessTokens: z.array(z.object({ digest: z.string(), expiresAt: z.number() })),
  renewedAt: z.number(),
});

export type Connection = z.infer<typeof CONNECTION>;
export type SecretKind = "code" | "access" | "refresh";

export interface Grant
  extends Pick<Connection, "projectId" | "clientKey" | "scopes" | "redirectUri" | "codeChallenge"> {
  projectToken: string;
}

export interface Found {
  id: string;
  connection: Connection;
}

export interface Issued {
  accessToken: string;
  refreshToken?: string;
  scopes: Scope[];
}

export class Connections {
  readonly #records: Records<Connection>;
  /** For each client, the ids of its renewable connections. */
  readonly #renewable: Records<string[]>;
  readonly #keyring: Keyring;
  readonly #clock: Clock;
  readonly #observer: Observer;

  constructor(store: Store, keyring: Keyring, clock: Clock, observer: Observer) {
    this.#records = new Records(store, "oauth:connection:", CONNECTION);
    this.#renewable = new Records(store, "oauth:renewable:", z.array(z.string()));
    this.#keyring = keyring;
    this.#clock = clock;
    this.#observer = observer;
  }

  /** Returns the code. The connection lapses with it, unless it is spent. */
  async open({ projectToken, ...grant }: Grant): Promise<string> {
    const prefix = await this.#keyring.sign("project", grant.projectId, LENGTHS.project);
    await this.#makeRoom(prefix, grant.projectId);
    const id = prefix + randomText(LENGTHS.serial);
    const code = await this.mint("code", id, randomText(43));
    await this.#records.put(id, {
      ...grant,
      encryptedToken: await this.#keyring.encrypt(projectToken, id),
      spendable: sha256(code),
      accessTokens: [],
      renewedAt: this.#clock.now(),
    }, { ttlMs: CODE_LIFETIME_MS });
    return code;
  }

  /** A new secret, which is worth nothing until `spend` has recorded it. Every replica makes the same of one `seed`. */
  async mint(kind: SecretKind, id: string, seed: string): Promise<string> {
    const nonce = await this.#keyring.sign("successor", `${kind}:${seed}`, LENGTHS.nonce);
    return await this.#keyring.stamp(kind, id + nonce, LENGTHS.signature);
  }

  /** The connection that a secret was issued for, even if the secret has expired or been spent. */
  async find(kind: SecretKind, secret: string): Promise<Found | undefined> {
    const id = (await this.#keyring.unstamp(kind, secret, LENGTHS.signature))?.slice(0, -LENGTHS.nonce);
    if (id === undefined) return undefined;
    const connection = await this.#records.get(id);
    return connection && { id, connection };
  }

  /**
   * Trades a code or refresh token for `issued`, and gives the connection's scopes if it did. A second try ends the
   * connection, unless it is a refresh that was found while its token was still unspent: that shares the first's result.
   */
  async spend(
    found: Found,
    secret: string,
    { accessToken, refreshToken, scopes }: Issued,
  ): Promise<Scope[] | undefined> {
    const isFirstUse = found.connection.accessTokens.length === 0;
    const mayShare = !isFirstUse && found.connection.spendable === sha256(secret);
    const now = this.#clock.now();
    const access = { digest: sha256(accessToken), expiresAt: now + ACCESS_LIFETIME_MS };
    const renewed = await this.#records.update(found.id, (current) => {
      if (mayShare && refreshToken && current?.spendable === sha256(refreshToken)) return current;
      if (current?.spendable !== sha256(secret)) return undefined;
      const accessTokens = [...current.accessTokens.filter(({ expiresAt }) => expiresAt > now), access];
      return {
        ...current,
        scopes,
        spendable: refreshToken && sha256(refreshToken),
        accessTokens: accessTokens.slice(-MAX_ACCESS_TOKENS),
        renewedAt: now,
      };
    }, { ttlMs: refreshToken ? undefined : ACCESS_LIFETIME_MS });
    if (!renewed) await this.end(found, "replay");
    else if (refreshToken && isFirstUse) await this.#setRenewable(found, true);
    return renewed?.scopes;
  }

  async authenticate(accessToken: string): Promise<{ projectToken: string; scopes: Scope[] } | undefined> {
    const found = await this.find("access", accessToken);
    const [wanted, now] = [sha256(accessToken), this.#clock.now()];
    if (!found?.connection.accessTokens.some(({ digest, expiresAt }) => digest === wanted && expiresAt > now)) return;
    return { projectToken: await this.projectToken(found), scopes: found.connection.scopes };
  }

  projectToken({ id, connection }: Found): Promise<string> {
    return this.#keyring.decrypt(connection.encryptedToken, id);
  }

  async end(found: Found, reason: "revoked" | "replay" | "displaced" | "token_refused"): Promise<void> {
    await this.#records.delete(found.id);
    await this.#setRenewable(found, false);
    const fields = { reason, project_id: found.connection.projectId };
    this.#observer.log(reason === "revoked" ? "info" : "warn", "oauth_connection_ended", fields);
  }

  async anyRenewable(clientKey: string): Promise<boolean> {
    return await this.#renewable.get(clientKey) !== undefined;
  }

  async #setRenewable({ id, connection }: Found, renewable: boolean): Promise<void> {
    await this.#renewable.update(connection.clientKey, (listed = []) => {
      const ids = [...listed.filter((other) => other !== id), ...renewable ? [id] : []];
      return ids.length > 0 ? ids : undefined;
    });
  }

  // Clients seldom revoke what they abandon, so a full project gives up its idlest connection instead of refusing.
  async #makeRoom(prefix: string, projectId: string): Promise<void> {
    const newestFirst = [...await this.#records.list(prefix)]
      .filter(([, connection]) => connection.projectId === projectId)
      .sort(([, a], [, b]) => b.renewedAt - a.renewedAt);
    for (const [id, connection] of newestFirst.slice(MAX_CONNECTIONS_PER_PROJECT - 1)) {
      await this.end({ id, connection }, "displaced");
    }
  }
}
