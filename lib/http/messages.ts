import type { RequestId } from "@modelcontextprotocol/server";

/** The little that the HTTP layer reads of a JSON-RPC message. The SDK validates it, later. */
export interface Message {
  id?: RequestId;
  method?: unknown;
  params?: { requestId?: unknown; _meta?: Record<string, unknown> };
}

/** The messages of a body, which is one message or a batch. */
export function messagesOf(body: unknown): Message[] {
  return (Array.isArray(body) ? body : [body]).map((message) => message ?? {});
}

/** Whether the message waits for an answer. */
export function isRequest(message: Message): boolean {
  return message.id !== undefined && message.method !== undefined;
}
