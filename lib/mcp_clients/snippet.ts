import { stringify as toToml } from "smol-toml";
import { type Entry, ENTRY_NAME, type McpClient } from "./entry.ts";

/** A whole file that holds only this server. */
export function documentWith(client: McpClient, entry: Entry): Entry {
  if (!client.container) return entry;
  const servers = client.listed ? [entry] : { [ENTRY_NAME]: entry };
  const document = client.container.reduceRight<unknown>((inner, key) => ({ [key]: inner }), servers) as Entry;
  return usesInput(client, entry) ? { ...document, inputs: [client.input] } : document;
}

export function usesInput({ input }: McpClient, entry: Entry): boolean {
  return input !== undefined && JSON.stringify(entry).includes(input.id);
}

/** For a client whose file is JSON or TOML. */
export function snippetOf(client: McpClient, entry: Entry): string {
  const document = documentWith(client, entry);
  return client.format === "toml" ? toToml(document).trim() : JSON.stringify(document, null, 2);
}
