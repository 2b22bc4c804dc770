import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { VERSION } from "../../lib/version.ts";
import { BINARY_FLAGS } from "../../scripts/release/targets.ts";

/** An empty folder outside the checkout, with a space and Cyrillic in its name. Use with `using`. */
export function emptyFolder() {
  const path = mkdtempSync(join(tmpdir(), "Иван Петров "));
  return { path, at: (...parts) => join(path, ...parts), [Symbol.dispose]: () => rmSync(path, { recursive: true }) };
}

export async function attempt([command, ...args], options) {
  const env = { NO_COLOR: "1", ...options.env };
  const signal = AbortSignal.timeout(300_000);
  const { code, stdout, stderr } = await new Deno.Command(command, { ...options, args, env, signal }).output();
  return { code, out: new TextDecoder().decode(stdout), err: new TextDecoder().decode(stderr) };
}

/** Resolves to what it printed. Fails unless it exits with 0. */
export async function run(commandLine, options) {
  const { code, out, err } = await attempt(commandLine, options);
  assert.equal(code, 0, `${commandLine.join(" ")}\n${out}${err}`);
  return out;
}

/** The bundle as the binary holds it: with those permissions alone, and with nothing else to import. */
export function bundleArguments(bundle, flags = BINARY_FLAGS) {
  return ["run", "--no-config", "--no-remote", "--no-npm", ...flags, bundle];
}

export function assertSelftestPassed(report) {
  const sessions = ["stdio", "HTTP"].flatMap((wire) => [`${wire}, MCP 2025-11-25`, `${wire}, MCP 2026-07-28`]);
  const [heading, ...lines] = report.trim().split("\n");
  const checks = [...sessions, "SQLite", "Offline evals"];
  assert.ok(heading.startsWith(`teletype-mcp ${VERSION},`), report);
  assert.deepEqual(lines.map((line) => line.replace(/ \(.*/, "")), [
    ...checks.map((check) => `${check}: OK`),
    `${checks.length} passed, 0 failed`,
  ]);
}
