import { createFakeTeletype, type FakeOptions, type FakeTeletype } from "../../evals/fake/mod.ts";
import type { FakeProject } from "../../evals/projects/mod.ts";
import { createApp } from "../../lib/app/mod.ts";
import { systemClock } from "../../lib/clock.ts";
import { readConfig } from "../../lib/config/mod.ts";
import { textOf } from "../../lib/mcp/result.ts";

export interface Answer {
  text: string;
  data: unknown;
}

export interface Desk extends AsyncDisposable {
  fake: FakeTeletype;
  /** Throws on a tool error, so that a failed call is never measured as a cheap one. */
  call(name: string, args?: object): Promise<Answer>;
}

/** The server with cold caches on a fake of the project. */
export function openDesk(project: FakeProject, options: Partial<FakeOptions> = {}): Desk {
  const fake = createFakeTeletype({ project, clock: systemClock, ...options });
  const app = createApp({
    config: readConfig({ TELETYPE_API_TOKEN: project.token, TELETYPE_MCP_DATA_DIR: ":memory:" }),
    fetch: (request) => fake.fetch(request),
    writeLog: () => {},
  });
  return {
    fake,
    async call(name, args = {}): Promise<Answer> {
      const result = await app.call(name, args);
      if (result.isError) throw new Error(`${name} failed: ${textOf(result)}`);
      return { text: textOf(result), data: result.structuredContent };
    },
    [Symbol.asyncDispose]: () => app.close(),
  };
}
