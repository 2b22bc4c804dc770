import assert from "node:assert/strict";
import { existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { runCli } from "../../lib/cli/mod.ts";
import { foldersOf } from "../../lib/cli/setup/files.ts";
import { rivalEntries } from "../../lib/cli/setup/rivals.ts";
import { MCP_CLIENTS } from "../../lib/mcp_clients/table.ts";

const TOKEN = "secret-token";
const CLIENTS = MCP_CLIENTS.filter((client) => client.setup);

function user(id, saved) {
  const home = Deno.makeTempDirSync();
  const env = { HOME: home, USERPROFILE: home, TELETYPE_API_TOKEN: TOKEN };
  const client = CLIENTS.find(({ setup }) => setup.id === id);
  const path = join(...client.setup.userFile(foldersOf(env)));
  if (saved !== undefined) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, saved);
  }
  const text = () => readFileSync(path, "utf8");
  const document = () => (client.format === "toml" ? parseToml : parseJsonc)(text().replace(/^\uFEFF/, ""));
  async function setup(...flags) {
    const lines = [];
    const print = (line) => lines.push(line);
    const code = await runCli(["setup", id, ...flags], { env, out: print, err: print });
    return { code, said: lines.join("\n") };
  }
  const entry = () =>
    JSON.parse(JSON.stringify(client.container.reduce((inner, key) => inner[key], document()).teletype));
  return {
    home,
    env,
    path,
    text,
    document,
    entry,
    setup,
    [Symbol.dispose]: () => Deno.removeSync(home, { recursive: true }),
  };
}

for (const client of CLIENTS) {
  Deno.test(`setup creates ${client.name}'s file, and a second run changes nothing`, async () => {
    using me = user(client.setup.id);
    assert.doesNotMatch((await me.setup("--print")).said, /secret-token/);
    assert.equal(existsSync(me.path), false);
    assert.match((await me.setup()).said, /^Saved/);
    const saved = me.text();
    assert.match(JSON.stringify(me.entry()), /"--stdio"/);
    assert.equal(saved.includes("--text-only"), ["claude-code", "codex", "vscode"].includes(client.setup.id));
    assert.equal(saved.includes(TOKEN), ["claude-desktop", "zed"].includes(client.setup.id));
    if (saved.includes(TOKEN) && Deno.build.os !== "windows") assert.equal(statSync(me.path).mode & 0o777, 0o600);
    assert.match((await me.setup()).said, /already set up/);
    assert.equal(me.text(), saved);
  });
}

Deno.test("a client whose file holds the token has no project file", async () => {
  assert.deepEqual(CLIENTS.filter((client) => client.setup.projectFile && !client.tokenReference), []);
  using me = user("zed");
  assert.match((await me.setup("--project")).said, /Leave out --project/);
});

const SAVED =
  '// mine\n{\n\t/* theme */ "theme": "Тёмная",\n\t"mcpServers": {\n\t\t"other": { "url": "x", }, // keep\n\t},\n}\n';

Deno.test("JSON is edited as people save it, and nothing else changes", async () => {
  for (const saved of [SAVED, SAVED.replaceAll("\n", "\r\n"), `\uFEFF${SAVED}`]) {
    using me = user("cursor", saved);
    assert.equal((await me.setup("--url", "https://mcp.example.com")).code, 0);
    assert.equal(me.entry().url, "https://mcp.example.com/mcp");
    assert.deepEqual([me.document().theme, me.document().mcpServers.other], ["Тёмная", { url: "x" }]);
    assert.ok(me.text().startsWith(saved.slice(0, saved.indexOf('"other"'))) && me.text().includes("// keep"));
    assert.equal(/[^\r]\n/.test(me.text()), !saved.includes("\r"));
  }
  for (const saved of ["", " \n", "\uFEFF", "// only a comment"]) {
    using me = user("cursor", saved);
    assert.equal((await me.setup()).code, 0);
    assert.ok(me.entry().command && me.text().startsWith(saved.trimEnd()));
  }
});

