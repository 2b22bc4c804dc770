import assert from "node:assert/strict";
import { existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { runCli } from "../../lib/cli/mod.ts";
import { foldersOf } from "../../lib/cli/setup.ts";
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

Deno.test("the user's language goes into the entry", async () => {
  for (const id of ["codex", "cursor"]) {
    using me = user(id);
    me.env.TELETYPE_MCP_LOCALE = "ru";
    await me.setup();
    assert.equal(me.entry().env.TELETYPE_MCP_LOCALE, "ru");
  }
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
