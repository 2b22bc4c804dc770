// The plugin of each agent, and the marketplaces that list it. All of them start `teletype-mcp` from the PATH.
import { stringify as toYaml } from "yaml";
import { sayIn } from "../../lib/i18n/prose.ts";
import { stepsOf } from "../../lib/mcp/prompt_text.ts";
import { type Prompt, PROMPTS } from "../../lib/mcp/prompts.ts";
import { type Entry, ENTRY_NAME, entryFor } from "../../lib/mcp_clients/entry.ts";
import { MCP_CLIENTS } from "../../lib/mcp_clients/table.ts";
import { VERSION } from "../../lib/version.ts";
import { jsonText, PRODUCT, TOKEN_FIELD } from "../product.ts";

const { command, title, description, author, license, keywords } = PRODUCT;
const { variable, ...tokenWords } = TOKEN_FIELD;
const listing = { name: ENTRY_NAME, version: VERSION, description };
const identity = { ...listing, author, license, keywords };

/** The entry that `setup` writes for that client, but a plugin may name the token in its own way. */
function serversFor(id: string, tokenReference?: string): Record<string, Entry | undefined> {
  const client = MCP_CLIENTS.find(({ setup }) => setup?.id === id)!;
  return { [ENTRY_NAME]: entryFor({ ...client, ...tokenReference && { tokenReference } }, { server: [command] }) };
}

const MANIFESTS = {
  ".claude-plugin/marketplace.json": {
    name: command,
    description,
    owner: author,
    plugins: [{ ...listing, source: "./plugin", category: "productivity" }],
  },
  "plugin/.claude-plugin/plugin.json": {
    ...identity,
    displayName: title,
    mcpServers: serversFor("claude-code", "${user_config.teletype_api_token}"),
    userConfig: { teletype_api_token: { type: "string", ...tokenWords, required: true, sensitive: true } },
  },

  ".cursor-plugin/marketplace.json": {
    name: command,
    owner: author,
    metadata: { description },
    plugins: [{ ...listing, source: "plugin", category: "productivity" }],
  },
  "plugin/.cursor-plugin/plugin.json": {
    ...identity,
    mcpServers: serversFor("cursor", `\${${variable}}`),
    variables: { type: "object", properties: { [variable]: { type: "string", ...tokenWords } }, required: [variable] },
  },

  ".agents/plugins/marketplace.json": {
    name: command,
    interface: { displayName: title },
    plugins: [{
      name: ENTRY_NAME,
      description,
      source: { source: "local", path: "./plugin" },
      category: "Productivity",
      policy: { installation: "AVAILABLE" },
    }],
  },
  "plugin/.codex-plugin/plugin.json": { ...identity, skills: "./skills", mcpServers: serversFor("codex") },

  // The format that Codex and VS Code share. Codex takes from its own manifest only which variables to pass on.
  "plugin/plugin.json": { $schema: "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", ...identity },
  "plugin/mcp.json": {
    $schema: "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json",
    mcpServers: { [ENTRY_NAME]: { type: "stdio", command, args: ["--stdio", "--text-only"] } },
  },

  "gemini-extension.json": {
    ...listing,
    mcpServers: serversFor("gemini"),
    contextFileName: "plugin/skills/teletype-support/SKILL.md",
    settings: [{ name: tokenWords.title, description: tokenWords.description, envVar: variable, sensitive: true }],
  },
};

function slashCommand(prompt: Prompt): string {
  const hint = prompt.arguments.map(({ name, required }) => required ? `<${name}>` : `[${name}]`).join(" ");
  const meanings = prompt.arguments.map(({ name, description, required }) =>
    `- ${name}: ${description.en}${required ? ". If it is missing, ask me for it first" : " (optional)"}.`
  );
  return [
    `---\n${toYaml({ "description": prompt.description.en, "argument-hint": hint })}---`,
    ...stepsOf(prompt, () => true, sayIn("en")).split("\n"),
    "The arguments, in this order or by name:",
    meanings.join("\n"),
    "Given: $ARGUMENTS",
  ].join("\n\n") + "\n";
}

export function pluginFiles(): Record<string, string> {
  return Object.fromEntries([
    ...Object.entries(MANIFESTS).map(([path, manifest]) => [path, jsonText(manifest)]),
    ...PROMPTS.map((prompt) => [`plugin/commands/${prompt.name}.md`, slashCommand(prompt)]),
  ]);
}
