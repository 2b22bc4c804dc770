import type { Prose } from "./prose.ts";

export interface ExplainedErrorOptions extends ErrorOptions {
  /** The next step for whoever reads the error. */
  hint?: Prose;
}

/**
 * A failure whose words are fit for the model or the user. Any other error is a bug, and its message is never shown:
 * it could hold a token or a customer's text.
 */
export class ExplainedError extends Error {
  override name = "ExplainedError";
  readonly prose: Prose;
  readonly hint: Prose | undefined;

  constructor(prose: Prose, options: ExplainedErrorOptions = {}) {
    super(prose.en, options);
    this.prose = prose;
    this.hint = options.hint;
  }
}

/** The cause of a failed part, for a result that goes on without it. Rethrows bugs, so that none passes for an outage. */
export function causeOf(error: unknown): Prose {
  if (error instanceof ExplainedError) return error.prose;
  throw error;
}
