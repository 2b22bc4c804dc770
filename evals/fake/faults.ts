import { HOUR, systemClock } from "../../lib/clock.ts";
import { createRandom } from "../projects/random.ts";
import { ApiError } from "./call.ts";
import { failure } from "./envelope.ts";
import { type LoggedRequest, matches, type RequestMatch } from "./traffic.ts";
import type { Wire } from "./wire.ts";

const FAULT_KINDS = [
  "timeout",
  "reset",
  "rate_limit",
  "error",
  "html",
  "cut_body",
  "redirect",
  "oversize",
] as const;

export interface Fault {
  /**
   * `timeout` hangs until the caller aborts, `reset` rejects as `fetch` does, `rate_limit` is a 429, `error` is
   * `status` as an API error, `html` is a proxy's error page, `cut_body` ends in mid-JSON, `redirect` is a 302
   * (followed inside the fake, headers and all, unless the request forbids that),
   * and `oversize` streams a 64 MiB body.
   */
  kind: typeof FAULT_KINDS[number];
  on?: RequestMatch;
  /** How many requests it hits. Default: 1. `Infinity` lasts until it is removed. */
  times?: number;
  /** How many matching requests pass first. */
  skip?: number;
  /** Whether the request is carried out before the fault. Default: only for `cut_body` and `oversize`. */
  afterEffect?: boolean;
  /** For `error` (default 500), `html` (502) and `redirect` (302). */
  status?: number;
  /** For `error` and `rate_limit`: a real HTTP status (default), or an error inside HTTP 200. */
  channel?: "http" | "envelope";
  /** The `Retry-After` header: seconds or an HTTP date. Default: none. */
  retryAfter?: number | string;
  /** For `redirect`. Default: `/moved` on the same origin. */
  location?: string;
}

export interface RandomFaults {
  seed: number;
  /** The share of requests that fail, from 0 to 1. */
  rate: number;
  /** Default: all of them. */
  kinds?: readonly Fault["kind"][];
  on?: RequestMatch;
}

/** Says which fault, if any, hits a request. */
export type FaultRule = (request: LoggedRequest) => Fault | undefined;

export function countedRule(fault: Fault): FaultRule {
  const { skip = 0, times = 1 } = fault;
  let seen = 0;
  return (request) => matches(fault.on, request) && ++seen > skip && seen <= skip + times ? fault : undefined;
}

export function randomRule({ seed, rate, kinds = FAULT_KINDS, on }: RandomFaults): FaultRule {
  const random = createRandom(seed);
  return (request) => {
    if (!matches(on, request) || !random.chance(rate)) return undefined;
    const kind = random.pick(kinds);
    return {
      kind,
      // A rate limit or a redirect means that the request was turned away.
      afterEffect: kind !== "rate_limit" && kind !== "redirect" && random.chance(0.5),
      status: kind === "redirect" ? 302 : random.pick([500, 502, 503, 504]),
      channel: random.pick(["http", "envelope"] as const),
      retryAfter: random.pick([undefined, 1]),
    };
  };
}

export function takesEffect({ kind, afterEffect }: Fault): boolean {
  return afterEffect ?? (kind === "cut_body" || kind === "oversize");
}

function oversizeBody(): ReadableStream<Uint8Array> {
  const mebibyte = new Uint8Array(2 ** 20).fill(0x20);
  let left = 64;
  return new ReadableStream({ pull: (body) => left-- > 0 ? body.enqueue(mebibyte) : body.close() });
}

/** The response that the fault gives in place of the true one. */
export async function strike(fault: Fault, logged: LoggedRequest, wire: Wire, signal: AbortSignal): Promise<Response> {
  const retry: Record<string, string> = fault.retryAfter === undefined ? {} : { "Retry-After": `${fault.retryAfter}` };
  const json = { "Content-Type": "application/json" };
  switch (fault.kind) {
    case "timeout":
    case "reset":
      // The timer keeps the process alive, as an open socket would.
      if (fault.kind === "timeout") await systemClock.sleep(HOUR, signal);
      throw new TypeError("fetch failed: connection reset by peer");
    case "rate_limit":
    case "error": {
      logged.error = fault.kind === "rate_limit" ? 429 : fault.status ?? 500;
      const error = new ApiError(logged.error, "Не удалось выполнить запрос.");
      return failure(error, { ...wire, errorChannel: fault.channel ?? "http" }, retry);
    }
    case "html": {
      const init = { status: fault.status ?? 502, headers: { "Content-Type": "text/html", ...retry } };
      return new Response("<html><head><title>Bad Gateway</title></head><body><h1>nginx</h1></body></html>", init);
    }
    case "cut_body":
      return new Response('{"success":true,"data":{"i', { headers: json });
    case "redirect":
      return Response.redirect(new URL(fault.location ?? "/moved", logged.url), fault.status ?? 302);
    case "oversize":
      return new Response(oversizeBody(), { headers: json });
  }
}
