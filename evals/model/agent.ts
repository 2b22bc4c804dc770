// A model at the desk, shown what an MCP client would show it.
import type { CallToolResult } from "@modelcontextprotocol/server";
import type { App } from "../../lib/app/mod.ts";
import { sayIn } from "../../lib/i18n/prose.ts";
import { instructionsFor } from "../../lib/mcp/instructions.ts";
import { textOf } from "../../lib/mcp/result.ts";
import { addUp, type Agent, type Spending } from "../run.ts";
import { START } from "../stage.ts";
import { complete, type Endpoint, parseJson, RequestRefused, type Turn } from "./chat.ts";

export function toolsOf({ registry, local }: App): object[] {
  return registry.published(local).map(({ name, description, inputSchema: parameters }) => (
    { type: "function", function: { name, description, parameters } }
  ));
}

export function opening({ local, runtime: { config } }: App, prompt: string): object[] {
  const role = {
    en: `You help a support team. Use the tools, then answer the user. It is now ${START}.`,
    ru: `Вы помогаете команде поддержки. Пользуйтесь инструментами, затем ответьте пользователю. Сейчас ${START}.`,
  };
  const content = [role, instructionsFor(local)].map(sayIn(config.locale)).join("\n\n");
  return [{ role: "system", content }, { role: "user", content: prompt }];
}

function assistantMessage({ text, calls, extras }: Turn): object {
  const tool_calls = calls.map(({ id, name, arguments: written }, index) => ({
    id,
    type: "function",
    // Many endpoints refuse a history that holds a broken name or broken JSON, though they wrote it.
    function: {
      name: name.replace(/[^\w-]/g, "_").slice(0, 64) || "_",
      arguments: parseJson(written) === undefined ? "{}" : written,
    },
    ...extras.calls[index],
  }));
  return { role: "assistant", content: text || null, tool_calls, ...extras.message };
}

/** A tool's message can hold only text, so pictures follow in one of the user's. */
function pictureMessages(results: CallToolResult[]): object[] {
  const content = results.flatMap((result) => result.content).flatMap((block) =>
    block.type === "image"
      ? [{ type: "image_url", image_url: { url: `data:${block.mimeType};base64,${block.data}` } }]
      : []
  );
  return content.length > 0 ? [{ role: "user", content }] : [];
}

/** A local reasoning model thinks aloud before it answers, and its chat template may hold the opening tag. */
function withoutThoughts(text: string): string {
  return text.split("</think>").at(-1)!.trim();
}

export function modelAgent(endpoint: Endpoint): Agent {
  const { settings: { maxTurns, resultField, locale }, signal } = endpoint;
  return async (trial) => {
    const [messages, tools] = [opening(trial.app, trial.prompt), toolsOf(trial.app)];
    const spent: Spending[] = [];
    while (spent.length < maxTurns) {
      let turn: Turn;
      try {
        turn = await complete(endpoint, messages, tools);
      } catch (error) {
        // A refused first request is a fault of the setup; a later one comes of what the model did.
        if (!(error instanceof RequestRefused) || spent.length === 0) throw error;
        return { answer: "", spending: addUp(spent), stopped: error.prose[locale] };
      }
      spent.push(turn.spending);
      if (turn.calls.length === 0) return { answer: withoutThoughts(turn.text), spending: addUp(spent) };
      messages.push(assistantMessage(turn));
      const results: CallToolResult[] = [];
      for (const { id, name, arguments: written } of turn.calls) {
        const args = parseJson(written);
        const result = args === undefined
          ? trial.refuseMalformed(name, written)
          : await trial.call(name, args, { textOnly: resultField === "text", signal });
        const content = result.structuredContent ? JSON.stringify(result.structuredContent) : textOf(result);
        messages.push({ role: "tool", tool_call_id: id, content });
        results.push(result);
      }
      messages.push(...pictureMessages(results));
    }
    return { answer: "", spending: addUp(spent), stopped: `EVAL_MAX_TURNS=${maxTurns}` };
  };
}
