import assert from "node:assert/strict";
import * as z from "zod";
import { TOOLSETS } from "../../lib/config/access.ts";
import { Registry } from "../../lib/mcp/registry.ts";

const prose = { en: "Words", ru: "Слова" };
const tool = (name, toolset, effect, more) => (
  { name, toolset, effect, title: prose, description: prose, input: z.object({}), output: z.object({}), ...more }
);
const TOOLS = [
  tool("about", "meta", "reads"),
  tool("read", "conversations", "reads"),
  tool("send", "messaging", "writes"),
  tool("ask", "telegram", "local", { enabled: (config) => config.telegram !== undefined }),
];

const registryWith = (config) => new Registry(TOOLS, { locale: "en", token: "owner", telegram: {}, ...config });
const over = (transport, token, access) => (
  { transport, token, access: { readOnly: false, textOnly: false, toolsets: TOOLSETS, ...access } }
);

Deno.test("the Telegram chat is for whoever started the process and, over HTTP, for the configured project alone", () => {
  for (
    const [config, connection, expected] of [
      [{}, over("http", "owner"), true],
      [{}, over("http", "other"), false],
      [{}, over("http", undefined), false],
      [{ token: undefined }, over("http", "other"), false],
      [{ token: undefined }, over("http", undefined), false],
      [{ token: undefined }, over("stdio", undefined), true],
      [{ telegram: undefined }, over("stdio", "owner"), false],
      [{ telegram: undefined }, over("http", "owner"), false],
    ]
  ) assert.equal(registryWith(config).ownsTelegram(connection), expected, JSON.stringify([config, connection]));
});

Deno.test("a connection can call exactly the tools that it is shown", () => {
  const registry = registryWith();
  for (
    const [connection, expected] of [
      [over("http", "owner"), ["about", "read", "send", "ask"]],
      [over("http", "other"), ["about", "read", "send"]],
      [over("http", "owner", { readOnly: true }), ["about", "read", "ask"]],
      [over("http", "owner", { toolsets: ["messaging"] }), ["about", "send"]],
      [over("stdio", undefined), ["about", "ask"]],
    ]
  ) {
    assert.deepEqual(registry.published(connection).map(({ name }) => name), expected);
    assert.deepEqual(
      ["about", "read", "send", "ask", "none"].filter((name) => registry.find(name, connection)),
      expected,
    );
  }
});

Deno.test("a tool that the settings leave out is not among the process's tools", () => {
  assert.deepEqual(registryWith({ telegram: undefined }).all.map(({ name }) => name), ["about", "read", "send"]);
});

Deno.test("a text-only connection does not change the definitions that the next one gets", () => {
  const registry = registryWith();
  const hasOutput = (textOnly) => "outputSchema" in registry.published(over("http", "owner", { textOnly }))[0];
  assert.deepEqual([true, false, true].map(hasOutput), [false, true, false]);
});

Deno.test("a hidden tool is called switched off, and is never suggested for a typo", () => {
  const why = (name) => registryWith().whyMissing(name, over("http", "other", { readOnly: true })).en;
  assert.match(why("send"), /"send" is switched off/);
  assert.match(why("reed"), /no tool "reed".*read/);
  assert.doesNotMatch(why("sens"), /send/);
});
