import type { Runtime } from "../../runtime.ts";
import type { Store } from "../../store/mod.ts";
import type { Clients } from "./clients.ts";
import type { Connections } from "./connections.ts";
import type { Keyring } from "./keyring.ts";
import type { Scope } from "./scopes.ts";

/** What the OAuth endpoints share. */
export interface Authority {
  runtime: Runtime;
  /** The public origin. */
  issuer: string;
  /** The address of the MCP endpoint. */
  resource: string;
  scopes: Scope[];
  store: Store;
  keyring: Keyring;
  clients: Clients;
  connections: Connections;
}
