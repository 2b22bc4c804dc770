// The whole server on a fixture's project, in this process.
import { createApp } from "../../lib/app/mod.ts";
import { readConfig } from "../../lib/config/mod.ts";
import { textOf } from "../../lib/mcp/result.ts";
import type { Input } from "../../lib/playbooks/report.ts";
import type { JobResult } from "../../lib/playbooks/results.ts";
import { createFakeTeletype, type FakeTeletype } from "../fake/mod.ts";
import { hastyClock } from "../hasty_clock.ts";
import { emptyProject } from "../projects/mod.ts";
import { type Fixture, FIXTURES } from "./fixtures.ts";

/** Calls a tool, and throws if it answers with an error. */
export type Call = (tool: string, args: Input) => Promise<{ data: unknown; text: string }>;

export interface Stage extends AsyncDisposable {
  fixture: Fixture;
  fake: FakeTeletype;
  call: Call;
}

export function openStage(playbook: string): Stage {
  if (!Object.hasOwn(FIXTURES, playbook)) throw new Error("there is no fixture");
  const clock = hastyClock();
  const project = emptyProject({ now: clock.now() });
  const fixture = FIXTURES[playbook](project);
  const fake = createFakeTeletype({ project, clock });
  const env = { TELETYPE_API_TOKEN: project.token, TELETYPE_MCP_DATA_DIR: ":memory:", LOG_LEVEL: "error" };
  const app = createApp({ config: readConfig(env), clock, fetch: (request) => fake.fetch(request) });
  return {
    fixture,
    fake,
    async call(tool, args): ReturnType<Call> {
      const result = await app.call(tool, args);
      if (result.isError) throw new Error(`${tool} failed: ${textOf(result)}`);
      return { data: result.structuredContent, text: textOf(result) };
    },
    [Symbol.asyncDispose]: () => app.close(),
  };
}

export async function job(call: Call, tool: string, args: Input): Promise<JobResult> {
  return (await call(tool, args)).data as JobResult;
}
