// The one normaliser. Clients fill optional fields with blanks and send numbers, lists and objects as strings; each
// value is converted by its declared type, and whatever cannot be is left for validation to name.
import * as z from "zod";
import { ExplainedError } from "../i18n/explained_error.ts";
import { compose, type Prose } from "../i18n/prose.ts";
import { suggest } from "../text/nearest.ts";
import { quote, shorten } from "../text/quote.ts";
import { type Param, unwrap } from "./schema.ts";

const MAX_STRING_LENGTH = 200_000;
const MAX_DEPTH = 32;
const MAX_ITEMS = 2000;

/** Gemini CLI and n8n add these to every call for their own use, and then pass them on. */
const CLIENTS_OWN = ["wait_for_previous", "toolCallId"];

type Fields = Record<string, unknown>;

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function invalid(problem: Prose, hint?: Prose): ExplainedError {
  return new ExplainedError({ en: `Invalid arguments: ${problem.en}`, ru: `Неверные аргументы: ${problem.ru}` }, {
    hint,
  });
}

function checkSize(value: unknown, depth: number): void {
  if (typeof value === "string" && value.length > MAX_STRING_LENGTH) {
    throw invalid({
      en: `a text is longer than ${MAX_STRING_LENGTH} characters.`,
      ru: `текст длиннее ${MAX_STRING_LENGTH} символов.`,
    });
  }
  if (typeof value !== "object" || value === null) return;
  const items = Object.values(value);
  if (depth > MAX_DEPTH || items.length > MAX_ITEMS) {
    throw invalid({
      en: `a value is nested deeper than ${MAX_DEPTH} levels or has more than ${MAX_ITEMS} items.`,
      ru: `значение вложено глубже ${MAX_DEPTH} уровней или содержит больше ${MAX_ITEMS} элементов.`,
    });
  }
  for (const item of items) checkSize(item, depth + 1);
}

function parsedJson(value: unknown): unknown {
  if (typeof value !== "string") return value;
  let parsed: unknown;
  try {
    parsed = JSON.parse(value);
  } catch {
    return value;
  }
  checkSize(parsed, 0);
  return parsed;
}

function isBlank(value: unknown, verbatim?: boolean): boolean {
  if (typeof value !== "string") return value === null || value === undefined;
  return verbatim ? value.trim() === "" : ["", "null", "undefined"].includes(value.trim());
}

function toText(value: unknown, verbatim?: boolean): unknown {
  // A number too long to be exact may have lost digits on the way, and would name someone else.
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? String(value) : value;
  return typeof value === "string" && !verbatim ? value.trim() : value;
}

function toChoice(value: unknown, options: readonly unknown[], aliases: Param["aliases"] = {}): unknown {
  if (typeof value !== "string") return value;
  const spelling = (text: unknown): string => String(text).trim().toLowerCase().replace(/[\s_-]+/g, "_");
  const typed = spelling(value);
  return options.find((option) => spelling(option) === typed) ??
    (Object.hasOwn(aliases, typed) ? aliases[typed] : value);
}

function toBoolean(value: unknown): unknown {
  const word = typeof value === "object" ? undefined : String(value).trim().toLowerCase();
  if (word === "true" || word === "1") return true;
  return word === "false" || word === "0" ? false : value;
}

