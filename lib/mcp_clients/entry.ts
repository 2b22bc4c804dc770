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
  /** `%LOCALAPPDATA%`, for Windows alone. */
  localAppData: string;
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
  setup?: {
    id: string;
    userFile(folders: Folders): string[];
    projectFile?: string[];
    /** A file that the client reads in place of `path`, if it is there. */
    preferredFile?(path: string, folders: Folders): string[];
  };
}

export interface Wishes {
  /** A server's address, or the command line that starts one. */
  server: string | string[];
  /** Used by a client that cannot refer to it. `null`: the server needs none. */
  token?: string | null;
  /** The token that the user has already written into this entry. */
  pastedToken?: string;
  readOnly?: boolean;
  toolsets?: string;
  textOnly?: boolean;
  /** Further variables for a local server. None is a secret. */
  settings?: Strings;
  /** Like the token, these are written only for a client that cannot refer to them. */
  secrets?: Strings;
}

/** How the client's file names a secret's variable, if it can. */
export function referenceTo(variable: string, { tokenReference, input }: McpClient): string | undefined {
  if (variable === TOKEN_VARIABLE) return tokenReference;
  return input ? `\${env:${variable}}` : tokenReference?.replace(TOKEN_VARIABLE, variable);
}

function tokenFor({ tokenReference }: McpClient, { token, pastedToken }: Wishes): string | undefined {
  if (token === null) return undefined;
  return tokenReference ? pastedToken ?? tokenReference : token ?? pastedToken ?? TOKEN_PLACEHOLDER;
}

export function headersFor({ token, readOnly, toolsets, textOnly }: Omit<Wishes, "server">): Strings {
  return {
    ...token && { [TOKEN_HEADER]: token },
    ...readOnly && { "X-MCP-Readonly": "true" },
    ...toolsets && { "X-MCP-Toolsets": toolsets },
    ...textOnly && { "X-MCP-Text-Only": "true" },
  };
}

/** `undefined` when the client's configuration cannot name that kind of server. */
export function entryFor(client: McpClient, wishes: Wishes): Entry | undefined {
  const { server, readOnly, toolsets } = wishes;
  const textOnly = wishes.textOnly || client.showsStructured;
  const token = tokenFor(client, wishes);
  if (typeof server === "string") {
    return client.remote?.({ url: server, headers: headersFor({ token, readOnly, toolsets, textOnly }) });
  }
  const [command, ...args] = server;
  args.push("--stdio");
  if (readOnly) args.push("--read-only");
  if (toolsets) args.push("--toolsets", toolsets);
  if (textOnly) args.push("--text-only");
  const env: Strings = { ...token && { [TOKEN_VARIABLE]: token }, ...wishes.settings };
  for (const [name, value] of Object.entries(wishes.secrets ?? {})) env[name] = referenceTo(name, client) ?? value;
  return client.local?.({ command, args, env });
}
