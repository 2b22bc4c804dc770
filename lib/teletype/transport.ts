import { type Clock, SECOND } from "../clock.ts";
import type { Fetch } from "../fetch.ts";
import type { Observer } from "../telemetry/observer.ts";
import { type Budget, checkBudget, within } from "./budget.ts";
import { openEnvelope } from "./envelope.ts";
import { failedWith, TeletypeError } from "./errors.ts";
import { checkId, encodeBody, encodeForm } from "./form.ts";
import type { Raw } from "./model.ts";
import { type Lane, Scheduler } from "./scheduler.ts";

const READ_ATTEMPTS = 3;
const RATE_LIMITED_ATTEMPTS = 5;
const RETRY_PAUSE_MS = 500;
/** A changing request leaves this much of the call for finding out what became of it. */
const CHECK_RESERVE_MS = 5 * SECOND;
const SHORTEST_WRITE_MS = 2 * SECOND;

export interface TeletypeOptions {
  baseUrl: string;
  fetch: Fetch;
  clock: Clock;
  requestTimeoutMs: number;
  maxResponseBytes: number;
}

export interface Caller extends Budget {
  token: string;
  tokenHash: string;
  observer: Observer;
  live: boolean;
  scanning: boolean;
  /** Shared by every view of one call. */
  tally: { requests: number };
}

export interface ApiRequest {
  /** Without the id, so that it can label a metric. */
  path: string;
  id?: string;
  query?: Raw;
  form?: Raw;
  file?: File;
  /** One changing endpoint is a GET. */
  method?: "GET";
  paired?: boolean;
}

interface Flight {
  answer: Promise<unknown>;
  waiters: number;
  stop: AbortController;
}

interface Tenant {
  scheduler: Scheduler;
  flights: Map<string, Flight>;
}

/** The one path that every request takes. */
export class Transport {
  readonly #options: TeletypeOptions;
  readonly #tenants = new Map<string, Tenant>();

  constructor(options: TeletypeOptions) {
    this.#options = { ...options, baseUrl: options.baseUrl.replace(/\/+$/, "") };
  }

  /** How many tokens have requests under way or a pause to keep. */
  get busyTokens(): number {
    this.#sweep();
    return this.#tenants.size;
  }

  /** A request that changes nothing, and so may be shared and repeated. */
  async read(caller: Caller, request: ApiRequest): Promise<unknown> {
    const url = this.#urlOf(request);
    for (let attempt = 1;; attempt++) {
      try {
        return await this.#join(caller, request, url);
      } catch (error) {
        const pause = pauseBeforeRetry(error, attempt);
        if (pause === undefined || pause >= caller.timeLeft()) throw error;
        caller.observer.count("retry", request.path);
        if (pause > 0) await this.#options.clock.sleep(pause, caller.signal).catch(() => checkBudget(caller));
      }
    }
  }

  /** A changing request: sent once at most, and never abandoned while it is on its way. */
  async write(caller: Caller, request: ApiRequest): Promise<unknown> {
    const url = this.#urlOf(request);
    const init = { method: request.method ?? "POST", body: encodeBody(request.form ?? {}, request.file) };
    const toStart = { signal: caller.signal, timeLeft: () => caller.timeLeft() - CHECK_RESERVE_MS - SHORTEST_WRITE_MS };
    const tenant = this.#admit(caller.tokenHash, toStart);
    const queued = new AbortController();
    const started = Promise.withResolvers<void>();
    let sent = false;
    const answer = tenant.scheduler.run({ lane: "write", paired: false, signal: queued.signal }, () => {
      started.resolve();
      if (queued.signal.aborted) throw new TeletypeError("out_of_time");
      checkBudget(toStart);
      sent = true;
      const timeoutMs = Math.min(this.#options.requestTimeoutMs, caller.timeLeft() - CHECK_RESERVE_MS);
      return this.#exchange(caller, request.path, url, init, timeoutMs, new AbortController());
    });
    answer.catch(() => {});
    try {
      await within(toStart, started.promise).catch((error) => {
        if (sent) return;
        queued.abort();
        throw error;
      });
      const data = await answer;
      if (data === false) throw new TeletypeError("unreadable");
      return data;
    } catch (error) {
      if (!sent || !(error instanceof TeletypeError) || isRefusal(error)) throw error;
      throw new TeletypeError(error.code, { ...error.details, outcomeUnknown: true });
    } finally {
      // A read that began before the change must not answer a caller who asks after it.
      tenant.flights.clear();
      this.#release(caller.tokenHash);
    }
  }

  async #join(caller: Caller, request: ApiRequest, url: string): Promise<unknown> {
    const { scheduler, flights } = this.#admit(caller.tokenHash, caller);
    const lane = laneOf(caller);
    const key = `${lane} ${url}`;
    let flight = caller.live ? undefined : flights.get(key);
    if (!flight) {
      const stop = new AbortController();
      const answer = scheduler.run(
        { lane, paired: request.paired ?? false, signal: stop.signal },
        () => this.#exchange(caller, request.path, url, {}, this.#options.requestTimeoutMs, stop),
      ).finally(() => {
        if (flights.get(key)?.stop === stop) flights.delete(key);
        this.#release(caller.tokenHash);
      });
      flight = { answer, waiters: 0, stop };
      if (!caller.live) flights.set(key, flight);
    }
    flight.waiters++;
    try {
      return await within(caller, flight.answer);
    } catch (error) {
      if (--flight.waiters === 0) {
        if (flights.get(key) === flight) flights.delete(key);
        flight.stop.abort(new TeletypeError("cancelled"));
      }
      throw error;
    }
  }

