import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fail, NODE_TOOLS, nodeTool, ROOT, run } from "./run.ts";

export interface Mutant {
  status: string;
  statusReason?: string;
  replacement: string;
  location: { start: { line: number; column: number } };
}

interface Report {
  files: Record<string, { mutants: Mutant[] }>;
}

interface Options {
  concurrency: number;
  /** Takes the last report's kills on trust, where the code has not changed. */
  survivorsOnly: boolean;
}

export const REPORTS = "reports/mutation";

const TEST = [
  "deno test --no-check --fail-fast -RWES --allow-run --allow-ffi",
  // A mutant may ignore the fake that it was handed, or fill an array for ever.
  "--allow-net=127.0.0.1,localhost,[::1]",
  "--v8-flags=--max-old-space-size=512",
].join(" ");

export function isKilled({ status }: Mutant): boolean {
  return status === "Killed" || status === "Timeout";
}

function readReport(path: string): Report {
  return JSON.parse(readFileSync(path, "utf8"));
}

/** Runs Stryker on one source file, in a copy of the project. */
export async function mutate(source: string, tests: string[], options: Options): Promise<Mutant[]> {
  const base = `${ROOT}${REPORTS}/${source.replace(/\.ts$/, "")}`;
  const [report, kills, config] = [`${base}.json`, `${base}.kills.json`, `${base}.config.json`];
  mkdirSync(dirname(base), { recursive: true });
  const incremental = options.survivorsOnly && existsSync(report);
  if (incremental) {
    const last = readReport(report);
    for (const file of Object.values(last.files)) file.mutants = file.mutants.filter(isKilled);
    writeFileSync(kills, JSON.stringify(last));
  }
  writeFileSync(
    config,
    JSON.stringify({
      mutate: [source],
      testRunner: "command",
      commandRunner: { command: tests.map((test) => `${TEST} ${test}`).join(" && ") },
      plugins: [`${NODE_TOOLS}/ignore_prose.mjs`],
      ignorers: ["prose"],
      ignorePatterns: ["/coverage", "/dist", "/reports", ".env", ".env.eval"],
      symlinkNodeModules: false,
      disableTypeChecks: false,
      cleanTempDir: "always",
      // A timeout counts as a kill, so a busy machine must not cause one.
      timeoutMS: 20_000,
      timeoutFactor: 3,
      concurrency: options.concurrency,
      incremental,
      incrementalFile: kills,
      reporters: ["json", "html"],
      jsonReporter: { fileName: report },
      htmlReporter: { fileName: `${base}.html` },
      logLevel: "warn",
    }),
  );
  const finished = await run([...await nodeTool("@stryker-mutator/core/bin/stryker.js"), "run", config]);
  for (const path of [config, kills]) rmSync(path, { force: true });
  if (!finished) fail(`Stryker did not finish ${source}.`);
  return readReport(report).files[source]?.mutants ?? [];
}
