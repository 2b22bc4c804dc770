// The one table of MCP clients. It drives `setup`, the landing page and docs/clients.md.
import {
  type Entry,
  ENTRY_NAME,
  type Local,
  type McpClient,
  type Remote,
  TOKEN_HEADER,
  TOKEN_VARIABLE,
} from "./entry.ts";

const SHELL_STYLE = `\${${TOKEN_VARIABLE}}`;
const EDITOR_STYLE = `\${env:${TOKEN_VARIABLE}}`;
const CLAUDE_DESKTOP_FILE = "Claude/claude_desktop_config.json";
const CLAUDE_DESKTOP_PACKAGE = "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming";

const plain = (server: Local | Remote): Entry => ({ ...server });
const typed = (type: string): typeof plain => (server) => ({ type, ...server });
const inJson = (...container: string[]): Pick<McpClient, "format" | "container"> => ({ format: "json", container });
const MCP_SERVERS = inJson("mcpServers");

const MICROSOFT_STYLE = {
  ...inJson("servers"),
  tokenReference: "${input:teletype-token}",
  input: { type: "promptString", id: "teletype-token", description: "Teletype Public API token", password: true },
  local: typed("stdio"),
  remote: typed("http"),
};

function inForm(name: string, location: string): McpClient {
  return { name, location, format: "json", remote: plain };
}

