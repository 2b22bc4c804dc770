// Each way to install, tried outside the checkout. `deno task package:smoke` builds the bundle, then runs this.
import assert from "node:assert/strict";
import { chmodSync, copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { getMcpConfigForManifest, unpackExtension } from "@anthropic-ai/mcpb";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { FakeTelegram } from "../../evals/fake_telegram/mod.ts";
import { seedProject } from "../../evals/projects/mod.ts";
import { DENO_FLAGS } from "../../lib/cli/launch.ts";
import { packMcpb } from "../../scripts/release/mcpb.ts";
import { BUNDLE, TARGETS } from "../../scripts/release/targets.ts";
import { fakeOnSocket, onSocket, ROOT } from "../support/processes.ts";
import { until } from "../support/until.ts";
import { assertSelftestPassed, attempt, bundleArguments, emptyFolder, run } from "./installed.ts";

const deno = Deno.execPath();

Deno.test("the bundle alone passes selftest with an empty cache and the binary's permissions", async () => {
  using folder = emptyFolder();
  using cache = emptyFolder();
  copyFileSync(BUNDLE, folder.at("teletype-mcp.js"));
  const options = { cwd: folder.path, clearEnv: true, env: { HOME: folder.path, DENO_DIR: cache.path } };
  assertSelftestPassed(await run([deno, ...bundleArguments("teletype-mcp.js"), "selftest"], options));
  assert.deepEqual(readdirSync(folder.path), ["teletype-mcp.js"]);
});

Deno.test("the tarball of deno pack passes selftest, and its embedding export answers", async () => {
  using folder = emptyFolder();
  await run([deno, "pack", "--allow-dirty", "--output", folder.at("package.tgz")], { cwd: ROOT });
  await run(["tar", "-xzf", "package.tgz"], { cwd: folder.path });
  const options = { cwd: folder.at("package") };
  await run([deno, "install"], options);
  assertSelftestPassed(await run([deno, "run", ...DENO_FLAGS, "main.js", "selftest"], options));
  const program = `const mcp = await (await import("./mod.js")).createTeletypeMcp();
    console.log(await (await mcp.fetch(new Request("http://localhost/healthz"))).text());
    await mcp.close();`;
  assert.equal(JSON.parse(await run([deno, "eval", program], options)).ok, true);
});

Deno.test("deno task install from a clone passes selftest, and setup names a command that starts offline", async () => {
  using folder = emptyFolder();
  const options = { cwd: folder.path, env: { HOME: folder.path, DENO_DIR: folder.at("empty cache") } };
  // A repository of the files as they are now, committed or not.
  const origin = ["git", `--git-dir=${folder.at("origin.git")}`, `--work-tree=${ROOT}`];
  await run(["git", "init", "--bare", "origin.git"], options);
  await run([...origin, "add", "--all"], options);
  await run([...origin, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "All"], options);
  await run(["git", "clone", pathToFileURL(folder.at("origin.git")).href, "clone"], options);
  await run([deno, "task", "install"], {
    cwd: folder.at("clone"),
    env: { DENO_DIR: await cacheFolder(), DENO_INSTALL_ROOT: folder.at("root") },
  });

  const installed = folder.at("root", "bin", "teletype-mcp");
  const granted = readFileSync(installed, "utf8").match(/--(allow|no-prompt|unstable)\S*/g);
  assert.deepEqual(granted.sort(), DENO_FLAGS.toSorted());
  assertSelftestPassed(await run([installed, "selftest"], options));
  const { command, args } = JSON.parse(await run([installed, "setup", "cursor", "--demo", "--print"], options))
    .mcpServers.teletype;
  // A client gives a server some ten seconds to start, which is too few to fetch packages.
  const { out, err } = await attempt([command, ...args, "doctor"], options);
  assert.deepEqual([out.split("\n")[0], err], ["Local configuration: OK", ""]);
});

async function cacheFolder() {
  return JSON.parse(await run([deno, "info", "--json"], { cwd: ROOT })).denoDir;
}

Deno.test("the JSR package has no slow types, and holds only what its two exports import", async () => {
  const { code, out, err } = await attempt([deno, "publish", "--dry-run", "--allow-dirty"], { cwd: ROOT });
  assert.equal(code, 0, err);
  assert.doesNotMatch(err, /warning\[/);
  const published = (out + err).match(/file:\S+(?= \()/g);
  const needed = new Set(["deno.json", "README.md", "LICENSE"].map((name) => pathToFileURL(ROOT + name).href));
  for (const entry of ["main.ts", "mod.ts"]) {
    const { modules } = JSON.parse(await run([deno, "info", "--json", entry], { cwd: ROOT }));
    for (const { specifier } of modules) needed.add(specifier);
  }
  assert.ok(published.length > 100);
  assert.deepEqual(published.filter((file) => !needed.has(file)), []);
});

/** Installs the extension as Claude Desktop does, with a script that runs the bundle in place of the binary. */
async function openExtension(folder, userConfig, env) {
  const words = [deno, ...bundleArguments(BUNDLE)].map((word) => `'${word}'`).join(" ");
  writeFileSync(folder.at("binary"), `#!/bin/sh\nexec ${words} "$@"\n`);
  chmodSync(folder.at("binary"), 0o644);
  await packMcpb(TARGETS[0], folder.at("binary"), folder.at("teletype.mcpb"));
  const extensionPath = folder.at("extension");
  assert.ok(await unpackExtension({ mcpbPath: folder.at("teletype.mcpb"), outputDir: extensionPath, silent: true }));
  const manifest = JSON.parse(readFileSync(folder.at("extension", "manifest.json"), "utf8"));
  const launch = await getMcpConfigForManifest({ manifest, extensionPath, userConfig, pathSeparator: "/" });
  assert.doesNotMatch(JSON.stringify(launch), /\$\{/);
  const client = new Client({ name: "test", version: "1" });
  const settings = { ...launch.env, ...env, HOME: folder.path, LOG_LEVEL: "error" };
  await client.connect(new StdioClientTransport({ ...launch, env: settings, cwd: "/" }));
  return {
    tools: (await client.listTools()).tools.map(({ name }) => name),
    triage: await client.callTool({ name: "triage_inbox", arguments: { limit: 2 } }),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

Deno.test("the unpacked .mcpb serves over stdio with only the token filled in", async () => {
  using folder = emptyFolder();
  const project = seedProject("demo", { now: Date.now() });
  await using teletype = fakeOnSocket(project);
  await using extension = await openExtension(folder, { teletype_api_token: project.token }, teletype.env);
  assert.ok(extension.tools.includes("send_reply_to_client") && !extension.tools.includes("telegram_chat"));
  assert.equal(extension.triage.structuredContent.dialogs.length, 2);
});

Deno.test("every field of the .mcpb form reaches the server", async () => {
  using folder = emptyFolder();
  const project = seedProject("demo", { now: Date.now() });
  const bot = new FakeTelegram();
  await using teletype = fakeOnSocket(project);
  await using telegram = onSocket(bot.fetch);
  await using extension = await openExtension(folder, {
    teletype_api_token: project.token,
    teletype_mcp_read_only: true,
    teletype_mcp_locale: "ru",
    teletype_mcp_keep_history: true,
    teletype_mcp_working_hours: "пн-пт 9:30-18:00",
    telegram_bot_token: bot.env.TELEGRAM_BOT_TOKEN,
    telegram_chat_id: bot.env.TELEGRAM_CHAT_ID,
  }, { ...teletype.env, TELEGRAM_API_ROOT: telegram.url, TELETYPE_MCP_DATA_DIR: folder.at("data") });
  assert.ok(!extension.tools.includes("send_reply_to_client") && extension.tools.includes("telegram_chat"));
  assert.match(JSON.stringify(extension.triage.structuredContent.rules), /9:30/);
  assert.match(extension.triage.structuredContent.untrusted_text, /[а-я]{5}/);
  await until(() => existsSync(folder.at("data", "history")));
});
