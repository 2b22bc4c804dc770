/** An answer with `ok: false`. */
export class Refusal extends Error {
  readonly code: number;
  readonly retryAfter: number | undefined;

  constructor(code: number, description: string, retryAfter?: number) {
    super(description);
    this.code = code;
    this.retryAfter = retryAfter;
  }

  toResponse(): Response {
    const parameters = this.retryAfter === undefined ? undefined : { retry_after: this.retryAfter };
    const body = { ok: false, error_code: this.code, description: this.message, parameters };
    return Response.json(body, { status: this.code });
  }
}

export function badRequest(description: string): Refusal {
  return new Refusal(400, `Bad Request: ${description}`);
}

export function tooManyRequests(seconds: number): Refusal {
  return new Refusal(429, `Too Many Requests: retry after ${seconds}`, seconds);
}
