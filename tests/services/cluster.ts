import { addDialog, customerWrites, emptyProject, sentMessages } from "../../evals/projects/mod.ts";
import { oauthFlow, oauthSettings } from "../http/oauth/flow.ts";
import { startRedis } from "../support/redis.ts";
import { until } from "../support/until.ts";
import { fakeOnSocket, startServer } from "../support/processes.ts";

const ORIGIN = "https://mcp.example";

/** Two real replicas on one Redis and one fake Teletype project. Use with `await using`. */
export async function startCluster(settings) {
  await using stack = new AsyncDisposableStack();
  const project = emptyProject({ now: Date.now() });
  const redis = stack.use(await startRedis());
  const { fake, env: upstream } = stack.use(fakeOnSocket(project));
  const env = {
    ...oauthSettings(ORIGIN),
    ...upstream,
    REDIS_URL: redis.url,
    MAX_CONCURRENT_PER_TOKEN: "32",
    ...settings,
  };
  const started = [];
  stack.defer(() => Promise.all(started.map((server) => server.stop())));

  async function startReplica(more) {
    const server = await startServer({ ...env, ...more });
    started.push(server);
    const flow = oauthFlow({ send: server.send, origin: ORIGIN, projectToken: project.token });
    /** `error` is the HTTP refusal's code or the tool's words. */
    async function call(name, args, headers = { "x-teletype-api-token": project.token }) {
      const { result, error } = await (await flow.mcp(headers, "tools/call", { name, arguments: args })).json();
      return result?.isError ? { error: result.content[0].text } : { data: result?.structuredContent, error };
    }
    async function status(path) {
      const response = await server.send(path);
      await response.body.cancel();
      return response.status;
    }
    const untilReadiness = (wanted) => until(async () => await status("/health/mcp/ready") === wanted);
    const reply = (dialog, text, headers) =>
      call("send_reply_to_client", { recipient_dialog_id: dialog.id, text, confirm: true }, headers);
    return { ...server, ...flow, call, status, untilReadiness, reply };
  }

  function newDialog(question = "Hello?") {
    const dialog = addDialog(project);
    customerWrites(project, dialog, question);
    return dialog;
  }

  const [a, b] = [await startReplica(), await startReplica()];
  const sent = () => sentMessages(project);
  const kept = stack.move();
  return {
    a,
    b,
    redis,
    fake,
    project,
    startReplica,
    newDialog,
    sent,
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  };
}
