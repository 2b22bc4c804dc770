import { createFakeTeletype } from "../../evals/fake/mod.ts";
import { seedProject } from "../../evals/projects/mod.ts";
import type { AppOptions } from "../app/mod.ts";
import { systemClock } from "../clock.ts";
import { type Environment, readConfig } from "../config/mod.ts";

// A name that can never resolve, so that no request for the demo can leave the process.
const DEMO_ORIGIN = "https://demo.teletype.invalid";

/** The server's options on the fake project, whatever real token or storage the environment names. */
export function demoOptions(env: Environment): AppOptions {
  const project = seedProject("demo", { now: systemClock.now() });
  const fake = createFakeTeletype({ project, clock: systemClock, keepLog: false });
  return {
    config: readConfig({
      ...env,
      TELETYPE_API_TOKEN: project.token,
      TELETYPE_API_BASE: `${DEMO_ORIGIN}/public/api/v1`,
      // The project is made anew at each start, so anything stored about it would be wrong at the next.
      TELETYPE_MCP_DATA_DIR: ":memory:",
      REDIS_URL: undefined,
    }),
    fetch: (request) => request.url.startsWith(`${DEMO_ORIGIN}/`) ? fake.fetch(request) : fetch(request),
  };
}
