export const LOG_LEVELS = ["debug", "info", "warn", "error"] as const;
export type LogLevel = typeof LOG_LEVELS[number];

/** Ids, names of ours and figures. Never a token, a message's text or anything else that a user typed. */
export type LogFields = Readonly<Record<string, string | number | boolean | undefined>>;

/** An HTTP request holds tool calls, and a tool call holds requests to Teletype. */
export type Operation = "request" | "tool" | "upstream";
export type Counter = "retry" | "cache_hit" | "cache_miss" | "refusal";

interface StartOptions {
  /** Marks this span's log lines and its children's. */
  requestId?: string;
  /** The caller's W3C trace context. */
  traceparent?: string;
}

/**
 * Logs, metrics and traces behind one handle, which is passed down a call. Names, labels and outcomes become metric
 * labels, so each comes from a fixed set: a tool's name, an endpoint without its id, a refusal's code.
 */
export interface Observer {
  log(level: LogLevel, event: string, fields?: LogFields): void;
  count(counter: Counter, label: string): void;
  start(operation: Operation, name: string, options?: StartOptions): Span;
}

export interface Span extends Observer {
  /** `ok`, or a short code for what went wrong. */
  end(outcome: string): void;
}

export const silentObserver: Span = { log() {}, count() {}, start: () => silentObserver, end() {} };
