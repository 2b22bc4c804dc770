// Fails on a file that nothing loads and on an export that nothing imports.
import { cpSync } from "node:fs";
import config from "../../deno.json" with { type: "json" };
import { fail, filesMatching, nodeTool, ROOT, run } from "./run.ts";

const SOURCES = ["*.ts", "{lib,tools,evals,scripts,tests}/**/*.ts"];
const STARTED_BY_TASKS = Object.values(config.tasks).flatMap((task) => task.match(/\S+\.ts\b/g) ?? []);
const FOUND_BY_NAME = ["tests/**/*_test.ts", "scripts/bench/sections/*.ts"];

const knip = {
  entry: [...Object.values(config.exports), ...STARTED_BY_TASKS, ...FOUND_BY_NAME],
  project: SOURCES,
  include: ["files", "exports", "types", "nsExports", "nsTypes"],
};

// Knip wants a package.json in the root, where it would change how Deno finds packages. So it gets a copy.
const command = [...await nodeTool("knip/bin/knip.js"), "--no-progress", "--no-config-hints"];
const copy = Deno.makeTempDirSync();
let passed: boolean;
try {
  for (const file of filesMatching(SOURCES)) cpSync(ROOT + file, `${copy}/${file}`);
  Deno.writeTextFileSync(`${copy}/package.json`, JSON.stringify({ knip }));
  passed = await run(command, { cwd: copy });
} finally {
  Deno.removeSync(copy, { recursive: true });
}
if (!passed) fail("Delete what is unused, or stop exporting it.");
console.log("Every file and every export is used.");
