// One request to an OpenAI-compatible `/chat/completions`.
import * as z from "zod";
import { type Clock, MINUTE, SECOND } from "../../lib/clock.ts";
import type { Fetch } from "../../lib/fetch.ts";
import { ExplainedError } from "../../lib/i18n/explained_error.ts";
import { quote, shorten } from "../../lib/text/quote.ts";
import { estimateTokens } from "../../lib/text/tokens.ts";
import type { Spending } from "../run.ts";
import type { ModelSettings } from "./settings.ts";

const TRIES = 6;
const LONGEST_PAUSE_MS = MINUTE;
/** A conversation too long for the model, a picture for a model without eyes, or a tool call it could not form. */
const REFUSALS = [400, 413, 422];

export interface Endpoint {
  settings: ModelSettings;
  fetch: Fetch;
  clock: Clock;
  signal: AbortSignal;
  onProgress(line: string): void;
}

interface ToolCall {
  id: string;
  name: string;
  /** As the model wrote them: not always JSON. */
  arguments: string;
}

export interface Turn {
  text: string;
  calls: ToolCall[];
  /** What else the message and its calls held. Reasoning models want their signatures back. */
  extras: { message: object; calls: object[] };
  spending: Spending;
}

/** The endpoint works, but will not take this request. */
export class RequestRefused extends ExplainedError {}

const completionSchema = z.object({
  choices: z.array(z.object({
    message: z.object({
      content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]).nullish(),
      reasoning_content: z.string().optional().catch(undefined),
      tool_calls: z.array(z.object({
        id: z.string().nullish(),
        function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
        extra_content: z.unknown().optional(),
      })).nullish(),
    }),
  })).min(1),
  usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }).optional().catch(undefined),
});

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function failure({ apiKey }: ModelSettings, status: number, body: string): ExplainedError {
  // Some endpoints repeat the key that they reject.
  const said = quote(shorten(apiKey ? body.replaceAll(apiKey, "***") : body, 400));
  const prose = status === 0
    ? { en: `EVAL_MODEL_BASE_URL did not answer: ${said}`, ru: `EVAL_MODEL_BASE_URL не отвечает: ${said}` }
    : {
      en: `The model's endpoint gave no chat completion (HTTP ${status}): ${said}`,
      ru: `Сервер модели не вернул ответ чата (HTTP ${status}): ${said}`,
    };
  const hint = [401, 403].includes(status)
    ? { en: "Check EVAL_MODEL_API_KEY.", ru: "Проверьте EVAL_MODEL_API_KEY." }
    : undefined;
  return new (REFUSALS.includes(status) ? RequestRefused : ExplainedError)(prose, { hint });
}

interface Reply {
  /** 0 when no answer came. */
  status: number;
  body: string;
  retryAfter?: string | null;
}

async function post({ settings: { url, apiKey, timeoutMs }, fetch, signal }: Endpoint, body: string): Promise<Reply> {
  try {
    const response = await fetch(
      new Request(url, {
        method: "POST",
        headers: { "Content-Type": "application/json", ...apiKey && { Authorization: `Bearer ${apiKey}` } },
        body,
        redirect: "manual",
        signal: AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]),
      }),
    );
    return { status: response.status, body: await response.text(), retryAfter: response.headers.get("Retry-After") };
  } catch (error) {
    signal.throwIfAborted();
    const { message, cause } = error as Error;
    return { status: 0, body: cause instanceof Error ? cause.message : message };
  }
}

async function postPatiently(endpoint: Endpoint, body: string): Promise<Reply> {
  const { clock, signal, onProgress } = endpoint;
  for (let tried = 1;; tried++) {
    const reply = await post(endpoint, body);
    const { status, retryAfter } = reply;
    // Silence is given one more try only: each may take the whole timeout.
    const tries = status === 0 ? 2 : status === 429 || status >= 500 ? TRIES : 1;
    if (tried >= tries) return reply;
    const asked = retryAfter ? Number(retryAfter) * SECOND || Date.parse(retryAfter) - clock.now() : NaN;
    const pause = Math.min(asked > 0 ? asked : 2 ** (tried - 1) * SECOND, LONGEST_PAUSE_MS);
    onProgress(`…    HTTP ${status || "—"}, ${Math.ceil(pause / SECOND)} s`);
    await clock.sleep(pause, signal);
  }
}

function tokensIn(value: unknown): number {
  return estimateTokens(JSON.stringify(value, (key, part) => key === "image_url" ? undefined : part));
}

export async function complete(endpoint: Endpoint, messages: object[], tools: object[]): Promise<Turn> {
  const { model, temperature } = endpoint.settings;
  const { status, body } = await postPatiently(endpoint, JSON.stringify({ model, temperature, messages, tools }));
  const completion = status === 200 ? completionSchema.safeParse(parseJson(body)).data : undefined;
  if (!completion) throw failure(endpoint.settings, status, body);
  const { choices: [{ message }], usage } = completion;
  const { content, reasoning_content } = message;
  const calls = message.tool_calls ?? [];
  const idsAreSound = calls.every(({ id }) => id) && new Set(calls.map(({ id }) => id)).size === calls.length;
  return {
    text: Array.isArray(content) ? content.map(({ text }) => text).join("") : content ?? "",
    calls: calls.map(({ id, function: { name, arguments: given } }, index) => ({
      id: idsAreSound ? id! : `call_${messages.length}_${index}`,
      name,
      arguments: typeof given === "string" ? given.trim() || "{}" : JSON.stringify(given ?? {}),
    })),
    extras: { message: { reasoning_content }, calls: calls.map(({ extra_content }) => ({ extra_content })) },
    spending: {
      turns: 1,
      input_tokens: usage?.prompt_tokens ?? tokensIn([messages, tools]),
      output_tokens: usage?.completion_tokens ?? tokensIn(message),
      tokens_estimated: !usage,
    },
  };
}
