// Fails unless the last test run with --coverage ran enough of the product's lines.
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { stop, transform } from "esbuild";
import { fail, filesMatching, ROOT, run } from "./run.ts";

const FLOOR = 90;
const PRODUCT = ["*.ts", "{lib,tools,evals}/**/*.ts"];
const LCOV = "coverage/lcov.info";
const WORST_SHOWN = 10;

interface Lines {
  total: number;
  missed: number;
}

function parseLcov(lcov: string): Map<string, Lines> {
  const records = lcov.matchAll(/^SF:(.+)$[^]*?^LH:(\d+)\nLF:(\d+)$/gm);
  return new Map(records.map(([, path, hit, found]) => [
    relative(ROOT, path).replaceAll("\\", "/"),
    { total: Number(found), missed: Number(found) - Number(hit) },
  ]));
}

/** Deno leaves out a file that no test loads. All its lines count as missed, unless it holds nothing but types. */
async function neverLoaded(file: string): Promise<Lines> {
  const source = readFileSync(ROOT + file, "utf8");
  const { code } = await transform(source, { loader: "ts" });
  const total = code ? source.split("\n").filter((line) => line.trim()).length : 0;
  return { total, missed: total };
}

if (!await run([Deno.execPath(), "coverage", "--lcov", `--output=${LCOV}`, "coverage"])) fail("No coverage was read.");
const loaded = parseLcov(readFileSync(ROOT + LCOV, "utf8"));
const files = await Promise.all(
  filesMatching(PRODUCT).map(async (file) => ({ file, ...loaded.get(file) ?? await neverLoaded(file) })),
);
await stop();

for (const { file, total, missed } of files.toSorted((a, b) => b.missed - a.missed).slice(0, WORST_SHOWN)) {
  console.log(`${file}: ${missed} of ${total} lines missed${loaded.has(file) ? "" : ", never loaded"}`);
}
const total = files.reduce((sum, lines) => sum + lines.total, 0);
const covered = files.reduce((left, lines) => left - lines.missed, total);
const verdict = `Coverage: ${Math.floor(1000 * covered / total) / 10}% of ${total} lines, and ${FLOOR}% is required.`;
if (100 * covered < FLOOR * total) fail(verdict);
console.log(verdict);