Deno.test("TOML keeps other tables and comments, and loses only our old table", async () => {
  const saved = '# mine\nmodel = "x"\n\n[mcp_servers."teletype"]\ncommand = "npx"\nargs = [\n  "old",\n]\n' +
    '[mcp_servers.teletype.env]\nA = "1"\n\n# theirs\n[mcp_servers.teletype2]\ncommand = "y" # why\n';
  for (const variant of [saved, `\uFEFF${saved.replaceAll("\n", "\r\n")}`]) {
    using me = user("codex", variant);
    assert.equal((await me.setup()).code, 0);
    assert.deepEqual([me.entry().env, me.entry().env_vars], [{ A: "1" }, ["TELETYPE_API_TOKEN"]]);
    assert.match(
      me.text(),
      /^\uFEFF?# mine\r?\nmodel = "x"\s+# theirs\s+\[mcp_servers.teletype2\]\s+command = "y" # why/,
    );
    assert.doesNotMatch(me.text(), /"old"/);
  }
});

Deno.test("a file that is not understood is left as it is", async () => {
  const files = [
    ["cursor", '{\n"mcpServers": {', /line 2/],
    ["cursor", '{"mcpServers": []}', /not a map/],
    ["cursor", new Uint8Array([0xff, 0xfe, 0x7b, 0]), /not changed/],
    ["vscode", '{"inputs": 1}', /inputs/],
    ["codex", "model = ", /TOML, line 1/],
    ["codex", '[mcp_servers]\nteletype = { command = "x" }', /not changed/],
    ["codex", 'note = """\n[mcp_servers.teletype]\nx\n[y]\n"""', /not changed/],
  ];
  for (const [id, saved, cause] of files) {
    using me = user(id, saved);
    const before = readFileSync(me.path);
    const { code, said } = await me.setup();
    assert.deepEqual([code, readFileSync(me.path)], [1, before]);
    assert.match(said, cause);
  }
});

Deno.test("setup over the vendor's entry keeps its token, its settings and its limits", async () => {
  const env = { TELETYPE_API_TOKEN: "pasted", TELETYPE_MCP_LOCALE: "ru" };
  const teletype = { command: "npx", args: ["-y", "teletype-mcp-server", "--read-only", "--toolsets", "admin"], env };
  using me = user("cursor", JSON.stringify({ mcpServers: { teletype } }));
  await me.setup();
  assert.deepEqual([me.entry().env, me.entry().args.slice(-3)], [env, ["--read-only", "--toolsets", "admin"]]);
  await me.setup("--url", "https://mcp.example.com/mcp");
  assert.deepEqual(Object.keys(me.entry()), ["url", "headers"]);
  assert.deepEqual([me.entry().headers["X-MCP-Readonly"], me.entry().headers["X-MCP-Toolsets"]], ["true", "admin"]);
});

Deno.test("VS Code gets one prompt for the token, beside the user's own", async () => {
  using me = user("vscode", '{"inputs": [{"id": "mine"}]}');
  await me.setup();
  await me.setup("--read-only");
  assert.deepEqual(me.document().inputs.map(({ id }) => id), ["mine", "teletype-token"]);
});

