import { openServer } from "../server.ts";
import { oauthFlow, oauthSettings } from "./flow.ts";

export const ORIGIN = "https://mcp.example";

/** The HTTP server with OAuth on, in this process, and the steps of the flow against it. Use with `await using`. */
export async function openOAuth({ env, origin = ORIGIN, project, clock } = {}) {
  const server = await openServer({
    env: { ...oauthSettings(origin), OAUTH_DB_PATH: ":memory:", LOG_LEVEL: "debug", ...env },
    projects: project && [project],
    clock,
    realTools: true,
  });
  return { ...server, ...oauthFlow({ send: server.send, origin, projectToken: server.project.token }) };
}

export async function tempDir() {
  const path = await Deno.makeTempDir();
  return { path, [Symbol.asyncDispose]: () => Deno.remove(path, { recursive: true }) };
}
