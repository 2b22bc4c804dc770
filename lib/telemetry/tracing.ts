import {
  type Context,
  defaultTextMapGetter,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
  type Tracer,
} from "@opentelemetry/api";
import { ExportResultCode, hrTimeToMilliseconds, W3CTraceContextPropagator } from "@opentelemetry/core";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { resourceFromAttributes } from "@opentelemetry/resources";
import {
  BatchSpanProcessor,
  type ReadableSpan,
  SimpleSpanProcessor,
  type SpanExporter,
  type SpanProcessor,
  TracerProvider,
} from "@opentelemetry/sdk-trace";
import type { Observer, Operation, Span } from "./observer.ts";

export interface TracingOptions {
  /** An OTLP/HTTP collector, with or without `/v1/traces`. */
  endpoint?: string;
  /** Whether each span is also written as a JSON line. */
  logSpans: boolean;
  version: string;
  /** Told when spans could not be delivered. */
  log?: Observer["log"];
  /** Where the lines go. Default: stderr, because stdout may carry MCP. */
  write?: (line: string) => void;
}

export interface Tracing {
  observer: Observer;
  /** Sends the spans that are still waiting. */
  close(): Promise<void>;
}

const SERVICE = "teletype-mcp";

/** A collector that is down must not hold up the exit for long. */
const EXPORT_TIMEOUT_MS = 3000;

const OPERATIONS: Record<Operation, { kind: SpanKind; attribute: string }> = {
  request: { kind: SpanKind.SERVER, attribute: "http.route" },
  tool: { kind: SpanKind.INTERNAL, attribute: "gen_ai.tool.name" },
  upstream: { kind: SpanKind.CLIENT, attribute: "url.template" },
};

export function startTracing({ endpoint, logSpans, version, log, write = console.error }: TracingOptions): Tracing {
  const spanProcessors: SpanProcessor[] = [];
  if (endpoint) spanProcessors.push(new BatchSpanProcessor({ exporter: collectorAt(endpoint, log) }));
  if (logSpans) spanProcessors.push(new SimpleSpanProcessor({ exporter: linesTo(write) }));
  const resource = resourceFromAttributes({ "service.name": SERVICE, "service.version": version });
  const provider = new TracerProvider({ resource, spanProcessors });
  return {
    observer: observerUnder(provider.getTracer(SERVICE, version), ROOT_CONTEXT),
    // A failed delivery has been logged already.
    close: () => provider.shutdown().catch(() => {}),
  };
}

function observerUnder(tracer: Tracer, context: Context): Observer {
  return {
    log(): void {},
    count: (counter, label) => void trace.getSpan(context)?.addEvent(counter, { label }),
    start(operation, name, { requestId, traceparent } = {}): Span {
      const { kind, attribute } = OPERATIONS[operation];
      // Only the outermost span continues the caller's trace; the rest nest under it.
      const parent = context === ROOT_CONTEXT
        ? new W3CTraceContextPropagator().extract(context, { traceparent }, defaultTextMapGetter)
        : context;
      const attributes = { [attribute]: name, "teletype_mcp.request_id": requestId };
      const span = tracer.startSpan(`${operation} ${name}`, { kind, attributes }, parent);
      return {
        ...observerUnder(tracer, trace.setSpan(parent, span)),
        end(outcome): void {
          span.setAttribute("teletype_mcp.outcome", outcome);
          span.setStatus(outcome === "ok" ? { code: SpanStatusCode.OK } : { code: SpanStatusCode.ERROR });
          span.end();
        },
      };
    },
  };
}

function collectorAt(endpoint: string, log: TracingOptions["log"]): SpanExporter {
  const url = new URL(endpoint);
  url.pathname = url.pathname.replace(/(\/v1\/traces)?\/*$/, "/v1/traces");
  const exporter = new OTLPTraceExporter({ url: url.href, timeoutMillis: EXPORT_TIMEOUT_MS });
  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        if (result.code === ExportResultCode.FAILED) log?.("warn", "spans_not_delivered", { spans: spans.length });
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}

function linesTo(write: (line: string) => void): SpanExporter {
  return {
    export(spans, done): void {
      for (const span of spans) write(JSON.stringify(describe(span)));
      done({ code: ExportResultCode.SUCCESS });
    },
    shutdown: () => Promise.resolve(),
  };
}

function describe(span: ReadableSpan): Record<string, unknown> {
  const { traceId, spanId } = span.spanContext();
  return {
    ts: new Date(hrTimeToMilliseconds(span.startTime)).toISOString(),
    type: "span",
    name: span.name,
    traceId,
    spanId,
    parentSpanId: span.parentSpanContext?.spanId,
    durationMs: hrTimeToMilliseconds(span.duration),
    status: span.status.code === SpanStatusCode.OK ? "ok" : "error",
    attributes: span.attributes,
  };
}
