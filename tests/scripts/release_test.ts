import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { parse as parseYaml } from "yaml";
import manifest from "../../deno.json" with { type: "json" };
import { DENO_FLAGS } from "../../lib/cli/launch.ts";
import { PROMPTS } from "../../lib/mcp/prompts.ts";
import { publish } from "../../lib/mcp/schema.ts";
import { sha256 } from "../../lib/text/digest.ts";
import { VERSION } from "../../lib/version.ts";
import { writeChecksums } from "../../scripts/release/checksums.ts";
import { registryEntry } from "../../scripts/release/registry.ts";
import { binaryName, mcpbName, TARGETS, targetsNamed } from "../../scripts/release/targets.ts";
import { TOOLS } from "../../tools/mod.ts";
import { emptyFolder } from "../package/installed.ts";

const at = (path) => new URL(`../../${path}`, import.meta.url);
const read = (path) => readFileSync(at(path), "utf8");
const release = parseYaml(read(".github/workflows/release.yml"));

Deno.test("the program's version is the package's", () => {
  assert.equal(VERSION, manifest.version);
});

Deno.test("a release tests every binary, and builds with the Deno that the checks use", () => {
  assert.deepEqual(release.jobs.selftest.strategy.matrix.include.map(({ binary }) => binary), TARGETS.map(binaryName));
  assert.ok(read(".ci/run").includes(`DENO_VERSION=${release.env.DENO_VERSION}\n`));
});

Deno.test("the manual gives the flags that the binaries are compiled with", () => {
  const given = read("docs/install.md").match(/--allow-net .*--unstable-\S+/g);
  assert.deepEqual([...new Set(given)], [DENO_FLAGS.join(" ")]);
});

Deno.test("a target is chosen by name, and a wrong name is answered with the right ones", () => {
  assert.deepEqual(targetsNamed([]), TARGETS);
  assert.deepEqual(targetsNamed(["windows-x64"]).map(binaryName), ["teletype-mcp-windows-x64.exe"]);
  assert.throws(() => targetsNamed(["mac"]), /macos-arm64/);
});

Deno.test("the checksums cover every file but their own list", () => {
  using folder = emptyFolder();
  for (const name of ["b", "a", "SHA256SUMS"]) writeFileSync(folder.at(name), name);
  writeChecksums(folder.path);
  assert.equal(readFileSync(folder.at("SHA256SUMS"), "utf8"), `${sha256("a")}  a\n${sha256("b")}  b\n`);
});

Deno.test("the registry's entry names each extension of the given repository's release, with its checksum", () => {
  using folder = emptyFolder();
  const files = TARGETS.map(mcpbName);
  for (const name of files) writeFileSync(folder.at(name), name);
  const { name, description, packages } = registryEntry("example/inbox", folder.path);
  assert.equal(name, "io.github.example/inbox");
  assert.ok(description.length <= 100);
  assert.deepEqual(
    packages.map(({ identifier, fileSha256 }) => [identifier, fileSha256]),
    files.map((file) => [`https://github.com/example/inbox/releases/download/v${VERSION}/${file}`, sha256(file)]),
  );
  assert.throws(() => registryEntry("", folder.path), /OWNER\/NAME/);
});

Deno.test("the skill names only tools and parameters that exist", () => {
  const known = TOOLS.flatMap((tool) => [tool.name, ...Object.keys(publish(tool, "en", true).inputSchema.properties)]);
  const named = read("plugin/skills/teletype-support/SKILL.md").match(/(?<=`)[a-z_]+(?=`|: )/g);
  assert.ok(named.length > 10);
  assert.deepEqual(named.filter((name) => !known.includes(name)), []);
});

Deno.test("no slash command outlives its prompt", () => {
  assert.deepEqual(readdirSync(at("plugin/commands")).sort(), PROMPTS.map(({ name }) => `${name}.md`).sort());
});
