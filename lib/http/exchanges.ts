import type { Server } from "@modelcontextprotocol/server";
import type { Prose } from "../i18n/prose.ts";
import type { McpService } from "../mcp/server.ts";
import type { Observer } from "../telemetry/observer.ts";
import type { Caller } from "./caller.ts";
import { Eras, type Posted } from "./eras.ts";
import type { Slot, Slots } from "./limits/slots.ts";
import { isRequest, type Message } from "./messages.ts";
import { Refusal } from "./refusal.ts";
import { CANCELLED, type RunningCall, RunningCalls, WAIT_CUT_SHORT } from "./running_calls.ts";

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

/** One posted body, from its wait for a slot to its last event. */
class Run implements RunningCall {
  readonly sender: string;
  readonly messages: Message[];
  waits = 0;
  readonly #stopper = new AbortController();
  readonly #stopped = Promise.withResolvers<undefined>();
  #reason?: Prose;
  #slot?: Slot;
  #server?: Server;

  constructor(private readonly exchange: Exchange, private readonly shared: Shared) {
    this.sender = exchange.sender;
    this.messages = exchange.messages;
  }

  async answer(): Promise<Answer> {
    const { signal } = this.exchange;
    this.shared.running.add(this);
    signal.addEventListener("abort", this.#dropped);
    if (signal.aborted) this.#dropped();
    let response: Response | undefined;
    try {
      response = await this.#respond();
    } finally {
      if (!response || !isEventStream(response)) this.#finish();
    }
    if (response) return isEventStream(response) ? this.#stream(response) : { response };
    const errors = this.#errors();
    return {
      response: Response.json(Array.isArray(this.exchange.body) ? errors : errors[0] ?? null),
      ended: Promise.resolve("cancelled"),
    };
  }

  stop(reason: Prose): void {
    this.#reason ??= reason;
    this.#stopper.abort();
    this.#stopped.resolve(undefined);
    // Closing aborts the signal of every handler that is still at work, and ends an event stream.
    void this.#server?.close();
  }

  readonly #dropped = (): void => this.stop(CANCELLED);

  readonly #whileWaiting = <T>(work: () => Promise<T>): Promise<T> => {
    if (this.shared.closing) this.stop(WAIT_CUT_SHORT);
    this.waits++;
    return this.#slot!.whileWaiting(work).finally(() => this.waits--);
  };

  /** Nothing if it was stopped first. */
  async #respond(): Promise<Response | undefined> {
    const { service, slots, eras } = this.shared;
    const { caller: { token, access }, observer } = this.exchange;
    // A notification does no work, and a cancellation must get through when every slot is taken.
    const needsSlot = this.messages.some(isRequest);
    if (needsSlot) this.#slot = await slots.take(token, this.#stopper.signal);
    if (this.#reason) return undefined;
    if (needsSlot && !this.#slot) throw new Refusal("too_many_concurrent_requests");
    this.#server = service.createServer({
      transport: "http",
      token,
      access,
      observer,
      whileWaiting: this.#whileWaiting,
    });
    return await Promise.race([this.#stopped.promise, eras.answer(this.exchange, this.#server)]);
  }

  #stream(events: Response): Answer {
    const flush = (controller: TransformStreamDefaultController<Uint8Array>): void => {
      for (const error of this.#errors()) {
        controller.enqueue(new TextEncoder().encode(`event: message\ndata: ${JSON.stringify(error)}\n\n`));
      }
    };
    // The buffer has no bound, so that a client who stops reading cannot keep the slot. One answer is small.
    const { readable, writable } = new TransformStream({ flush }, {}, { highWaterMark: Infinity });
    const ended = events.body!.pipeTo(writable).catch(this.#dropped).then(() => {
      this.#finish();
      return this.#reason ? "cancelled" : "ok";
    });
    return { response: new Response(readable, events), ended };
  }

  /** Whoever still listens to a call that was stopped is told so, instead of waiting out a timeout. */
  #errors(): unknown[] {
    if (!this.#reason) return [];
    const error = { code: REQUEST_CANCELLED, message: this.#reason[this.shared.service.runtime.config.locale] };
    return this.messages.filter(isRequest).map(({ id }) => ({ jsonrpc: "2.0", id, error }));
  }

  /** A server that has answered holds nothing but memory, and closing it would only cost time. */
  #finish(): void {
    this.exchange.signal.removeEventListener("abort", this.#dropped);
    this.#slot?.release();
    this.shared.running.delete(this);
  }
}

interface Shared {
  service: McpService;
  slots: Slots;
  eras: Eras;
  running: RunningCalls;
  closing: boolean;
}

/** Runs each posted body on a server of its own, within the concurrency limits, and cleans up however it ends. */
export class Exchanges {
  readonly #shared: Shared;

  constructor(service: McpService, slots: Slots) {
    this.#shared = { service, slots, eras: new Eras(), running: new RunningCalls(), closing: false };
  }

  get closing(): boolean {
    return this.#shared.closing;
  }

  serve(exchange: Exchange): Promise<Answer> {
    for (const { method, params } of exchange.messages) {
      if (method === "notifications/cancelled") this.#shared.running.cancel(exchange.sender, params?.requestId);
    }
    if (this.closing) return Promise.reject(new Refusal("shutting_down"));
    return new Run(exchange, this.#shared).answer();
  }

  /** Refuses new work, and resolves when the running calls have been answered. */
  close(): Promise<void> {
    this.#shared.closing = true;
    return this.#shared.running.drain();
  }
}

export function isEventStream(response: Response): boolean {
  return response.headers.get("content-type") === "text/event-stream";
}
