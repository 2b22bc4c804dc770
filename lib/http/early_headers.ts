import { SECOND } from "../clock.ts";

/** At most this long. An answer whose status is not 200 is ready before any timer can fire. */
const PATIENCE_MS = 250;

/** Proxies cut a connection that stays silent for a minute. */
export const KEEP_ALIVE_MS = 15 * SECOND;

const SPACE = 0x20;

/**
 * Gives a quick JSON answer as it is. For a slow one it sends the headers now and the body when it is ready, because
 * `Deno.serve` notices a dropped connection only while it is sending, unless the whole request came in one small read.
 * JSON may begin with spaces, and those keep a long wait alive.
 */
export class EarlyHeaders {
  readonly #pending = new Set<() => void>();
  /** One for all: a timer for each call would slow the quick ones. */
  #timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly keepAliveMs: number = KEEP_ALIVE_MS) {}

  send(answer: Promise<Response>, onDropped: () => void): Promise<Response> {
    return new Promise((resolve, reject) => {
      const begin = (): void => resolve(bodyLater(answer, onDropped, this.keepAliveMs));
      this.#pending.add(begin);
      this.#timer ??= setTimeout(() => this.flush(), PATIENCE_MS);
      answer.finally(() => this.#pending.delete(begin)).then(resolve, reject);
    });
  }

  /** Begins every answer that is still pending, and stops the timer. */
  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const begin of this.#pending) begin();
    this.#pending.clear();
  }
}

function bodyLater(answer: Promise<Response>, onDropped: () => void, keepAliveMs: number): Response {
  let timer: ReturnType<typeof setInterval>;
  const body = new ReadableStream<Uint8Array>({
    async start(controller): Promise<void> {
      timer = setInterval(() => controller.enqueue(Uint8Array.of(SPACE)), keepAliveMs);
      try {
        controller.enqueue(await (await answer).bytes());
        controller.close();
      } finally {
        clearInterval(timer);
      }
    },
    cancel(): void {
      clearInterval(timer);
      onDropped();
    },
  });
  return new Response(body, { headers: { "Content-Type": "application/json", "X-Accel-Buffering": "no" } });
}
