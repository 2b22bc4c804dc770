// deno task test:mutation [--critical] [--survivors] [--concurrency N] [FILE or FOLDER...]
import { availableParallelism } from "node:os";
import { relative } from "node:path";
import { parseArgs } from "node:util";
import { CRITICAL, testsOf } from "./mutation_targets.ts";
import { fail, filesMatching, ROOT } from "./run.ts";
import { isKilled, type Mutant, mutate, REPORTS } from "./stryker.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    critical: { type: "boolean", default: false },
    survivors: { type: "boolean", default: false },
    concurrency: { type: "string", default: String(availableParallelism()) },
  },
});
const floor = values.critical ? 100 : 33;

function sourcesAt(path: string): string[] {
  const pattern = relative(ROOT, path).replaceAll("\\", "/");
  const found = filesMatching([pattern.endsWith(".ts") ? pattern : `${pattern}/**/*.ts`]);
  const sources = found.filter((file) => /^(lib|tools)\//.test(file));
  return sources.length > 0 ? sources : fail(`${path} names no source file under lib/ or tools/.`);
}

function chooseSources(): string[] {
  if (positionals.length > 0) return positionals.flatMap(sourcesAt);
  const critical = CRITICAL.flatMap(sourcesAt);
  return values.critical ? critical : ["lib", "tools"].flatMap(sourcesAt).filter((file) => !critical.includes(file));
}

const isSurvivor = (mutant: Mutant): boolean => !isKilled(mutant) && mutant.status !== "Ignored";

function tally(mutants: Mutant[]): string {
  const count = (fits: (mutant: Mutant) => boolean): number => mutants.filter(fits).length;
  const prose = count(({ statusReason }) => statusReason === "Prose");
  return `${mutants.length} mutants, ${count(isKilled)} killed (${count(({ status }) => status === "Timeout")} by ` +
    `timeout), ${count(isSurvivor)} survived, ${count(({ status }) => status === "Ignored") - prose} disabled, ` +
    `${prose} in prose`;
}

const plan = chooseSources().map((source) => ({ source, tests: testsOf(source) }));
for (const { source, tests } of plan) {
  if (tests.length === 0) fail(`${source} has no tests in scripts/check/mutation_targets.ts.`);
}

const all: Mutant[] = [];
for (const { source, tests } of plan) {
  const mutants = await mutate(source, tests, {
    concurrency: Number(values.concurrency),
    survivorsOnly: values.survivors,
  });
  all.push(...mutants);
  console.log(`${source}: ${tally(mutants)}`);
  const survivors = mutants.filter(isSurvivor).sort((a, b) => a.location.start.line - b.location.start.line);
  for (const { location: { start }, replacement } of survivors) {
    console.log(`  ${source}:${start.line}:${start.column} survived as ${replacement.replace(/\s+/g, " ")}`);
  }
}

const killed = all.filter(isKilled).length;
const tried = killed + all.filter(isSurvivor).length;
console.log(`Total: ${tally(all)}. Reports are in ${REPORTS}/.`);
if (tried === 0) fail("There was nothing to mutate.");
const verdict = `Mutation score: ${Math.floor(1000 * killed / tried) / 10}%, and ${floor}% is required.`;
if (100 * killed < floor * tried) fail(verdict);
console.log(verdict);
