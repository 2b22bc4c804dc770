import type { Server } from "@modelcontextprotocol/server";
import type { Prose } from "../i18n/prose.ts";
import type { McpService } from "../mcp/server.ts";
import type { Observer } from "../telemetry/observer.ts";
import type { Caller } from "./caller.ts";
import { EarlyHeaders } from "./early_headers.ts";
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
  /** The outcome, once the work has ended, which may be long after the response has begun. */
  ended: Promise<string>;
}

const REQUEST_CANCELLED = -32800;

/** One posted body, from its wait for a slot to its last event. */
class Run implements RunningCall {
  readonly sender: string;
  readonly messages: Message[];
  waits = 0;
  readonly #stopper = new AbortController();
  readonly #stopped = Promise.withResolvers<undefined>();
  readonly #ended = Promise.withResolvers<string>();
  #reason?: Prose;
  #slot?: Slot;
  #server?: Server;

  constructor(private readonly exchange: Exchange, private readonly shared: Shared) {
    this.sender = exchange.sender;
    this.messages = exchange.messages;
  }

  async answer(): Promise<Answer> {
    const { signal, form } = this.exchange;
    this.shared.running.add(this);
    signal.addEventListener("abort", this.#dropped);
    if (signal.aborted) this.#dropped();
    await this.#takeSlot();
    const answering = this.#respond();
    const response = await (form === "json" ? this.shared.earlyHeaders.send(answering, this.#dropped) : answering);
    return { response, ended: this.#ended.promise };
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

  /** A notification does no work, and a cancellation must get through when every slot is taken. */
  async #takeSlot(): Promise<void> {
    if (!this.messages.some(isRequest)) return;
    this.#slot = await this.shared.slots.take(this.exchange.caller.token, this.#stopper.signal);
    if (this.#slot || this.#reason) return;
    this.#finish("refused");
    throw new Refusal("too_many_concurrent_requests");
  }

  async #respond(): Promise<Response> {
    let response: Response | undefined;
    try {
      if (!this.#reason) response = await Promise.race([this.#stopped.promise, this.#dispatch()]);
    } catch (error) {
      this.#finish("mcp_handler_failed");
      throw error;
    }
    if (response && isEventStream(response)) return this.#stream(response);
    this.#finish(response?.ok ? "ok" : "protocol_error");
    return response ?? Response.json(Array.isArray(this.exchange.body) ? this.#errors() : this.#errors()[0] ?? null);
  }

  #dispatch(): Promise<Response> {
    const { caller, observer } = this.exchange;
    const { service, eras } = this.shared;
    this.#server = service.createServer({ transport: "http", ...caller, observer, whileWaiting: this.#whileWaiting });
    return eras.answer(this.exchange, this.#server);
  }

  #stream(events: Response): Response {
    const flush = (controller: TransformStreamDefaultController<Uint8Array>): void => {
      for (const error of this.#errors()) {
        controller.enqueue(new TextEncoder().encode(`event: message\ndata: ${JSON.stringify(error)}\n\n`));
      }
    };
    // The buffer has no bound, so that a client who stops reading cannot keep the slot. One answer is small.
    const { readable, writable } = new TransformStream({ flush }, {}, { highWaterMark: Infinity });
    void events.body!.pipeTo(writable).catch(this.#dropped).then(() => this.#finish("ok"));
    return new Response(readable, events);
  }

  /** Whoever still listens to a call that was stopped is told so, instead of waiting out a timeout. */
  #errors(): unknown[] {
    if (!this.#reason) return [];
    const error = { code: REQUEST_CANCELLED, message: this.#reason[this.shared.service.runtime.config.locale] };
    return this.messages.filter(isRequest).map(({ id }) => ({ jsonrpc: "2.0", id, error }));
  }

  /** A server that has answered holds nothing but memory, and closing it would only cost time. */
  #finish(outcome: string): void {
    this.exchange.signal.removeEventListener("abort", this.#dropped);
    // Left pending, it would hold the whole response for as long as anything holds the server.
    this.#stopped.resolve(undefined);
    this.#slot?.release();
    this.shared.running.delete(this);
    this.#ended.resolve(this.#reason ? "cancelled" : outcome);
  }
}

interface Shared {
  service: McpService;
  slots: Slots;
  eras: Eras;
  earlyHeaders: EarlyHeaders;
  running: RunningCalls;
  closing: boolean;
}

/** Runs each posted body on a server of its own, within the concurrency limits, and cleans up however it ends. */
export class Exchanges {
  readonly #shared: Shared;

  constructor(service: McpService, slots: Slots) {
    this.#shared = {
      service,
      slots,
      eras: new Eras(),
      earlyHeaders: new EarlyHeaders(),
      running: new RunningCalls(),
      closing: false,
    };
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
  async close(): Promise<void> {
    this.#shared.closing = true;
    await this.#shared.running.drain();
    this.#shared.earlyHeaders.flush();
  }
}

export function isEventStream(response: Response): boolean {
  return response.headers.get("content-type") === "text/event-stream";
}
