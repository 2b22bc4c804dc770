import { ExplainedError } from "../i18n/explained_error.ts";
import type { Prose } from "../i18n/prose.ts";
import { fingerprint } from "../text/digest.ts";

const VERSION = 1;

/** Whole numbers only, which keeps a cursor short. */
export type CursorParts = (number | undefined)[];

function seal(scope: unknown, body: string): string {
  // The letter keeps a client from taking it for a number.
  return `c${fingerprint([VERSION, scope, body]).slice(0, 5)}_${body}`;
}

/** `scope` is any JSON value that names the list and its filters: the cursor is good for that scope alone. */
export function encodeCursor(scope: unknown, parts: CursorParts): string {
  return seal(scope, parts.map((part) => part?.toString(36) ?? "").join(".").replace(/\.+$/, ""));
}

export function decodeCursor(scope: unknown, cursor: string): CursorParts {
  const [, body = ""] = cursor.trim().split("_", 2);
  if (seal(scope, body) === cursor.trim()) return body.split(".").map((part) => part ? parseInt(part, 36) : undefined);
  throw new ExplainedError({
    en: "This cursor is damaged, or belongs to a call with other filters.",
    ru: "Курсор повреждён или получен в вызове с другими фильтрами.",
  }, {
    hint: {
      en: "Pass next_cursor unchanged, with the same filters as before, or start again without a cursor.",
      ru: "Передайте next_cursor без изменений и с прежними фильтрами или начните заново без курсора.",
    },
  });
}

export function goOn(cursor: string): Prose {
  return {
    en: `For the rest, repeat the call with cursor: ${cursor}`,
    ru: `Чтобы продолжить, повторите вызов с cursor: ${cursor}`,
  };
}

/** A number that stands for an id inside a cursor. */
export function markOf(id: string): number {
  return parseInt(fingerprint(id).slice(0, 9), 16);
}
