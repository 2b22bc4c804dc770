// What one client's configuration says about this server.
export const ENTRY_NAME = "teletype";
export const TOKEN_VARIABLE = "TELETYPE_API_TOKEN";
export const TOKEN_HEADER = "X-Teletype-Api-Token";
export const TOKEN_PLACEHOLDER = "YOUR_TELETYPE_TOKEN";

export type Entry = Record<string, unknown>;
type Strings = Record<string, string>;

export interface Local {
  command: string;
  args: string[];
  /** The token among them is in this client's way of naming it. */
  env: Strings;
}

export interface Remote {
  url: string;
  headers: Strings;
}

/** Where a user's files lie. */
export interface Folders {
  os: typeof Deno.build.os;
  home: string;
  /** `~/.config`, `~/Library/Application Support` or `%APPDATA%`. */
  appConfig: string;
  /** `$XDG_CONFIG_HOME`, else `~/.config`, on every system. */
  xdgConfig: string;
  codexHome: string;
  claudeHome: string;
}

export interface McpClient {
  name: string;
  /** Where the entry goes, for a reader. */
  location: string;
  format: "json" | "toml" | "yaml";
  /** The keys down to the map of servers. Absent: the entry is pasted into a form as it is. */
  container?: string[];
  /** The container is a list, and the entry names itself. */
  listed?: boolean;
  /** How the file names the token without holding it. Absent: the token is written into the file. */
  tokenReference?: string;
  /** It shows the model the structured result when there is one, so it gains from text-only results. */
  showsStructured?: boolean;
  local?(local: Local): Entry;
  remote?(remote: Remote): Entry;
  /** An item for the file's top-level `inputs`, by which the client asks for the token. */
  input?: Entry & { id: string };
  /** For the clients that `setup` knows. */
  setup?: { id: string; userFile(folders: Folders): string[]; projectFile?: string[] };
}

export interface Wishes {
  /** A server's address, or the command line that starts one. */
  server: string | string[];
  /** Used by a client that cannot refer to it. `null`: the server needs none. */
  token?: string | null;
  readOnly?: boolean;
  toolsets?: string;
  textOnly?: boolean;
  /** Further variables for a local server. None is a secret. */
  settings?: Strings;
}

/** `undefined` when the client's configuration cannot name that kind of server. */
export function entryFor(client: McpClient, wishes: Wishes): Entry | undefined {
  const { server, readOnly, toolsets } = wishes;
  const textOnly = wishes.textOnly || client.showsStructured;
  const token = wishes.token === null ? undefined : client.tokenReference ?? wishes.token ?? TOKEN_PLACEHOLDER;
  if (typeof server === "string") {
    const headers = {
      ...token && { [TOKEN_HEADER]: token },
      ...readOnly && { "X-MCP-Readonly": "true" },
      ...toolsets && { "X-MCP-Toolsets": toolsets },
      ...textOnly && { "X-MCP-Text-Only": "true" },
    };
    return client.remote?.({ url: server, headers });
  }
  const [command, ...args] = server;
  args.push("--stdio");
  if (readOnly) args.push("--read-only");
  if (toolsets) args.push("--toolsets", toolsets);
  if (textOnly) args.push("--text-only");
  return client.local?.({ command, args, env: { ...token && { [TOKEN_VARIABLE]: token }, ...wishes.settings } });
}
