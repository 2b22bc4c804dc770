import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Counter as CounterName, Observer, Operation, Span } from "./observer.ts";

const PREFIX = "teletype_mcp_";

/** From an answer out of the cache to the deadline of a call. */
const BUCKETS_SECONDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 45];

interface Family {
  name: string;
  label: string;
  help: string;
}

const OPERATIONS: Record<Operation, Family> = {
  request: { name: "http_request", label: "route", help: "MCP requests over HTTP" },
  tool: { name: "tool_call", label: "tool", help: "Tool calls" },
  upstream: { name: "upstream_request", label: "endpoint", help: "Requests to Teletype" },
};

const COUNTERS: Record<CounterName, Family> = {
  retry: { name: "upstream_retries", label: "endpoint", help: "Reads from Teletype that were tried again" },
  cache_hit: { name: "cache_hits", label: "cache", help: "Reads answered from memory" },
  cache_miss: { name: "cache_misses", label: "cache", help: "Cacheable reads that went to Teletype" },
  refusal: { name: "refusals", label: "reason", help: "Requests and calls that were refused" },
};

/** A figure that is read at the moment of a scrape. */
export interface Reading {
  name: string;
  help: string;
  read(): number;
}

export interface Metrics {
  observer: Observer;
  /** Everything in Prometheus's text format. */
  scrape(): Promise<Response>;
}

function mapValues<K extends string, T>(families: Record<K, Family>, create: (family: Family) => T): Record<K, T> {
  const entries = Object.entries<Family>(families).map(([key, family]) => [key, create(family)]);
  return Object.fromEntries(entries);
}

export function createMetrics(readings: Reading[]): Metrics {
  const registry = new Registry();
  const registers = [registry];

  const counters = mapValues(COUNTERS, ({ name, label, help }) => {
    const counter = new Counter({ name: `${PREFIX}${name}_total`, help: `${help}.`, labelNames: [label], registers });
    return (value: string): void => counter.inc({ [label]: value });
  });

  const operations = mapValues(OPERATIONS, ({ name, label, help }) => {
    const shared = { labelNames: [label, "outcome"], registers };
    const duration = new Histogram({
      ...shared,
      name: `${PREFIX}${name}_duration_seconds`,
      help: `${help}, by how long they took.`,
      buckets: BUCKETS_SECONDS,
    });
    // Copied from the histogram at a scrape, so that a call pays for one update.
    new Counter({
      ...shared,
      name: `${PREFIX}${name}s_total`,
      help: `${help}.`,
      async collect(): Promise<void> {
        const { values } = await duration.get();
        this.reset();
        for (const { metricName, labels, value } of values) if (metricName?.endsWith("_count")) this.inc(labels, value);
      },
    });
    return (value: string, outcome: string, seconds: number): void =>
      duration.observe({ [label]: value, outcome }, seconds);
  });

  for (const { name, help, read } of readings) {
    new Gauge({
      name: PREFIX + name,
      help,
      registers,
      collect(): void {
        this.set(read());
      },
    });
  }

  const log = (): void => {};
  const count = (counter: CounterName, label: string): void => counters[counter](label);
  function start(operation: Operation, name: string): Span {
    const began = performance.now();
    const end = (outcome: string): void => operations[operation](name, outcome, (performance.now() - began) / 1000);
    return { log, count, start, end };
  }

  return {
    observer: { log, count, start },
    scrape: async () => new Response(await registry.metrics(), { headers: { "Content-Type": registry.contentType } }),
  };
}
