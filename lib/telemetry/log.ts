import type { Clock } from "../clock.ts";
import { SERVICE_NAME } from "../version.ts";
import { LOG_LEVELS, type LogFields, type LogLevel, type Observer, type Operation, type Span } from "./observer.ts";

export interface LogOptions {
  level: LogLevel;
  clock: Clock;
  /** Takes one JSON line. */
  write: (line: string) => void;
}

const FINISHED: Record<Operation, LogLevel> = { request: "debug", tool: "info", upstream: "debug" };

/** An observer that writes JSON lines, one of them as each span ends. */
export function createLog({ level: least, clock, write }: LogOptions): Observer {
  function observer(requestId: string | undefined): Observer {
    const log = (level: LogLevel, event: string, fields?: LogFields): void => {
      if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(least)) return;
      const timestamp = new Date(clock.now()).toISOString();
      write(
        JSON.stringify({ timestamp, level, service: SERVICE_NAME, event, request_id: requestId ?? null, ...fields }),
      );
    };
    return {
      log,
      count(): void {},
      start(operation, name, options): Span {
        const child = observer(options?.requestId ?? requestId ?? crypto.randomUUID());
        const began = performance.now();
        const end = (outcome: string): void =>
          child.log(FINISHED[operation], `${operation}_finished`, {
            name,
            outcome,
            duration_ms: Math.round(performance.now() - began),
          });
        return { ...child, end };
      },
    };
  }
  return observer(undefined);
}

/** Where a bug happened, without its message, which may quote a customer or a token. */
export function bugFields(error: unknown): LogFields {
  if (!(error instanceof Error)) return { error: typeof error };
  const frames = error.stack?.slice(String(error).length).trim().split(/\n\s*/).slice(0, 5);
  return { error: error.name, stack: frames?.join(" | ") };
}
