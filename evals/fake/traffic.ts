import { systemClock } from "../../lib/clock.ts";
import type { Params, Upload } from "./call.ts";
import type { Route } from "./routes.ts";

export interface LoggedRequest extends Omit<Route, "handle"> {
  method: string;
  url: string;
  /** The query of a GET, or the form of a POST. */
  params: Params;
  file?: Upload;
  /** The token that came with it, if any. */
  token: string | null;
  /** When it arrived, on the fake's clock. */
  at: number;
  /** 1 + the depth of the deepest request that had finished when this one began. */
  depth: number;
  /** The HTTP status; 0 while there is no response. */
  status: number;
  /** The API's error code, on whichever channel it went. */
  error?: number;
  /** Whether a write was carried out, whatever the caller was then told. */
  changed: boolean;
  aborted: boolean;
  /** The kind of the fault that hit it. */
  fault?: string;
}

/** An endpoint such as `/dialog/close`, a predicate, or nothing for every request. */
export type RequestMatch = string | ((request: LoggedRequest) => boolean) | undefined;

export function matches(match: RequestMatch, request: LoggedRequest): boolean {
  return typeof match === "string" ? request.endpoint === match : match?.(request) ?? true;
}

/** What the fake has seen since the last reset. */
export class Traffic {
  readonly requests: LoggedRequest[] = [];
  count = 0;
  inFlight = 0;
  peak = 0;
  deepest = 0;
  #deepestFinished = 0;
  #resets = 0;

  constructor(private readonly keepsLog: boolean) {}

  /** Sets the request's depth, and returns the function to call when it ends. */
  begin(request: LoggedRequest): () => void {
    const resets = this.#resets;
    request.depth = this.#deepestFinished + 1;
    this.deepest = Math.max(this.deepest, request.depth);
    this.peak = Math.max(this.peak, ++this.inFlight);
    this.count++;
    if (this.keepsLog) this.requests.push(request);
    return () => {
      this.inFlight--;
      if (resets === this.#resets) this.#deepestFinished = Math.max(this.#deepestFinished, request.depth);
    };
  }

  reset(): void {
    this.requests.length =
      this.count =
      this.peak =
      this.deepest =
      this.#deepestFinished =
        0;
    this.#resets++;
  }
}

const QUIET_TURNS = 4;

/**
 * Returns a gate that opens for all who wait at it once nobody has come for a few turns of the event loop.
 * It counts turns, not time, so a busy machine does not split a round in two.
 */
export function createLockStep(): () => Promise<void> {
  let round: Promise<void> | undefined;
  let quietTurns = 0;
  async function untilQuiet(): Promise<void> {
    while (quietTurns++ < QUIET_TURNS) await systemClock.sleep(1);
    round = undefined;
  }
  return () => {
    quietTurns = 0;
    return round ??= untilQuiet();
  };
}
