// A second `setup`, or one over the vendor's entry, keeps what the user has added, and never widens what is allowed.
import type { Entry, Wishes } from "./entry.ts";

const LOCAL_KEYS = ["command", "args", "env", "environment", "env_vars", "cwd"];
const REMOTE_KEYS = ["url", "httpUrl", "serverUrl", "headers", "http_headers", "env_http_headers"];

export function isEntry(value: unknown): value is Entry {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The limits in an entry, whether it states them as flags, variables or headers. */
export function limitsIn(entry: Entry): Pick<Wishes, "readOnly" | "toolsets"> {
  const json = JSON.stringify(entry);
  return {
    readOnly: /"--read-only"|read_?only":"?(true|1|yes|on)\b/i.test(json),
    toolsets: json.match(/toolsets(?:","|":"|=)([^"]+)/i)?.[1],
  };
}

/** `reference` names the token without holding it, so it gives way to whatever the user has put in its place. */
export function mergeEntries(old: Entry, fresh: Entry, reference: string | undefined): Entry {
  const stale = "command" in fresh ? REMOTE_KEYS : LOCAL_KEYS;
  const merged = Object.fromEntries(Object.entries(old).filter(([key]) => !stale.includes(key)));
  for (const [key, value] of Object.entries(fresh)) {
    const before = merged[key];
    if (isEntry(before) && isEntry(value)) {
      const changes = Object.entries(value).filter(([name, text]) => text !== reference || !(name in before));
      merged[key] = { ...before, ...Object.fromEntries(changes) };
    } else if (key === "env_vars" && Array.isArray(before)) {
      merged[key] = [...new Set([...before, ...value as string[]])];
    } else merged[key] = value;
  }
  return merged;
}
