import assert from "node:assert/strict";
import { homedir } from "node:os";
import { readConfig } from "../../lib/config/mod.ts";

Deno.test("with nothing set, the server is local, writes no file unasked and uploads nothing", () => {
  const config = readConfig({ PORT: "", TELETYPE_API_TOKEN: " " });
  assert.deepEqual(
    [config.transport, config.http.host, config.http.port, config.token, config.keepHistory, config.uploadRoots],
    ["http", "127.0.0.1", 4311, undefined, false, []],
  );
});

Deno.test("settings are read as people type them", () => {
  for (const on of ["1", "TRUE", " true\r"]) assert.ok(readConfig({ TELETYPE_MCP_READ_ONLY: on }).access.readOnly);
  assert.equal(readConfig({ HOST: "[::1]" }).http.host, "::1");
  const config = readConfig({
    TELETYPE_MCP_TOOLSETS: "Admin, messaging,",
    TELETYPE_API_BASE: "http://127.0.0.1:9/api/",
    TELETYPE_MCP_TIMEZONE: "europe/moscow",
    TELETYPE_MCP_LOCALE: "RU",
    MAX_CONCURRENT_REQUESTS: "2",
  });
  assert.deepEqual(
    [config.access.toolsets, config.apiBase, config.timezone, config.locale, config.http.maxConcurrentPerToken],
    [["admin", "messaging"], "http://127.0.0.1:9/api", "Europe/Moscow", "ru", 2],
  );
});

Deno.test("Telegram's settings read the same with quotes around them", () => {
  const bare = {
    TELEGRAM_BOT_TOKEN: "123:abc",
    TELEGRAM_CHAT_ID: "42",
    TELEGRAM_API_ROOT: "http://127.0.0.1:8081",
    TELEGRAM_INCLUDE_IMAGES: "false",
    TELEGRAM_MAX_IMAGES: "2",
    TELEGRAM_PARSE_MODE: "none",
    TELEGRAM_READ_RECEIPT_TEXT: "",
  };
  const { telegram } = readConfig(bare);
  assert.deepEqual([telegram.includeImages, telegram.maxImages, telegram.receipt], [false, 2, undefined]);
  for (const [name, value] of Object.entries(bare)) {
    assert.deepEqual(readConfig({ ...bare, [name]: `"${value}"` }).telegram, telegram, name);
  }
});

Deno.test("quotes that no shell has removed are no part of a value", () => {
  const config = readConfig({
    TELETYPE_API_TOKEN: '"abc"',
    TELETYPE_MCP_DATA_DIR: "'/my data'",
    TELETYPE_MCP_TOOLSETS: '"admin", "messaging"',
    TELETYPE_MCP_AUTO_REPLY_TEXTS: '"Thanks, we are away|Back soon"',
    TELETYPE_MCP_TIMEZONE: '""',
  });
  assert.deepEqual(
    [config.token, config.dataDir, config.access.toolsets, config.waiting.autoReply.texts, config.timezone],
    ["abc", "/my data", ["admin", "messaging"], ["Thanks, we are away", "Back soon"], undefined],
  );
});

Deno.test("a variable that is not a near miss of an unset setting is left alone", () => {
  const kubernetes = { TELETYPE_MCP_PORT: "tcp://10.0.0.1:4311", TELETYPE_MCP_SERVICE_HOST: "10.0.0.1" };
  const env = { ...kubernetes, TELETYPE_MCP_TEXT_ONLY: "1", TELETYPE_LOCALE: "en", TELETYPE_MCP_LOCALE: "ru" };
  assert.equal(readConfig({ ...env, TELETYPE_MCP_READONLY: "" }).locale, "ru");
});

Deno.test("a leading ~ in a path is the home folder", () => {
  const env = { TELETYPE_MCP_DATA_DIR: "~/data", ENABLE_LOCAL_UPLOADS: "1", TELETYPE_ALLOWED_FILE_ROOTS: "~, ~old" };
  const { dataDir, uploadRoots } = readConfig(env);
  assert.deepEqual([dataDir, ...uploadRoots], [`${homedir()}/data`, homedir(), "~old"]);
});

const OAUTH = { OAUTH_ENABLED: "true", OAUTH_ENCRYPTION_KEY: "ab".repeat(32), OAUTH_DB_PATH: "oauth.sqlite" };
const MISTAKES = [
  [{ TELETYPE_MCP_READ_ONLY: "ture" }, /READ_ONLY cannot be "ture". Write true or false/],
  [{ TELETYPE_MCP_TOOLSETS: "mesaging" }, /Did you mean "messaging"/],
  [{ TELETYPE_MCP_LOCALE: "français" }, /Known: en, ru/],
  [{ TELETYPE_MCP_READONLY: "true" }, /no setting "TELETYPE_MCP_READONLY". Did you mean TELETYPE_MCP_READ_ONLY/],
  [{ TELETYPE_READ_ONLY: "true" }, /Did you mean TELETYPE_MCP_READ_ONLY/],
  [{ teletype_mcp_toolset: "admin" }, /Did you mean TELETYPE_MCP_TOOLSETS/],
  [{ TELETYPE_MCP_APPROVE: "client" }, /Did you mean TELETYPE_MCP_APPROVAL/],
  [{ TELETYPE_MCP_DATA_DIR: "$HOME/data" }, /DATA_DIR .* Nothing has filled in/],
  [
    { ENABLE_LOCAL_UPLOADS: "1", TELETYPE_ALLOWED_FILE_ROOTS: "/a, %USERPROFILE%\\b" },
    /ROOTS .* Nothing has filled in/,
  ],
  [{ PORT: "70000" }, /PORT .* from 0 to 65535/],
  [{ MAX_CONCURRENT_PER_TOKEN: "33" }, /from 1 to 32/],
  [{ PUBLIC_BASE_URL: "https://a.test/mcp" }, /PUBLIC_BASE_URL .* without path/],
  [{ TELETYPE_API_BASE: "ftp://a.test" }, /TELETYPE_API_BASE must be an http/],
  [{ TELETYPE_PROJECT_URL: "https://teletype.app" }, /Write a host/],
  [{ TELETYPE_MCP_TIMEZONE: "Moscow" }, /Europe\/Moscow/],
  [{ ENABLE_LOCAL_UPLOADS: "true" }, /needs TELETYPE_ALLOWED_FILE_ROOTS/],
  [{ TELETYPE_MCP_APPROVAL: "telegram" }, /needs TELEGRAM_BOT_TOKEN/],
  [{ TELETYPE_API_TOKEN: "${secret}" }, /placeholder/],
  [{ REDIS_URL: "secret@host" }, /redis:\/\//],
  [{ ...OAUTH, OAUTH_ENCRYPTION_KEY: "secret" }, /64 hex/],
  [{ ...OAUTH, OAUTH_DB_PATH: "" }, /needs OAUTH_DB_PATH/],
  [{ ...OAUTH, PUBLIC_BASE_URL: "http://a.test" }, /needs HTTPS/],
];

Deno.test("a bad setting stops the start with its name and rule, and never shows a secret", () => {
  for (const [env, message] of MISTAKES) {
    assert.throws(() => readConfig(env), (error) => {
      assert.match(error.message, message);
      assert.doesNotMatch(error.message, /secret/);
      return true;
    });
  }
});
