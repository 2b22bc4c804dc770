import { parseAccept } from "hono/utils/accept";
import type { Message } from "./messages.ts";

export type AnswerForm = "json" | "stream";

/** What the MCP specification tells clients to send. */
export const ACCEPT_BOTH = "application/json, text/event-stream";

/** JSON, unless the client asked for progress or takes nothing but a stream. No Accept header is ever refused. */
export function answerForm(accept: string | null, messages: Message[]): AnswerForm {
  const wantsProgress = messages.some((message) => message.params?._meta?.progressToken !== undefined);
  if (accept === ACCEPT_BOTH) return wantsProgress ? "stream" : "json";
  const quality = new Map(parseAccept(accept ?? "").map(({ type, q }) => [type.toLowerCase(), q]));
  // A wildcard is what curl and plain HTTP libraries send, and those expect JSON.
  if (!quality.get("text/event-stream")) return "json";
  if (!(quality.get("application/json") ?? quality.get("application/*") ?? quality.get("*/*"))) return "stream";
  return wantsProgress ? "stream" : "json";
}