Deno.test("a pasted token and the limits are kept wherever the old entry had them", async () => {
  const vendor = "npx -y teletype-mcp-server --stdio";
  const entries = [
    {
      url: "https://a.test",
      headers: { "x-teletype-api-token": "pasted", "X-MCP-Read-Only": "1", "X-MCP-Toolsets": "admin, meta" },
    },
    { command: "sh", args: ["-c", `TELETYPE_API_TOKEN=pasted ${vendor} --toolsets 'admin, meta' --read-only`] },
    {
      command: "docker",
      args: ["TELETYPE_API_TOKEN=pasted", "TELETYPE_MCP_READ_ONLY=true", "TELETYPE_MCP_TOOLSETS=admin, meta"],
    },
    {
      command: "mcp-remote",
      args: ["X-Teletype-Api-Token: pasted", "X-MCP-Readonly:true", "X-MCP-Toolsets:admin, meta"],
    },
  ];
  for (const id of ["cursor", "claude-desktop"]) {
    for (const teletype of entries) {
      using me = user(id, JSON.stringify({ mcpServers: { teletype } }));
      delete me.env.TELETYPE_API_TOKEN;
      assert.doesNotMatch((await me.setup()).said, /TELETYPE_API_TOKEN/);
      assert.deepEqual(
        [me.entry().env, me.entry().args.slice(-3)],
        [{ TELETYPE_API_TOKEN: "pasted" }, ["--read-only", "--toolsets", "admin, meta"]],
      );
    }
  }
});

Deno.test("Codex keeps a pasted token in both directions, and no key of the other transport", async () => {
  const saved = '[mcp_servers.teletype]\nurl = "https://a.test"\nbearer_token_env_var = "B"\n' +
    'http_headers = { X-Teletype-Api-Token = "pasted" }\n';
  using me = user("codex", saved);
  await me.setup();
  assert.deepEqual(Object.keys(me.entry()).sort(), ["args", "command", "env", "env_vars"]);
  assert.deepEqual([me.entry().env, me.entry().env_vars], [{ TELETYPE_API_TOKEN: "pasted" }, []]);
  await me.setup("--url", "https://b.test");
  const http_headers = { "X-Teletype-Api-Token": "pasted", "X-MCP-Text-Only": "true" };
  assert.deepEqual(me.entry(), { url: "https://b.test/mcp", http_headers });
});

Deno.test("the old address and transport do not outlive their entry, and text-only mode does", async () => {
  const teletype = { type: "http", url: "https://a.test", headers: { "X-MCP-Text-Only": "true" }, trust: true };
  using me = user("gemini", JSON.stringify({ mcpServers: { teletype } }));
  await me.setup("--url", "https://b.test");
  assert.deepEqual(Object.keys(me.entry()).sort(), ["headers", "httpUrl", "trust"]);
  await me.setup();
  assert.equal(me.entry().args.at(-1), "--text-only");
});

const SETTINGS = {
  TELETYPE_MCP_LOCALE: "ru",
  TELETYPE_MCP_APPROVAL: "telegram",
  TELEGRAM_CHAT_ID: "42",
  TELETYPE_API_BASE: "http://127.0.0.1:9/api",
  PLAYBOOKS_BETA: "1",
};
const SECRETS = { TELEGRAM_BOT_TOKEN: "1:secret-bot", TELETYPE_MCP_WEBHOOK_URLS: "https://a.test/secret-path" };
const FOREIGN = { REDIS_URL: "redis://127.0.0.1:9", PORT: "3000", TELEGRAM_API_HASH: "secret-hash" };

Deno.test("the shell's settings go into the entry, and its secrets only where no variable can name them", async () => {
  for (const { setup: { id }, tokenReference } of CLIENTS) {
    using me = user(id);
    Object.assign(me.env, SETTINGS, SECRETS, FOREIGN, { TELETYPE_MCP_DATA_DIR: "data" });
    assert.doesNotMatch((await me.setup("--print")).said, /secret-/);
    const { said } = await me.setup();
    assert.match(said, /TELETYPE_MCP_APPROVAL/);
    const { env, environment, env_vars = [] } = me.entry();
    const written = { ...Object.fromEntries(env_vars.map((name) => [name, name])), ...env, ...environment };
    const { TELETYPE_API_TOKEN: _, TELEGRAM_BOT_TOKEN: bot, TELETYPE_MCP_WEBHOOK_URLS: hooks, ...plain } = written;
    assert.deepEqual(plain, { ...SETTINGS, TELETYPE_MCP_DATA_DIR: resolve("data") });
    if (!tokenReference) assert.deepEqual([bot, hooks], Object.values(SECRETS));
    else {
      assert.match(`${bot} ${hooks}`, /TELEGRAM_BOT_TOKEN.* .*TELETYPE_MCP_WEBHOOK_URLS/);
      assert.match(said.split("\n").at(-1), /из окружения.*TELEGRAM_BOT_TOKEN/);
      assert.doesNotMatch(me.text(), /secret-/);
    }
  }
});