  async #exchange(
    caller: Caller,
    path: string,
    url: string,
    init: RequestInit,
    timeoutMs: number,
    stop: AbortController,
  ): Promise<unknown> {
    const { fetch, clock, maxResponseBytes } = this.#options;
    const { token } = caller;
    stop.signal.throwIfAborted();
    // A header could not carry it, and the runtime's complaint would quote it.
    if (!/^[!-~]+$/.test(token)) throw new TeletypeError("unauthorized");
    const headers = { "X-Auth-Token": token, Accept: "application/json", "Cache-Control": "no-cache" };
    const request = new Request(url, { ...init, headers, redirect: "manual", signal: stop.signal });
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    stop.signal.addEventListener("abort", () => reject(stop.signal.reason), { once: true });
    const timer = setTimeout(() => stop.abort(new TeletypeError("timeout")), timeoutMs);
    const span = caller.observer.start("upstream", path);
    caller.tally.requests++;
    try {
      fetch(request)
        .then((response) => openEnvelope(response, { maxBytes: maxResponseBytes, now: clock.now(), token }))
        .then(resolve, reject);
      const data = await promise;
      span.end("ok");
      return data;
    } catch (error) {
      const failure = error instanceof TeletypeError ? error : new TeletypeError("network");
      span.end(failure.code);
      throw failure;
    } finally {
      clearTimeout(timer);
    }
  }

  #urlOf({ path, id, query }: ApiRequest): string {
    const search = query ? encodeForm(query).toString() : "";
    const segment = id === undefined ? "" : `/${encodeURIComponent(checkId(id))}`;
    return `${this.#options.baseUrl}${path}${segment}${search && `?${search}`}`;
  }

  #admit(tokenHash: string, budget: Budget): Tenant {
    checkBudget(budget);
    let tenant = this.#tenants.get(tokenHash);
    if (!tenant) {
      this.#sweep();
      tenant = { scheduler: new Scheduler(this.#options.clock), flights: new Map() };
      this.#tenants.set(tokenHash, tenant);
    }
    const retryAfterMs = tenant.scheduler.pauseLeft;
    if (retryAfterMs >= budget.timeLeft()) throw new TeletypeError("rate_limited", { retryAfterMs });
    return tenant;
  }

  #release(tokenHash: string): void {
    if (this.#tenants.get(tokenHash)?.scheduler.idle) this.#tenants.delete(tokenHash);
  }

  #sweep(): void {
    for (const tokenHash of this.#tenants.keys()) this.#release(tokenHash);
  }
}

function laneOf({ live, scanning }: Caller): Lane {
  if (live) return scanning ? "write_scan" : "write";
  return scanning ? "scan" : "read";
}

/** Only a 4xx proves that nothing was changed. */
function isRefusal({ code, details: { status = 0 } }: TeletypeError): boolean {
  return code === "unauthorized" || (status >= 400 && status < 500 && code !== "timeout");
}

function pauseBeforeRetry(error: unknown, attempt: number): number | undefined {
  // The scheduler makes this pause, for all of the token's requests.
  if (failedWith(error, "rate_limited")) return attempt < RATE_LIMITED_ATTEMPTS && error.details.status ? 0 : undefined;
  if (attempt >= READ_ATTEMPTS || !failedWith(error, "server_error", "network", "timeout", "unreadable")) return;
  return error.details.retryAfterMs ?? RETRY_PAUSE_MS * attempt;
}
