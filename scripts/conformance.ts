// Runs the official MCP conformance suite against the server, on the fake project, over loopback.
import { join } from "node:path";
import { createApp } from "../lib/app/mod.ts";
import { demoOptions } from "../lib/cli/demo.ts";
import { withToken } from "../lib/cli/serve.ts";
import { createHttpApp } from "../lib/http/app.ts";
import { listen } from "../lib/http/listen.ts";

interface Check {
  id: string;
  status: "SUCCESS" | "FAILURE" | "WARNING" | "SKIPPED" | "INFO";
  errorMessage?: string;
}

const IN_BOTH_ERAS = ["tools-list", "prompts-list", "resources-list", "dns-rebinding-protection"];

/** docs/conformance.md says why the suite's other scenarios do not apply. */
const SCENARIOS = {
  "2025-11-25": ["server-initialize", "ping", ...IN_BOTH_ERAS],
  "2026-07-28": [
    "server-stateless",
    ...IN_BOTH_ERAS,
    "caching",
    "http-header-validation",
    "server-sse-multiple-streams",
    "sep-2164-resource-not-found",
    "input-required-result-unsupported-methods",
  ],
};

/** Checks of `server-stateless` that call the suite's own sample tools. */
const NEEDS_SAMPLE_TOOL = [
  "sep-2575-server-rejects-undeclared-capability",
  "sep-2575-missing-capability-http-400",
  "sep-2575-http-server-no-independent-requests-on-stream",
  "sep-2575-server-no-log-without-loglevel",
];

/** The checks of every scenario that the suite has for this revision. */
async function runSuite(url: string, revision: string): Promise<Map<string, Check[]>> {
  const folder = await Deno.makeTempDir();
  try {
    const suite = ["server", "--url", url, "--suite", "all", "--spec-version", revision, "--output-dir", folder];
    await new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", "@modelcontextprotocol/conformance", ...suite],
      stdout: "null",
      stderr: "inherit",
    }).spawn().status;
    const results = new Map<string, Check[]>();
    for await (const { name } of Deno.readDir(folder)) {
      const scenario = name.replace(/^server-|-\d{4}-\d\d-\d\dT.*/g, "");
      results.set(scenario, JSON.parse(await Deno.readTextFile(join(folder, name, "checks.json"))));
    }
    return results;
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

/** A warning, which is the suite's word for a missed SHOULD, fails too. */
function report(revision: string, scenario: string, checks: Check[]): boolean {
  const passed = checks.filter(({ status }) => status === "SUCCESS");
  const failed = checks.filter(({ id, status }) =>
    (status === "FAILURE" || status === "WARNING") && !NEEDS_SAMPLE_TOOL.includes(id)
  );
  const ok = passed.length > 0 && failed.length === 0;
  console.log(`${ok ? "ok    " : "FAILED"} ${revision} ${scenario}: ${passed.length} passed, ${failed.length} failed`);
  for (const { id, errorMessage } of failed) console.log(`         ${id}: ${errorMessage}`);
  return ok;
}

const app = createApp(demoOptions({ LOG_LEVEL: "error" }));
const http = await createHttpApp(app);
// The suite cannot send a header of ours.
const listener = listen(withToken(http.fetch, app.local.token!), { host: "127.0.0.1", port: 0 });

for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
  const results = await runSuite(`${listener.url}/mcp`, revision);
  for (const scenario of scenarios) {
    if (!report(revision, scenario, results.get(scenario) ?? [])) Deno.exitCode = 1;
  }
}
await Promise.all([listener.drain(), http.close()]);
await app.close();
