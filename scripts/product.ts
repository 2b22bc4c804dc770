// What every manifest says about the product.
import { TOKEN_VARIABLE } from "../lib/mcp_clients/entry.ts";

export const PRODUCT = {
  command: "teletype-mcp",
  title: "Teletype",
  // The MCP Registry allows 100 characters.
  description: "Work a Teletype support inbox: triage, search, reply and report. Not the vendor's own server.",
  author: { name: "The teletype-mcp contributors" },
  license: "MIT",
  keywords: ["teletype", "customer-support", "helpdesk", "inbox", "mcp"],
};

export const TOKEN_FIELD = {
  variable: TOKEN_VARIABLE,
  title: "Teletype API token",
  description: "In Teletype: Settings → Integrations → Public API",
};

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
