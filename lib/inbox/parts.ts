import { causeOf, ExplainedError } from "../i18n/explained_error.ts";
import type { Say } from "../i18n/prose.ts";
import { failedWith } from "../teletype/mod.ts";

/** The parts of a result that may fail alone. A failed part is named, so that it cannot pass for an empty one. */
export class Parts {
  readonly failures: Map<string, unknown> = new Map();

  /** Undefined on a failure. A cancelled call or a refused token is no failure of one part, and is thrown. */
  async read<T>(name: string, reading: Promise<T>): Promise<T | undefined> {
    try {
      return await reading;
    } catch (error) {
      if (failedWith(error, "cancelled", "unauthorized")) throw error;
      if (!(error instanceof ExplainedError)) throw error;
      this.failures.set(name, error);
    }
  }

  explain(say: Say): string[] {
    const failed = say({ en: "could not be read", ru: "не удалось прочитать" });
    return [...this.failures].map(([name, error]) => `${name}: ${failed}. ${say(causeOf(error))}`).sort();
  }
}
