import type { Server } from "@modelcontextprotocol/server";
import type { McpService } from "../mcp/server.ts";
import type { Observer } from "../telemetry/observer.ts";
import type { Caller } from "./caller.ts";
import { Eras, type Posted } from "./eras.ts";
import type { Slot, Slots } from "./limits/slots.ts";
import { isRequest, type Message } from "./messages.ts";
import { Refusal } from "./refusal.ts";
import { type RunningCall, RunningCalls } from "./running_calls.ts";

export interface Exchange extends Posted {
  caller: Caller;
  /** As close as the transport comes to naming one client. A cancellation reaches only its own sender's calls. */
  sender: string;
  observer: Observer;
  /** Aborts when nobody is left to read the answer. */
  signal: AbortSignal;
}

export interface Answer {
  response: Response;
  /** Resolves with the outcome, if that is not simply the response's status, once the work has ended. */
  ended?: Promise<string>;
}

const REQUEST_CANCELLED = -32800;

/** Runs each posted body on a server of its own, within the concurrency limits, and cleans up however it ends. */
export class Exchanges {
  readonly #eras = new Eras();
  readonly #running = new RunningCalls();
  #closing = false;

  constructor(private readonly service: McpService, private readonly slots: Slots) {}

  get closing(): boolean {
    return this.#closing;
  }

  async serve(exchange: Exchange): Promise<Answer> {
    const { caller: { token, access }, sender, messages, observer, signal } = exchange;
    for (const { method, params } of messages) {
      if (method === "notifications/cancelled") this.#running.cancel(sender, params?.requestId);
    }
    if (this.#closing) throw new Refusal("shutting_down");

    const stopper = new AbortController();
    const stopped = Promise.withResolvers<undefined>();
    let slot: Slot | undefined;
    let server: Server | undefined;
    const stop = (): void => {
      stopper.abort();
      stopped.resolve(undefined);
    };
    const call: RunningCall = { sender, messages, waits: 0, stop };
    const whileWaiting = <T>(work: () => Promise<T>): Promise<T> => {
      if (this.#closing) stop();
      call.waits++;
      return slot!.whileWaiting(work).finally(() => call.waits--);
    };
    const finish = (): void => {
      signal.removeEventListener("abort", stop);
      // Closing aborts the signal of every handler that is still at work.
      void server?.close();
      slot?.release();
      this.#running.delete(call);
    };
    this.#running.add(call);
    signal.addEventListener("abort", stop);
    if (signal.aborted) stop();

    let streaming = false;
    try {
      // A notification does no work, and a cancellation must get through when every slot is taken.
      const needsSlot = messages.some(isRequest);
      if (needsSlot) slot = await this.slots.take(token, stopper.signal);
      if (stopper.signal.aborted) return cancelled(messages);
      if (needsSlot && !slot) throw new Refusal("too_many_concurrent_requests");

      server = this.service.createServer({ transport: "http", token, access, observer, whileWaiting });
      const response = await Promise.race([stopped.promise, this.#eras.answer(exchange, server)]);
      if (!response) return cancelled(messages);
      streaming = isEventStream(response);
      if (!streaming) return { response };

      void stopped.promise.then(finish);
      // The buffer has no bound, so that a client who stops reading cannot keep the slot. One answer is small.
      const { readable, writable } = new TransformStream({}, {}, { highWaterMark: Infinity });
      const ended = response.body!.pipeTo(writable).catch(stop).then(() => {
        finish();
        return stopper.signal.aborted ? "cancelled" : "ok";
      });
      return { response: new Response(readable, response), ended };
    } finally {
      if (!streaming) finish();
    }
  }

  /** Refuses new work, and resolves when the running calls have been answered. */
  close(): Promise<void> {
    this.#closing = true;
    return this.#running.drain();
  }
}

export function isEventStream(response: Response): boolean {
  return response.headers.get("content-type") === "text/event-stream";
}

/** The request that carried a cancelled call is still open, and must be answered with something. */
function cancelled(messages: Message[]): Answer {
  const error = { code: REQUEST_CANCELLED, message: "Request cancelled" };
  return {
    response: Response.json({ jsonrpc: "2.0", id: messages[0]?.id ?? null, error }),
    ended: Promise.resolve("cancelled"),
  };
}
