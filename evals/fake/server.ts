import type { Clock } from "../../lib/clock.ts";
import type { Fetch } from "../../lib/fetch.ts";
import { touch } from "../projects/lookup.ts";
import { followClock } from "../projects/scenario.ts";
import type { FakeProject } from "../projects/types.ts";
import { ApiError, type Behaviour, USUAL_BEHAVIOUR } from "./call.ts";
import { failure, success } from "./envelope.ts";
import {
  countedRule,
  type Fault,
  type FaultRule,
  type RandomFaults,
  randomRule,
  strike,
  takesEffect,
} from "./faults.ts";
import { FILES_PATH, serveFile } from "./files.ts";
import { paramsOf, readForm } from "./form.ts";
import { createLimiter, PAIR_ENDPOINTS, PAIR_LIMIT, type RateLimit } from "./limits.ts";
import { type Route, route } from "./routes.ts";
import { createLockStep, type LoggedRequest, matches, type RequestMatch, Traffic } from "./traffic.ts";
import { resolveWire, type Wire, type WireOption } from "./wire.ts";

export interface FakeOptions extends Partial<Behaviour> {
  project?: FakeProject;
  /** Several projects, told apart by their tokens. Give each its own seed. */
  projects?: FakeProject[];
  clock: Clock;
  wire?: WireOption;
  /** A pause on `clock` between carrying out a request and answering it. */
  latencyMs?: number;
  /** Answers pending requests together once the caller has gone quiet, which makes `roundTrips()` exact. */
  lockStep?: boolean;
  /** A general limit for each project. Default: none. */
  rateLimit?: RateLimit;
  /** One call in 2 seconds across balance and operators. Default: true. */
  pairLimit?: boolean;
  /** Turn it off where the log would grow without end; the counters still work. Default: true. */
  keepLog?: boolean;
}

/** The request waits for a promise that the hook returns. */
type Hook = (request: LoggedRequest) => unknown;
type Remove = () => void;

function register<T>(set: Set<T>, item: T): Remove {
  set.add(item);
  return () => void set.delete(item);
}

export class FakeTeletype {
  /** A project may be added, removed or given a new token at any time. */
  readonly projects: FakeProject[];
  readonly wire: Wire;
  readonly behaviour: Behaviour;
  latencyMs: number;
  lockStep: boolean;

  readonly #clock: Clock;
  readonly #traffic: Traffic;
  readonly #nextRound = createLockStep();
  readonly #generalLimit?: ReturnType<typeof createLimiter>;
  readonly #pairLimit?: ReturnType<typeof createLimiter>;
  readonly #faults = new Set<FaultRule>();
  readonly #before = new Set<Hook>();
  readonly #after = new Set<Hook>();

  constructor(options: FakeOptions) {
    const { project, projects = [], clock, wire, latencyMs, lockStep, rateLimit, pairLimit, keepLog, ...rest } =
      options;
    this.projects = project ? [project, ...projects] : [...projects];
    if (new Set(this.projects.map(({ token }) => token)).size < this.projects.length) {
      throw new RangeError("Cannot serve two projects with one token: give each its own seed");
    }
    for (const each of this.projects) followClock(each, () => clock.now());
    this.wire = resolveWire(wire);
    const chosen = Object.entries(rest).filter(([, value]) => value !== undefined);
    this.behaviour = { ...USUAL_BEHAVIOUR, ...Object.fromEntries(chosen) };
    this.latencyMs = latencyMs ?? 0;
    this.lockStep = lockStep ?? false;
    this.#clock = clock;
    this.#traffic = new Traffic(keepLog ?? true);
    if (rateLimit) this.#generalLimit = createLimiter(rateLimit);
    if (pairLimit ?? true) this.#pairLimit = createLimiter(PAIR_LIMIT);
  }

  /** The first project. */
  get project(): FakeProject {
    return this.projects[0];
  }

  /** Every request since the last reset, in the order of arrival. */
  get requests(): LoggedRequest[] {
    return this.#traffic.requests;
  }

  requestsTo(match: RequestMatch): LoggedRequest[] {
    return this.requests.filter((request) => matches(match, request));
  }

  /** Requests to endpoints that change data, the failed ones included. */
  writes(): LoggedRequest[] {
    return this.requestsTo((request) => request.write);
  }

  abortedRequests(): LoggedRequest[] {
    return this.requestsTo((request) => request.aborted);
  }

  requestCount(): number {
    return this.#traffic.count;
  }

  /** The longest chain of requests of which each began after the one before had ended. See `lockStep`. */
  roundTrips(): number {
    return this.#traffic.deepest;
  }