export const MCP_CLIENTS: readonly McpClient[] = [
  {
    name: "Claude Code",
    location: "`~/.claude.json`, `.mcp.json`",
    ...MCP_SERVERS,
    tokenReference: SHELL_STYLE,
    showsStructured: true,
    local: typed("stdio"),
    remote: typed("http"),
    setup: {
      id: "claude-code",
      userFile: ({ claudeHome }) => [claudeHome, ".claude.json"],
      projectFile: [".mcp.json"],
    },
  },
  {
    name: "Claude Desktop",
    location: "`claude_desktop_config.json`",
    ...MCP_SERVERS,
    local: plain,
    setup: {
      id: "claude-desktop",
      userFile: ({ appConfig }) => [appConfig, CLAUDE_DESKTOP_FILE],
      // Windows gives a packaged app a private copy of %APPDATA%, whose files hide the real ones.
      preferredFile: (_, { localAppData }) => [localAppData, CLAUDE_DESKTOP_PACKAGE, CLAUDE_DESKTOP_FILE],
    },
  },
  {
    name: "Cursor",
    location: "`~/.cursor/mcp.json`, `.cursor/mcp.json`",
    ...MCP_SERVERS,
    tokenReference: EDITOR_STYLE,
    local: plain,
    remote: plain,
    setup: {
      id: "cursor",
      userFile: ({ home }) => [home, ".cursor", "mcp.json"],
      projectFile: [".cursor", "mcp.json"],
    },
  },
  {
    name: "VS Code",
    location: "`.vscode/mcp.json`, `Code/User/mcp.json`",
    ...MICROSOFT_STYLE,
    showsStructured: true,
    setup: {
      id: "vscode",
      userFile: ({ appConfig }) => [appConfig, "Code", "User", "mcp.json"],
      projectFile: [".vscode", "mcp.json"],
    },
  },
  {
    name: "Codex",
    location: "`~/.codex/config.toml`, `.codex/config.toml`",
    format: "toml",
    container: ["mcp_servers"],
    tokenReference: TOKEN_VARIABLE,
    showsStructured: true,
    local({ command, args, env }): Entry {
      const { passed = [], fixed } = Object.groupBy(
        Object.entries(env),
        ([name, value]) => name === value ? "passed" : "fixed",
      );
      return { command, args, env_vars: passed.map(([name]) => name), ...fixed && { env: Object.fromEntries(fixed) } };
    },
    remote({ url, headers }): Entry {
      const { [TOKEN_HEADER]: token, ...fixed } = headers;
      if (token !== TOKEN_VARIABLE) return { url, http_headers: headers };
      return { url, http_headers: fixed, env_http_headers: { [TOKEN_HEADER]: token } };
    },
    setup: {
      id: "codex",
      userFile: ({ codexHome }) => [codexHome, "config.toml"],
      projectFile: [".codex", "config.toml"],
    },
  },
  {
    name: "Gemini CLI",
    location: "`~/.gemini/settings.json`, `.gemini/settings.json`",
    ...MCP_SERVERS,
    tokenReference: SHELL_STYLE,
    local: plain,
    remote: ({ url, headers }) => ({ httpUrl: url, headers }),
    setup: {
      id: "gemini",
      userFile: ({ home }) => [home, ".gemini", "settings.json"],
      projectFile: [".gemini", "settings.json"],
    },
  },
  {
    name: "OpenCode",
    location: "`~/.config/opencode/opencode.json`, `opencode.json`",
    ...inJson("mcp", "servers"),
    tokenReference: `{env:${TOKEN_VARIABLE}}`,
    local: ({ command, args, env }) => ({ type: "local", command: [command, ...args], environment: env }),
    remote: typed("remote"),
    setup: {
      id: "opencode",
      userFile: ({ xdgConfig }) => [xdgConfig, "opencode", "opencode.json"],
      projectFile: ["opencode.json"],
      preferredFile: (path) => [`${path}c`],
    },
  },
  {
    name: "Zed",
    location: "`~/.config/zed/settings.json`",
    ...inJson("context_servers"),
    local: plain,
    remote: plain,
    setup: {
      id: "zed",
      userFile: ({ os, appConfig, xdgConfig }) =>
        os === "windows" ? [appConfig, "Zed", "settings.json"] : [xdgConfig, "zed", "settings.json"],
    },
  },
  {
    name: "Windsurf",
    location: "`~/.codeium/windsurf/mcp_config.json`",
    ...MCP_SERVERS,
    tokenReference: EDITOR_STYLE,
    local: plain,
    remote: ({ url, headers }) => ({ serverUrl: url, headers }),
    setup: { id: "windsurf", userFile: ({ home }) => [home, ".codeium", "windsurf", "mcp_config.json"] },
  },
  { name: "Visual Studio", location: "`.mcp.json`", ...MICROSOFT_STYLE },
  { name: "MiniMax Code", location: "`.mcp.json`", ...MCP_SERVERS, tokenReference: SHELL_STYLE, remote: typed("http") },
  {
    name: "Copilot CLI",
    location: "`~/.copilot/mcp-config.json`",
    ...MCP_SERVERS,
    remote: (remote) => ({ type: "http", ...remote, tools: ["*"] }),
  },
  {
    name: "Copilot in JetBrains, Xcode and Eclipse",
    location: "Copilot's MCP settings",
    ...inJson("servers"),
    remote: ({ url, headers }) => ({ url, requestInit: { headers } }),
  },
  {
    name: "Copilot cloud agent",
    location: "the repository's Copilot settings (it runs tools unasked, so this entry is read-only)",
    ...MCP_SERVERS,
    tokenReference: `$COPILOT_MCP_${TOKEN_VARIABLE}`,
    remote: ({ url, headers }) => ({
      type: "http",
      url,
      headers: { ...headers, "X-MCP-Readonly": "true" },
      tools: ["*"],
    }),
  },
  { name: "Kiro", location: "`.kiro/settings/mcp.json`", ...MCP_SERVERS, tokenReference: SHELL_STYLE, remote: plain },
  {
    name: "Qwen Code",
    location: "`~/.qwen/settings.json`",
    ...MCP_SERVERS,
    remote: ({ url, headers }) => ({ httpUrl: url, headers }),
  },
  {
    name: "Rovo Dev CLI",
    location: "`~/.rovodev/mcp.json`",
    ...MCP_SERVERS,
    remote: (remote) => ({ transport: "http", ...remote }),
  },
  {
    name: "OpenClaw",
    location: "`~/.openclaw/openclaw.json`",
    ...inJson("mcp", "servers"),
    tokenReference: SHELL_STYLE,
    remote: (remote) => ({ transport: "streamable-http", ...remote }),
  },
  {
    name: "Antigravity CLI",
    location: "`~/.gemini/config/mcp_config.json` (the server inherits the token from your shell)",
    ...MCP_SERVERS,
    local: ({ command, args }) => ({ command, args }),
  },
  {
    name: "Devin",
    location: "the MCP form in its admin settings",
    format: "json",
    local: ({ command, args, env }) => ({ transport: "STDIO", command, args, env_variables: env }),
  },
  { name: "ZCode", location: "`~/.zcode/cli/config.json`", ...inJson("mcp", "servers"), local: plain },
  { name: "Cline", location: "its MCP settings", ...MCP_SERVERS, remote: typed("streamableHttp") },
  { name: "Roo Code", location: "its MCP settings", ...MCP_SERVERS, remote: typed("streamable-http") },
  { name: "Junie", location: "`~/.junie/mcp/mcp.json`", ...MCP_SERVERS, remote: plain },
  {
    name: "Continue",
    location: "`config.yaml`",
    format: "yaml",
    container: ["mcpServers"],
    listed: true,
    tokenReference: `\${{ secrets.${TOKEN_VARIABLE} }}`,
    remote: ({ url, headers }) => ({ name: ENTRY_NAME, type: "streamable-http", url, requestOptions: { headers } }),
  },
  {
    name: "Goose",
    location: "`~/.config/goose/config.yaml`",
    format: "yaml",
    container: ["extensions"],
    local: ({ command, args, env }) => ({
      name: ENTRY_NAME,
      enabled: true,
      type: "stdio",
      cmd: command,
      args,
      envs: env,
    }),
    remote: ({ url, headers }) => ({ name: ENTRY_NAME, enabled: true, type: "streamable_http", uri: url, headers }),
  },
  {
    name: "LibreChat",
    location: "`librechat.yaml`",
    format: "yaml",
    container: ["mcpServers"],
    tokenReference: `{{${TOKEN_VARIABLE}}}`,
    remote: (remote) => ({
      type: "streamable-http",
      ...remote,
      customUserVars: { [TOKEN_VARIABLE]: { title: "Teletype token", description: "Your project's Public API token" } },
    }),
  },
  { ...inForm("Flowise", "a Custom MCP node"), tokenReference: "{{$vars.teletypeToken}}" },
  inForm("OpenHands CLI", "`openhands mcp add teletype --transport http`, with each header as `--header`"),
  inForm("n8n, Open WebUI, Langflow and Dify", "the form for an MCP server: a URL and a custom header"),
];
