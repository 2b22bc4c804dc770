import type { CallToolResult } from "@modelcontextprotocol/server";
import { TOOLS } from "../../tools/mod.ts";
import { readConfig } from "../config/mod.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { noSuchTool } from "../mcp/registry.ts";
import { textOf } from "../mcp/result.ts";
import { publish } from "../mcp/schema.ts";
import { parametersOf, type PublishedSchema } from "../mcp/schema_words.ts";
import { headersFor } from "../mcp_clients/entry.ts";
import { type Command, type Invocation, requireToken } from "./command.ts";
import { ACCESS_FLAGS, serverUrl } from "./flags.ts";
import { definitions } from "./table.ts";

/** Text in another encoding must not reach a customer as question marks. */
async function readStdin(): Promise<string> {
  const bytes = await new Response(Deno.stdin.readable).bytes();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new ExplainedError({
      en: "The arguments on stdin are not UTF-8. Save them in that encoding.",
      ru: "Аргументы в stdin записаны не в UTF-8. Сохраните их в этой кодировке.",
    });
  }
}

function parseArguments(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    const cause = (error as SyntaxError).message;
    throw new ExplainedError({
      en: `The arguments are not JSON: ${cause}.`,
      ru: `Аргументы не являются JSON: ${cause}.`,
    }, {
      hint: {
        en: `Write them as '{"status": "unanswered"}', or give - and send them on stdin.`,
        ru: `Запишите их как '{"status": "unanswered"}' или укажите - и передайте через stdin.`,
      },
    });
  }
}

async function callHere(invocation: Invocation, name: string, args: unknown): Promise<CallToolResult> {
  const app = await invocation.openApp();
  const { config } = app.runtime;
  if (!config.telegram) requireToken(config);
  const connection = { ...app.local, access: { ...config.access, textOnly: !invocation.flags.json } };
  return await app.call(name, args, { connection, signal: invocation.interrupted });
}

/** The server is stateless, so one request is the whole conversation. */
async function callAt(url: string, { env, flags }: Invocation, name: string, args: unknown): Promise<CallToolResult> {
  const { token, access: { readOnly, toolsets } } = readConfig(env);
  const asked = { token: flags.demo ? null : token, readOnly, toolsets: toolsets.join(","), textOnly: !flags.json };
  try {
    const response = await fetch(url, {
      method: "POST",
      redirect: "error",
      headers: { "Content-Type": "application/json", "Accept": "application/json", ...headersFor(asked) },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } }),
    });
    const { result, error, message } = await response.json();
    const text = error?.message ?? `HTTP ${response.status}: ${message ?? error}`;
    return result ?? { content: [{ type: "text", text }], isError: true };
  } catch {
    throw new ExplainedError({
      en: "No MCP server answered at --url. " +
        "If the call was a write and the server is running, check the result before repeating it.",
      ru: "По адресу --url не ответил сервер MCP. " +
        "Если это была запись и сервер работает, проверьте результат, прежде чем повторять.",
    });
  }
}

export const command: Command = {
  operands: ["TOOL", "[JSON]"],
  flags: {
    ...ACCESS_FLAGS,
    json: { help: { en: "Print the structured result", ru: "Напечатать структурированный результат" } },
    url: { value: "URL", help: { en: "Call a running server", ru: "Вызвать работающий сервер" } },
  },
  explain(name, locale): string {
    const tool = TOOLS.find((known) => known.name === name);
    if (!tool) throw new ExplainedError(noSuchTool(name, TOOLS));
    const { description, inputSchema } = publish(tool, locale, true);
    const rows = parametersOf(inputSchema as PublishedSchema, String)
      .map(([parameter, type, meaning]): [string, string] => [parameter, meaning ? `${type}. ${meaning}` : type]);
    return [description, definitions(rows)].join("\n\n").trimEnd();
  },
  async run(invocation): Promise<number> {
    const { operands: [name, json = "{}"], flags, out, err, say } = invocation;
    if (name === undefined) {
      throw new ExplainedError({
        en: "Name a tool. `teletype-mcp call get_capabilities` lists them, and `call TOOL --help` its arguments.",
        ru:
          "Укажите инструмент. Их список покажет `teletype-mcp call get_capabilities`, а аргументы — `call TOOL --help`.",
      });
    }
    const args = parseArguments(json === "-" ? await readStdin() : json);
    const url = serverUrl(flags);
    const result = url ? await callAt(url, invocation, name, args) : await callHere(invocation, name, args);
    if (flags.json && (result.structuredContent || !result.isError)) {
      out(JSON.stringify(result.structuredContent ?? { content: result.content }, null, 2));
    } else (result.isError ? err : out)(textOf(result));
    if (!flags.json && result.content.some(({ type }) => type === "image")) {
      err(say({
        en: "The result also holds an image. --json prints it, in Base64.",
        ru: "В результате есть и изображение. Его напечатает --json, в Base64.",
      }));
    }
    return result.isError ? 1 : 0;
  },
};
