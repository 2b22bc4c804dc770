import type { ExplainedError } from "../i18n/explained_error.ts";
import type { Prose } from "../i18n/prose.ts";
import { failedWith } from "../teletype/mod.ts";

/** What an answer from the mirror rests on. */
export interface Coverage {
  /** Everything that was asked for is held, and was compared with Teletype at `verifiedAt`. */
  complete: boolean;
  verifiedAt: number;
  storage: "memory" | "disk";
  /** Messages held, and messages in the whole project. */
  messages: number;
  total?: number;
  /** When a period is incomplete: every message from this time on is held, and only some of the older ones. */
  completeFrom?: number;
  /** Messages that Teletype has deleted and that the mirror still counts, until `sync --full`. */
  untracedDeletions: number;
  /** When incomplete: why, and how to get the rest. */
  gap?: Gap;
}

export interface Gap {
  cause: Prose;
  hint: Prose;
}

const GO_ON: Prose = {
  en: "Repeat the call to go on from here, or run `teletype-mcp sync` once to copy the whole history.",
  ru: "Повторите вызов, чтобы продолжить с этого места, или один раз скопируйте всю историю: `teletype-mcp sync`.",
};

export const FULL: Gap = {
  cause: { en: "The history is larger than what is kept in memory.", ru: "История не помещается в память сервера." },
  hint: {
    en: "Run `teletype-mcp sync` once, or set TELETYPE_MCP_KEEP_HISTORY=true, to keep all of it on disk.",
    ru: "Чтобы хранить её на диске, один раз выполните `teletype-mcp sync` или задайте TELETYPE_MCP_KEEP_HISTORY=true.",
  },
};

export const UNLISTED: Gap = {
  cause: {
    en: "Teletype counts more messages than it has listed.",
    ru: "Teletype насчитывает больше сообщений, чем отдал в списке.",
  },
  hint: {
    en: "`teletype-mcp sync --full` reads them all again.",
    ru: "Команда `teletype-mcp sync --full` перечитает их заново.",
  },
};

export function gapAfter(failure: ExplainedError | undefined): Gap {
  if (failure && !failedWith(failure, "out_of_time")) return { cause: failure.prose, hint: GO_ON };
  return {
    cause: { en: "There was more to read than one call has time for.", ru: "За один вызов прочитать всё не удалось." },
    hint: GO_ON,
  };
}
