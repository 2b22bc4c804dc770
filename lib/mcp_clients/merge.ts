// A second `setup`, or one over the vendor's entry, keeps what the user has added, and never widens what is allowed.
import { type Entry, TOKEN_HEADER, TOKEN_VARIABLE, type Wishes } from "./entry.ts";

/** A client may prefer an old one of these to the new one, so none outlives its entry. */
const ADDRESS_KEYS = ["type", "transport", "url", "httpUrl", "serverUrl"];
const LOCAL_KEYS = ["command", "args", "env", "environment", "env_vars", "envFile", "cwd"];
const REMOTE_KEYS = ["headers", "http_headers", "env_http_headers", "bearer_token_env_var", "auth", "oauth"];

// Each stands under a key of its own, as an argument, or within one: `sh -c "…"`, `docker -e A=b`, `--header A:b`.
const IS = String.raw`(?:":"?|","|[=: ])[\s\\"']*`;
const switchedOn = (name: string): RegExp => new RegExp(`--${name}\\b|${name}${IS}(?:true|1|yes|on)\\b`, "i");
const TOOLSETS = new RegExp(String.raw`[-_]toolsets${IS}(\w+(?: *, *\w+)*)`, "i");
const PASTED_TOKEN = new RegExp(String.raw`(?:${TOKEN_VARIABLE}|${TOKEN_HEADER})(?:":"|[=:]) *([\w.~+/=-]+)[" ]`, "i");

export function isEntry(value: unknown): value is Entry {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** What an entry already says, whether as flags, variables or headers. */
export function wishesIn(entry: Entry): Pick<Wishes, "readOnly" | "toolsets" | "textOnly" | "pastedToken"> {
  // Codex keeps the names of variables there, not their values.
  const json = JSON.stringify({ ...entry, env_http_headers: undefined });
  return {
    readOnly: switchedOn("read[-_]?only").test(json),
    textOnly: switchedOn("text[-_]only").test(json),
    toolsets: json.match(TOOLSETS)?.[1],
    pastedToken: json.match(PASTED_TOKEN)?.[1],
  };
}

/** A stand-in names a secret without holding it, so it gives way to whatever the user has put in its place. */
export function mergeEntries(old: Entry, fresh: Entry, standIns: unknown[]): Entry {
  const stale = [...ADDRESS_KEYS, ..."command" in fresh ? REMOTE_KEYS : LOCAL_KEYS];
  const merged = Object.fromEntries(Object.entries(old).filter(([key]) => key in fresh || !stale.includes(key)));
  for (const [key, value] of Object.entries(fresh)) {
    const before = merged[key];
    if (isEntry(before) && isEntry(value)) {
      const changes = Object.entries(value).filter(([name, text]) => !standIns.includes(text) || !(name in before));
      merged[key] = { ...before, ...Object.fromEntries(changes) };
    } else if (key === "env_vars" && Array.isArray(before)) {
      merged[key] = [...new Set([...before, ...value as string[]])];
    } else merged[key] = value;
  }
  return merged;
}
