import * as z from "zod";
import type { Prose } from "../i18n/prose.ts";

export interface ParamNotes {
  description?: Prose;
  /** A message's own words: never trimmed, and "null" is a word like any other. */
  verbatim?: boolean;
  /** Other spellings of an enum's values, in lower case. */
  aliases?: Readonly<Record<string, string>>;
}

const notes = new WeakMap<z.core.$ZodType, ParamNotes>();

/**
 * Describes an argument: `param(z.string().optional(), { en, ru })`. Give it a schema of its own, as the notes stay
 * with that object. A `.default()` is applied but not published, so name it in the description.
 */
export function param<Schema extends z.ZodType>(
  schema: Schema,
  description: Prose | undefined,
  more: Omit<ParamNotes, "description"> = {},
): Schema {
  notes.set(schema, { description, ...more });
  return schema;
}

export function notesOn(schema: z.core.$ZodType): ParamNotes {
  return notes.get(schema) ?? {};
}

export const responseFormat: z.ZodDefault<z.ZodEnum<{ concise: "concise"; detailed: "detailed" }>> = param(
  z.enum(["concise", "detailed"]).default("concise"),
  { en: "detailed: whole texts and all ids", ru: "detailed: полные тексты и все id" },
);

export const page: z.ZodDefault<z.ZodInt> = z.int().min(1).default(1);

export const cursor: z.ZodOptional<z.ZodString> = param(z.string().optional(), {
  en: "next_cursor of the last call",
  ru: "next_cursor прошлого вызова",
});

export function limit(fallback: number, max: number): z.ZodDefault<z.ZodInt> {
  return param(z.int().min(1).max(max).default(fallback), {
    en: `Default ${fallback}`,
    ru: `По умолчанию ${fallback}`,
  });
}

export const confirm: z.ZodOptional<z.ZodBoolean> = param(z.boolean().optional(), {
  en: "true once the user has asked for this",
  ru: "true, если пользователь просил об этом",
});

export const dryRun: z.ZodOptional<z.ZodBoolean> = param(z.boolean().optional(), {
  en: "Check and preview only",
  ru: "Только проверить и показать",
});
