// The job that the server exists for, with nothing in-process but the fake: real clients, a real process, real sockets.
import assert from "node:assert/strict";
import * as modern from "@modelcontextprotocol/client";
import { StdioClientTransport as ModernStdio } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { byId, clientOf, LANDMARKS, seedProject, sentMessages } from "../evals/projects/mod.ts";
import { fakeOnSocket, ROOT, startServer } from "./support/processes.ts";

const ERAS = {
  2025: { Client, Stdio: StdioClientTransport, Http: StreamableHTTPClientTransport, options: {} },
  2026: {
    Client: modern.Client,
    Stdio: ModernStdio,
    Http: modern.StreamableHTTPClientTransport,
    options: { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  },
};
const REPLY = "Вера, простите за ожидание: заказ 771203 отправлен & будет у вас завтра.";

for (const [era, sdk] of Object.entries(ERAS)) {
  for (const over of ["stdio", "HTTP"]) {
    Deno.test(`a ${era} client triages, reads, replies and closes over ${over}`, async () => {
      const project = seedProject("demo", { now: Date.now() });
      await using api = fakeOnSocket(project);
      const env = { ...api.env, TELETYPE_MCP_DATA_DIR: ":memory:", LOG_LEVEL: "debug" };
      await using server = over === "HTTP" ? await startServer(env) : undefined;
      const transport = server
        ? new sdk.Http(new URL(`${server.url}/mcp`), {
          requestInit: { headers: { "X-Teletype-Api-Token": project.token } },
        })
        : new sdk.Stdio({
          command: Deno.execPath(),
          args: ["run", "-A", "main.ts", "--stdio"],
          cwd: ROOT,
          env: { ...Deno.env.toObject(), ...env, TELETYPE_API_TOKEN: project.token },
          stderr: "ignore",
        });
      const client = new sdk.Client({ name: "test", version: "1" }, sdk.options);
      const protocolErrors = [];
      client.onerror = (error) => protocolErrors.push(error);
      await client.connect(transport);
      try {
        // Once it has the list, the client checks each result against its output schema.
        await client.listTools();
        const call = async (name, args) => {
          const result = await client.callTool({ name, arguments: args });
          assert.ok(!result.isError, result.content[0].text);
          return result.structuredContent;
        };
        const [{ dialog_id }] = (await call("triage_inbox", {})).dialogs;
        const { messages } = await call("read_conversation_thread", { dialog_id });
        const after_message_id = messages.at(-1).message_id;
        await call("send_reply_to_client", {
          recipient_dialog_id: dialog_id,
          text: REPLY,
          after_message_id,
          confirm: true,
        });
        await call("resolve_conversation", { dialog_id, confirm: true });

        const dialog = byId(project.dialogs, dialog_id);
        assert.equal(clientOf(project, dialog).name, LANDMARKS.longestWait);
        assert.deepEqual([dialog.messages.at(-1).text, dialog.open, dialog.unanswered], [REPLY, false, false]);
        assert.equal(sentMessages(project).length, 1);
        assert.deepEqual(api.fake.writes().map(({ endpoint }) => endpoint), [
          "/message/send",
          "/dialog/answered",
          "/dialog/close",
        ]);
        assert.deepEqual(protocolErrors, []);
      } finally {
        await client.close();
      }
      if (!server) return;
      if (Deno.build.os !== "windows") assert.equal((await server.stop("SIGTERM")).code, 0);
      assert.ok(!server.log().includes(project.token) && !server.log().includes("простите"));
    });
  }
}
