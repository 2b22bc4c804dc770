import { type Clock, MINUTE } from "../clock.ts";
import type { Caller } from "./caller.ts";
import { KEEP_ALIVE_MS } from "./early_headers.ts";
import { Slots } from "./limits/slots.ts";
import { Refusal } from "./refusal.ts";

/** A team shares one token, and each of its older hosts holds one stream. */
const STREAM_LIMITS = { total: 1024, perToken: 64 };
const IDLE_MS = 30 * MINUTE;
const MAX_UNREAD_BYTES = 4 * 1024 * 1024;

const encoder = new TextEncoder();

/**
 * The downward half of the 2024 HTTP+SSE transport. It holds no MCP state: each posted message is served like a request
 * to /mcp, and the events of its answer are copied here.
 */
class EventStream {
  readonly id = crypto.randomUUID();
  readonly #closed = new AbortController();
  readonly #relays = new Set<Promise<void>>();
  #controller!: ReadableStreamDefaultController<Uint8Array>;
  #usedAt: number;

  readonly body = new ReadableStream<Uint8Array>({
    start: (controller) => void (this.#controller = controller),
    cancel: () => this.#closed.abort(),
  }, new ByteLengthQueuingStrategy({ highWaterMark: MAX_UNREAD_BYTES }));

  constructor(readonly opener: Caller, private readonly clock: Clock) {
    this.#usedAt = clock.now();
    this.#write(encoder.encode(`event: endpoint\ndata: /messages?sessionId=${this.id}\n\n`));
    void this.#keepAlive();
  }

  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  /** Each chunk of `events` is a whole event, so answers that overlap do not mix. */
  async relay(events: ReadableStream<Uint8Array>): Promise<void> {
    const copying = this.#copy(events);
    this.#relays.add(copying);
    await copying;
    this.#relays.delete(copying);
    this.#usedAt = this.clock.now();
  }

  /** Closes after the answers that are on their way. */
  async finish(): Promise<void> {
    await Promise.all(this.#relays);
    this.close();
  }

  close(): void {
    if (this.closed.aborted) return;
    this.#controller.close();
    this.#closed.abort();
  }

  async #copy(events: ReadableStream<Uint8Array>): Promise<void> {
    for await (const event of events) this.#write(event);
  }

  #write(event: Uint8Array): void {
    if (this.closed.aborted) return;
    this.#controller.enqueue(event);
    if (this.#controller.desiredSize! >= 0) return;
    this.#controller.error(new Error("The client stopped reading its event stream"));
    this.#closed.abort();
  }

  async #keepAlive(): Promise<void> {
    while (!this.closed.aborted) {
      await this.clock.sleep(KEEP_ALIVE_MS, this.closed).catch(() => {});
      if (this.#relays.size === 0 && this.clock.now() - this.#usedAt >= IDLE_MS) this.close();
      this.#write(encoder.encode(": keepalive\n\n"));
    }
  }
}

export class EventStreams {
  readonly #open = new Map<string, EventStream>();
  readonly #slots: Slots;

  constructor(private readonly clock: Clock) {
    this.#slots = new Slots(STREAM_LIMITS, clock);
  }

  get size(): number {
    return this.#open.size;
  }

  /** The stream lasts until its reader cancels it, `dropped` aborts or it has been idle for half an hour. */
  open(caller: Caller, dropped: AbortSignal): Response {
    const slot = this.#slots.tryTake(caller.token);
    if (!slot) throw new Refusal("too_many_streams");
    const stream = new EventStream(caller, this.clock);
    this.#open.set(stream.id, stream);
    stream.closed.addEventListener("abort", () => {
      this.#open.delete(stream.id);
      slot.release();
    });
    dropped.addEventListener("abort", () => stream.close());
    if (dropped.aborted) stream.close();
    return new Response(stream.body, {
      headers: { "Content-Type": "text/event-stream", "Cache-Control": "no-cache", "X-Accel-Buffering": "no" },
    });
  }

  /** Another token's stream is refused exactly like one that does not exist. */
  find(id: string | null, caller: Caller): EventStream {
    const stream = this.#open.get(id ?? "");
    if (stream?.opener.token !== caller.token) throw new Refusal("unknown_session");
    return stream;
  }

  async close(): Promise<void> {
    await Promise.all(this.#open.values().map((stream) => stream.finish()));
  }
}
