import { SECOND } from "../clock.ts";
import { type FailureCode, TeletypeError } from "./errors.ts";
import type { Raw } from "./model.ts";
import { array, boolean, number, object, string } from "./wire.ts";

const REFUSALS: Record<number, FailureCode> = {
  401: "unauthorized",
  403: "forbidden",
  404: "not_found",
  408: "timeout",
  429: "rate_limited",
};
const EXCEPTIONS = new Map([["InvalidCredentialsException", 401], ["TooManyRequestsException", 429]]);

interface EnvelopeOptions {
  maxBytes: number;
  now: number;
  /** Struck from whatever Teletype says. */
  token: string;
}

/** The `data` of a successful answer. A failure may be in the HTTP status or, under HTTP 200, in the body. */
export async function openEnvelope(response: Response, { maxBytes, now, token }: EnvelopeOptions): Promise<unknown> {
  if (response.status >= 300 && response.status < 400) {
    await response.body?.cancel();
    throw new TeletypeError("redirect", { status: response.status });
  }
  const body = parse(await readText(response, maxBytes));
  const success = boolean(body?.success);
  if (response.ok && success) return body?.data;
  if (response.ok && success === undefined) throw new TeletypeError("unreadable");

  const { code, said } = complaintOf(body ?? {});
  const status = response.ok ? code : response.status;
  throw new TeletypeError(REFUSALS[status ?? 0] ?? (status && status >= 500 ? "server_error" : "invalid"), {
    status,
    said: said?.replaceAll(token, "***"),
    retryAfterMs: retryAfter(response.headers.get("retry-after"), now),
  });
}

async function readText(response: Response, maxBytes: number): Promise<string> {
  const decoder = new TextDecoder();
  let text = "";
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw new TeletypeError("too_large");
    text += decoder.decode(chunk, { stream: true });
  }
  return text;
}

function parse(text: string): Raw | undefined {
  try {
    return object(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function complaintOf(body: Raw): { code?: number; said?: string } {
  const errors = [...array(body.errors) ?? [body.errors], body.error, body.message];
  const codes = errors.map((error) => number(object(error)?.code) ?? 0);
  const texts = errors.flatMap((error) => string(object(error)?.message ?? error) ?? []);
  return {
    code: EXCEPTIONS.get(string(body.errorsType ?? body.errorType) ?? "") ??
      codes.find((code) => code >= 400 && code < 600),
    said: texts.join("; ") || undefined,
  };
}

function retryAfter(header: string | null, now: number): number | undefined {
  if (!header) return undefined;
  const seconds = number(header);
  const ms = seconds === undefined ? Date.parse(header) - now : seconds * SECOND;
  return ms > 0 ? ms : undefined;
}