Deno.test("a bot without a chat is left out, and with --url the settings are said to have no effect", async () => {
  using me = user("zed");
  Object.assign(me.env, { TELEGRAM_BOT_TOKEN: "1:other", TELETYPE_MCP_APPROVAL: "client" });
  await me.setup();
  assert.deepEqual(me.entry().env, { TELETYPE_API_TOKEN: TOKEN, TELETYPE_MCP_APPROVAL: "client" });
  assert.match((await me.setup("--url", "https://a.test")).said, /no effect: TELETYPE_MCP_APPROVAL/);
});

Deno.test("the file that the client really reads is the one that is changed", async () => {
  const files = {
    "claude-desktop":
      "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json",
    "opencode": ".config/opencode/opencode.jsonc",
    "cursor": ".cursor/mcp.jsonc",
  };
  for (const [id, file] of Object.entries(files)) {
    using me = user(id);
    const other = join(me.home, file);
    mkdirSync(dirname(other), { recursive: true });
    writeFileSync(other, "{}");
    await me.setup();
    assert.deepEqual([readFileSync(other, "utf8") === "{}", existsSync(me.path)], [id === "cursor", id === "cursor"]);
  }
});

Deno.test("setup names an entry that the client would use in place of the new one", async () => {
  const old = { mcpServers: { teletype: { url: "https://a.test" } } };
  using me = user("claude-code", JSON.stringify({ projects: { "/shop": old, "/blog": { mcpServers: {} } } }));
  assert.deepEqual((await me.setup("--read-only")).said.match(/^In \S+/gm), ["In /shop"]);
  const [client, project] = [CLIENTS[0], join(me.home, ".mcp.json")];
  writeFileSync(project, `\uFEFF${JSON.stringify(old)}`);
  assert.match(rivalEntries(client, me.path, project).at(-1).en, /--project changes that one/);
  assert.equal(rivalEntries(client, project, project).length, 0);
});

Deno.test("a linked file stays a link", async () => {
  using me = user("claude-code");
  writeFileSync(join(me.home, "dotfile"), "{}");
  symlinkSync(join(me.home, "dotfile"), me.path);
  await me.setup();
  assert.ok(lstatSync(me.path).isSymbolicLink() && me.entry().command);
});

Deno.test("Claude Desktop needs a token or the demo, and takes no URL", async () => {
  using me = user("claude-desktop");
  delete me.env.TELETYPE_API_TOKEN;
  assert.match((await me.setup()).said, /TELETYPE_API_TOKEN is not set/);
  assert.match((await me.setup("--url", "https://mcp.example.com")).said, /connector/);
  await me.setup("--demo");
  assert.deepEqual([me.entry().args.slice(-2), me.entry().env], [["--demo", "--stdio"], {}]);
});

Deno.test("each system's configuration folder is its own", () => {
  const env = { HOME: "/h", USERPROFILE: "/u", APPDATA: "/roaming" };
  const folders = ["linux", "darwin", "windows"].map((os) => foldersOf(env, os).appConfig);
  assert.deepEqual(folders, [join("/h", ".config"), join("/h", "Library", "Application Support"), "/roaming"]);
});

Deno.test("without a client setup lists them, and a mistyped one is corrected", async () => {
  const lines = [];
  const terminal = { env: {}, out: (line) => lines.push(line), err: (line) => lines.push(line) };
  assert.deepEqual([await runCli(["setup"], terminal), await runCli(["setup", "curser"], terminal)], [0, 1]);
  assert.match(lines.join("\n"), /windsurf[^]*Did you mean "cursor"/);
});
