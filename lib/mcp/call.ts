import type { ServerContext } from "@modelcontextprotocol/server";
import type { Connection } from "./context.ts";
import type { Call } from "./pipeline.ts";

/** Progress goes out only under the client's own token, and never after the result. */
export async function withCall<T>(
  connection: Connection,
  { mcpReq }: ServerContext,
  work: (call: Call) => Promise<T>,
): Promise<T> {
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  let answered = false;
  const onProgress = (message: string): void => {
    if (progressToken === undefined || answered) return;
    // A client that has left cannot be told, and the call learns of that through its signal.
    mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress: ++progress, message } })
      .catch(() => {});
  };
  try {
    const given = mcpReq._meta?.traceparent;
    const traceparent = typeof given === "string" ? given : undefined;
    return await work({ connection, signal: mcpReq.signal, onProgress, traceparent });
  } finally {
    answered = true;
  }
}
