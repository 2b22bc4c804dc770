import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { generatedFiles } from "../scripts/generate/files.ts";

const files = generatedFiles();
const at = (path) => new URL(`../${path}`, import.meta.url);

Deno.test("every tool's snapshot and every other generated file is current", () => {
  const stale = Object.keys(files).filter((path) =>
    !existsSync(at(path)) || readFileSync(at(path), "utf8") !== files[path]
  );
  assert.deepEqual(stale, [], `Run \`deno task generate\` and read the diff of: ${stale.join(", ")}`);
});

Deno.test("no snapshot outlives its tool", () => {
  const folder = "tests/tools/snapshots/";
  assert.deepEqual(readdirSync(at(folder)).filter((name) => !(folder + name in files)), []);
});