  inFlight(): number {
    return this.#traffic.inFlight;
  }

  peakConcurrency(): number {
    return this.#traffic.peak;
  }

  resetRequests(): void {
    this.#traffic.reset();
  }

  /** Of several faults that could hit a request, the one added first does. */
  inject(fault: Fault): Remove {
    return register(this.#faults, countedRule(fault));
  }

  injectRandomly(faults: RandomFaults): Remove {
    return register(this.#faults, randomRule(faults));
  }

  clearFaults(): void {
    this.#faults.clear();
  }

  /** Runs before each matching request is carried out. */
  before(match: RequestMatch, hook: Hook): Remove {
    return register(this.#before, (request) => matches(match, request) && hook(request));
  }

  /** Runs when the answer to each matching request is ready, before the caller gets it. */
  after(match: RequestMatch, hook: Hook): Remove {
    return register(this.#after, (request) => matches(match, request) && hook(request));
  }

  /** Serves `/public/api/v1/…` and `/files/…` on any origin, and treats a redirect as the global `fetch` would. */
  readonly fetch: Fetch = async (request) => {
    const response = await this.#serve(request);
    const location = response.headers.get("Location");
    if (!location || request.redirect === "manual") return response;
    if (request.redirect === "error") throw new TypeError("fetch failed: unexpected redirect");
    return await this.fetch(new Request(location, { headers: request.headers, signal: request.signal }));
  };

  async #serve(request: Request): Promise<Response> {
    request.signal.throwIfAborted();
    const url = new URL(request.url);
    const { handle, ...target } = route(request.method, url.pathname);
    const logged: LoggedRequest = {
      method: request.method,
      ...target,
      url: request.url,
      params: paramsOf(url.searchParams),
      token: request.headers.get("X-Auth-Token") ?? url.searchParams.get("token"),
      at: this.#clock.now(),
      depth: 0,
      status: 0,
      changed: false,
      aborted: false,
    };
    const end = this.#traffic.begin(logged);
    try {
      const response = await this.#exchange(request, logged, handle);
      logged.status = response.status;
      return response;
    } catch (error) {
      logged.aborted = request.signal.aborted;
      throw error;
    } finally {
      end();
    }
  }

  /** As on a real server, a request that has arrived is carried out even if its caller then stops waiting. */
  async #exchange(request: Request, logged: LoggedRequest, handle: Route["handle"]): Promise<Response> {
    const { signal } = request;
    const form = request.method === "POST" ? await readForm(request) : {};
    Object.assign(logged, form);
    for (const hook of [...this.#before]) await unlessAborted(Promise.resolve(hook(logged)), signal);
    const fault = this.#faults.values().map((rule) => rule(logged)).find(Boolean);
    if (fault) logged.fault = fault.kind;
    const answer = !fault || takesEffect(fault) ? this.#answer(logged, form ? handle : refuseBody) : undefined;
    for (const hook of [...this.#after]) await unlessAborted(Promise.resolve(hook(logged)), signal);
    if (this.latencyMs > 0) await this.#clock.sleep(this.latencyMs, signal);
    if (this.lockStep) await this.#nextRound();
    signal.throwIfAborted();
    return fault ? await strike(fault, logged, this.wire, signal) : answer!;
  }

  #answer(logged: LoggedRequest, handle: Route["handle"]): Response {
    const { wire, behaviour } = this;
    const { endpoint, id, params, file, at: now } = logged;
    const refuse = (error: ApiError, headers?: HeadersInit): Response => {
      logged.error = error.code;
      return failure(error, wire, headers);
    };
    if (endpoint === FILES_PATH) return serveFile(this.projects, id);
    if (!handle) return new Response("Not Found", { status: 404 });
    const project = this.projects.find(({ token }) => token === logged.token);
    if (!project) return refuse(new ApiError(401, "Your request was made with invalid credentials."));
    const limited = this.#generalLimit?.(logged) ?? (PAIR_ENDPOINTS.includes(endpoint) && this.#pairLimit?.(logged));
    if (limited) return refuse(new ApiError(429, "Слишком много запросов."), limited);
    followClock(project, () => this.#clock.now());
    try {
      const data = handle({ project, wire, behaviour, origin: new URL(logged.url).origin, now, id, params, file });
      logged.changed = logged.write;
      if (logged.write) touch(project);
      return success(data);
    } catch (error) {
      if (error instanceof ApiError) return refuse(error);
      throw error;
    }
  }
}

function refuseBody(): never {
  throw new ApiError(400, "Тело запроса должно быть формой.");
}

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
