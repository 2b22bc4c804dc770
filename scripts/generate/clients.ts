import { stringify as toYaml } from "yaml";
import { entryFor, type McpClient, TOKEN_PLACEHOLDER } from "../../lib/mcp_clients/entry.ts";
import { documentWith, snippetOf } from "../../lib/mcp_clients/snippet.ts";
import { MCP_CLIENTS } from "../../lib/mcp_clients/table.ts";

const INTRODUCTION = `# Clients

<!-- Written by \`deno task generate\`. Edit lib/mcp_clients/table.ts or scripts/generate/clients.ts. -->

\`\`\`sh
teletype-mcp setup cursor                                # this copy, over stdio
teletype-mcp setup cursor --url https://mcp.example.com  # a server that you host
\`\`\`

| Flag | Effect |
| --- | --- |
| \`--print\` | Shows the entry and changes nothing |
| \`--project\` | Writes the file in the current folder, in place of the user's |
| \`--demo\` | Uses the fake project, with no token |
| \`--read-only\`, \`--toolsets\`, \`--text-only\` | Go into the entry |

- \`setup\` changes only the entry named \`teletype\`. It rewrites the command or the address. Comments, line endings and your own keys stay, and so do a pasted token, read-only mode, text-only mode and a toolset list: remove those by hand.
- The [settings](configuration.md) that are set when it runs go into a local entry, and it lists them. Add \`REDIS_URL\`, \`LOG_LEVEL\` and \`OTEL_*\` by hand.
- A local entry holds the paths of this Deno and this copy. Run \`setup\` again if either moves.
- A file that it cannot parse is left alone.
- Secrets are written as references to their variables: the two tokens, \`TELETYPE_MCP_WEBHOOK_URLS\` and \`TELEGRAM_API_ROOT\`. Claude Desktop and Zed cannot refer to a variable, so for them the values are written into the user's own file, which becomes owner-only.
- Claude Code, Codex and VS Code show the model the structured result when there is one. They get \`--text-only\`, which makes them use the lean text.

## Tried with real clients

| Client | Against the fake project |
| --- | --- |
| Codex 0.177.4, Gemini CLI 0.72.0, OpenCode 1.19.5 | With the entries that \`setup\` writes, each offered all 27 tools over stdio and HTTP, and passed a tool's result to a scripted model |
| MCP Inspector 2.19.0, its CLI | Listed and called tools |
| Claude Code 2.1 | Installed the [plugin](install.md#plugins) and connected |

The other entries follow each client's published format and have not been tried in the client. claude.ai and ChatGPT need [OAuth](oauth.md), and have not been tried either.

Below, a local entry starts the server over stdio, and a remote one connects to [a server that you host](self-hosting.md). Replace \`https://mcp.example.com\` with your server and \`${TOKEN_PLACEHOLDER}\` with the token.`;

function section(client: McpClient): string {
  const block = (label: string, server: string | string[]): string[] => {
    const entry = entryFor(client, { server });
    if (!entry) return [];
    const text = client.format === "yaml" ? toYaml(documentWith(client, entry)).trim() : snippetOf(client, entry);
    return [`${label}:\n\n\`\`\`${client.format}\n${text}\n\`\`\``];
  };
  return [
    `## ${client.name}`,
    `${client.setup ? `Run \`teletype-mcp setup ${client.setup.id}\`, or edit` : "Goes in"} ${client.location}.`,
    ...block("Local", ["teletype-mcp"]),
    ...block("Remote", "https://mcp.example.com/mcp"),
  ].join("\n\n");
}

export function clientFiles(): Record<string, string> {
  return { "docs/clients.md": `${[INTRODUCTION, ...MCP_CLIENTS.map(section)].join("\n\n")}\n` };
}
