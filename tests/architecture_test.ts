import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

/** A part may import only from the rows below its own. Everything else in lib/ is a leaf, which imports only leaves. */
const LAYERS = [
  ["main.ts", "mod.ts"],
  ["lib/cli"],
  ["evals"],
  ["lib/app"],
  ["tools", "lib/http"],
  ["lib/playbooks"],
  ["lib/mcp"],
  ["lib/runtime.ts"],
  ["lib/inbox", "lib/telegram"],
  ["lib/mirror"],
  ["lib/teletype"],
];

const partOf = (path) => path.split("/").slice(0, path.startsWith("lib/") ? 2 : 1).join("/");
const layerOf = (path) => LAYERS.findIndex((parts) => parts.includes(partOf(path))) + 1 || Infinity;

const sources = globSync(["*.ts", "{lib,tools,evals}/**/*.ts"], { cwd: root }).map((found) => {
  const path = found.replaceAll("\\", "/");
  return { path, text: readFileSync(root + path, "utf8") };
});
const imports = sources.flatMap(({ path, text }) =>
  [...text.matchAll(/^(?:import|export) (type )?[^;"]*?from "([^"]+)"|import\("([^"]+)"\)/gm)].map(
    ([, type, fixed, dynamic]) => {
      const specifier = fixed ?? dynamic;
      const target = specifier.startsWith(".") ? posix.join(posix.dirname(path), specifier) : undefined;
      return { path, specifier, target, loads: !type && !dynamic, isType: Boolean(type) };
    },
  )
);
const crossings = imports.filter(({ path, target }) => target && partOf(path) !== partOf(target));
const named = (found) => found.map(({ path, specifier }) => `${path} -> ${specifier}`);

Deno.test("imports run one way", () => {
  assert.ok(crossings.length > 100);
  const upward = crossings.filter(({ path, target }) => layerOf(target) < Infinity && layerOf(target) <= layerOf(path));
  assert.deepEqual(named(upward), []);
});

Deno.test("the product imports no test or script, and only the commands import the evals", () => {
  assert.deepEqual(named(crossings.filter(({ target }) => /^(tests|scripts)\//.test(target))), []);
  const toEvals = crossings.filter(({ target }) => partOf(target) === "evals");
  assert.deepEqual([...new Set(toEvals.map(({ path }) => partOf(path)))], ["lib/cli"]);
});

Deno.test("the Teletype client is used through its mod.ts, so its wire forms stay inside", () => {
  const entered = crossings.filter(({ target }) => partOf(target) === "lib/teletype");
  assert.deepEqual([...new Set(entered.map(({ target }) => target))], ["lib/teletype/mod.ts"]);
});

Deno.test("no module loads itself through others", () => {
  const loadedBy = Map.groupBy(imports.filter(({ target, loads }) => target && loads), ({ path }) => path);
  const cleared = new Set();
  function visit(path, trail) {
    assert.ok(!trail.includes(path), [...trail.slice(trail.indexOf(path)), path].join(" -> "));
    if (cleared.has(path)) return;
    for (const { target } of loadedBy.get(path) ?? []) visit(target, [...trail, path]);
    cleared.add(path);
  }
  for (const { path } of sources) visit(path, []);
});

Deno.test("Telegram and the fakes know nothing of the Teletype client", () => {
  const apart = crossings.filter(({ path }) => /^(lib\/telegram|evals\/(fake|projects))/.test(path));
  assert.deepEqual(named(apart.filter(({ target }) => layerOf(target) < Infinity)), []);
});

Deno.test("only lib/mcp and lib/http use the SDK's server", () => {
  const users = imports.filter(({ specifier, isType }) =>
    specifier.startsWith("@modelcontextprotocol/server") && !isType
  );
  assert.deepEqual(named(users.filter(({ path }) => !/^lib\/(mcp|http)\//.test(path))), []);
});

Deno.test("only the configuration module reads the environment", () => {
  const readers = sources.filter(({ text }) => /\b(Deno|process)\.env\b/.test(text));
  assert.deepEqual(readers.map(({ path }) => path), ["lib/config/mod.ts"]);
});

Deno.test("a stdio start loads nothing heavy", () => {
  const loaded = new Set(["main.ts", "lib/cli/serve.ts"]);
  for (const file of loaded) {
    for (const { path, target, specifier, loads } of imports) {
      if (path === file && loads) loaded.add(target ?? specifier);
    }
  }
  const heavy = /^(evals\/|hono|grammy|node:sqlite|@redis|@jmondi|@opentelemetry|prom-client|html-to-text|@orama)/;
  assert.ok(loaded.has("tools/mod.ts"));
  assert.deepEqual([...loaded].filter((name) => heavy.test(name)), []);
});