function toList(value: unknown, element: Param, path: string): unknown {
  const parsed = typeof value === "string" && /^\s*[[{]/.test(value) ? parsedJson(value) : value;
  const items = Array.isArray(parsed) ? parsed : [parsed];
  // Verbatim items are positional, as a template's variables are, so a blank among them keeps its place.
  return items.filter((item) => element.verbatim || !isBlank(item)).map((item) => convert(item, element, path));
}

function toRecord(value: unknown, entry: Param, path: string): unknown {
  if (!isFields(value)) return value;
  const given = Object.entries(value).filter(([, item]) => !isBlank(item, true));
  return Object.fromEntries(given.map(([key, item]) => [key, convert(item, { ...entry, verbatim: true }, path)]));
}

function toObject(value: unknown, schema: z.ZodObject, path: string): unknown {
  if (!isFields(value)) return value;
  const converted: [string, unknown][] = [];
  for (const [name, item] of Object.entries(value)) {
    if (Object.hasOwn(schema.shape, name)) {
      converted.push([name, toField(item, unwrap(schema.shape[name]), path + name)]);
    } else if (isBlank(item) || CLIENTS_OWN.includes(path + name)) continue;
    else if (schema.def.catchall) converted.push([name, item]);
    else {
      const unknown = quote(shorten(path + name, 80));
      throw invalid(
        { en: `there is no argument ${unknown}.`, ru: `нет аргумента ${unknown}.` },
        suggest(name, Object.keys(schema.shape)),
      );
    }
  }
  return Object.fromEntries(converted.filter(([, item]) => item !== undefined));
}

function isEmpty(value: unknown): boolean {
  return isBlank(value, true) || typeof value === "object" && Object.values(value ?? {}).every(isEmpty);
}

/** A client that must fill every field, and cannot send null, sends `false` and `0` too. They then ask for nothing. */
function isAllZeros(value: unknown, { shape }: z.ZodObject): boolean {
  const isZero = (item: unknown): boolean => item === false || item === 0 || item !== null && isEmpty(item);
  return isFields(value) && Object.keys(shape).length > 1 && Object.keys(shape).every((name) => name in value) &&
    Object.values(value).every(isZero);
}

/** `undefined` for what only fills the field: a blank, an empty list or object, or a zero where the least is above it. */
function toField(value: unknown, param: Param, path: string): unknown {
  if (isBlank(value, param.verbatim)) return undefined;
  const { schema, required } = param;
  if (!required && schema instanceof z.ZodObject) {
    const fields = parsedJson(value);
    if (isEmpty(fields) || isAllZeros(fields, schema)) return undefined;
  }
  const converted = convert(value, param, `${path}.`);
  if (required) return converted;
  if (converted === 0 && schema instanceof z.ZodNumber && !schema.safeParse(0).success) return undefined;
  return typeof converted === "object" && Object.keys(converted ?? {}).length === 0 ? undefined : converted;
}

function convert(value: unknown, { schema, verbatim, aliases }: Param, path: string): unknown {
  if (schema instanceof z.ZodEnum) return toChoice(value, schema.options, aliases);
  if (schema._zod.def.type === "string") return toText(value, verbatim);
  if (schema instanceof z.ZodBoolean) return toBoolean(value);
  if (schema instanceof z.ZodNumber) return typeof value === "string" ? Number(value) : value;
  if (schema instanceof z.ZodArray) return toList(value, { verbatim, ...unwrap(schema.element) }, path);
  if (schema instanceof z.ZodRecord) return toRecord(parsedJson(value), unwrap(schema.valueType), path);
  return schema instanceof z.ZodObject ? toObject(parsedJson(value), schema, path) : value;
}

function explain(issue: z.core.$ZodIssue): Prose {
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined) return { en: "is required", ru: "обязателен" };
      return { en: `must be of type ${issue.expected}`, ru: `должен иметь тип ${issue.expected}` };
    case "invalid_value":
      return { en: `must be one of: ${issue.values.join(", ")}`, ru: `принимает значения: ${issue.values.join(", ")}` };
    case "too_big":
      return issue.origin === "number"
        ? { en: `must be at most ${issue.maximum}`, ru: `должен быть не больше ${issue.maximum}` }
        : { en: `is longer than ${issue.maximum}`, ru: `длиннее ${issue.maximum}` };
    case "too_small":
      return issue.origin === "number"
        ? { en: `must be at least ${issue.minimum}`, ru: `должен быть не меньше ${issue.minimum}` }
        : { en: `is shorter than ${issue.minimum}`, ru: `короче ${issue.minimum}` };
    case "invalid_format":
      return { en: `is not a valid ${issue.format}`, ru: `не соответствует формату ${issue.format}` };
    default:
      return { en: "is not valid", ru: "задан неверно" };
  }
}

/** @throws {ExplainedError} naming each argument at fault. */
export function readArguments<Schema extends z.ZodObject>(schema: Schema, given: unknown): z.output<Schema> {
  checkSize(given, 0);
  const parsed = schema.safeParse(toObject(parsedJson(given) ?? {}, schema, ""), { reportInput: true });
  if (parsed.success) return parsed.data;
  const named = (issue: z.core.$ZodIssue): string => quote(shorten(issue.path.join(".") || "arguments", 80));
  const issues = parsed.error.issues.slice(0, 5);
  throw invalid(compose((say) => `${issues.map((issue) => `${named(issue)} ${say(explain(issue))}`).join("; ")}.`));
}
