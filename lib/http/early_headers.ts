import { SECOND } from "../clock.ts";

/** Every answer whose status is not 200 is ready well before this. */
const PATIENCE_MS = 250;

/** Proxies cut a connection that stays silent for a minute. */
export const KEEP_ALIVE_MS = 15 * SECOND;

const SPACE = 0x20;

/**
 * Gives a quick JSON answer as it is. For a slow one it sends the headers now and the body when it is ready, because
 * `Deno.serve` notices a dropped connection only while it is sending, unless the whole request came in one small read.
 * JSON may begin with spaces, and those keep a long wait alive.
 */
export function withEarlyHeaders(
  answer: Promise<Response>,
  onDropped: () => void,
  { patienceMs = PATIENCE_MS, keepAliveMs = KEEP_ALIVE_MS }: { patienceMs?: number; keepAliveMs?: number } = {},
): Promise<Response> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(bodyLater(answer, onDropped, keepAliveMs)), patienceMs);
    answer.then(resolve, reject).finally(() => clearTimeout(timer));
  });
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
