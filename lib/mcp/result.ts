// The one encoder of results. Clients show the model either the text or the structured result, so each is checked,
// cleaned and fitted to the budget by itself.
import type { CallToolResult } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { ExplainedError } from "../i18n/explained_error.ts";
import type { Say } from "../i18n/prose.ts";
import { stripInvisible } from "../text/invisible.ts";
import { shorten } from "../text/quote.ts";
import { fitsIn } from "../text/tokens.ts";
import { type Content, Rows, type Tool, type View } from "./define_tool.ts";

export const RESULT_TOKENS = 20_000;

type Fields = Record<string, unknown>;

interface Encoded {
  text: string;
  structured: Fields;
  /** The structured result as it is sent. */
  json: string;
}

/** Each output schema as generated code, made at its tool's first call. */
const compiled = new WeakMap<z.ZodObject, z.ZodObject>();

function withHint(text: string, hint: unknown, say: Say): string {
  return typeof hint === "string" && hint ? `${text}\n\n${say({ en: "Hint", ru: "Подсказка" })}: ${hint}` : text;
}

function mapValues(value: unknown, text: (value: string) => string, maxItems: number = Infinity): unknown {
  if (typeof value === "string") return text(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.slice(0, maxItems).map((item) => mapValues(item, text, maxItems));
  // An object with more keys than any schema has is data, such as a client's custom fields.
  const entries = Object.entries(value).slice(0, Math.max(maxItems, 64));
  return Object.fromEntries(entries.map(([key, item]) => [text(key), mapValues(item, text, maxItems)]));
}

/** The largest of `least` to `most` that fits, or nothing. */
function largestFit<T>(
  least: number,
  most: number,
  make: (size: number) => T,
  fits: (made: T) => boolean,
): T | undefined {
  let best: T | undefined;
  while (least <= most) {
    const size = Math.ceil((least + most) / 2);
    const made = make(size);
    if (fits(made)) [best, least] = [made, size + 1];
    else most = size - 1;
  }
  return best;
}

function fitText(text: string, say: Say): string {
  const fits = (candidate: string): boolean => fitsIn(candidate, RESULT_TOKENS);
  if (fits(text)) return text;
  const mark = say({ en: "[Cut to fit the size limit.]", ru: "[Обрезано, чтобы уложиться в лимит размера.]" });
  return largestFit(1, RESULT_TOKENS * 6, (length) => `${shorten(text, length)}\n${mark}`, fits) ?? mark;
}

function encodeStructured(tool: Tool, produced: unknown, view: View<unknown>, textOnly: boolean): Encoded {
  const output = compiled.getOrInsertComputed(tool.output!, z.compile);
  const encode = (result: unknown): Encoded => {
    let structured = output.parse(result);
    let json = JSON.stringify(structured);
    // Control characters are escaped in JSON.
    if (json.includes("\\u00") || stripInvisible(json) !== json) {
      structured = mapValues(structured, stripInvisible) as Fields;
      json = JSON.stringify(structured);
    }
    const text = withHint(tool.render?.(structured, view) ?? json, structured.hint, view.say);
    return { structured, json, text: stripInvisible(text) };
  };
  const fits = ({ text, json }: Encoded): boolean =>
    fitsIn(text, RESULT_TOKENS) && (textOnly || fitsIn(json, RESULT_TOKENS));

  const rows = produced instanceof Rows ? produced : new Rows(0, () => produced);
  const whole = encode(rows.keeping(rows.count));
  if (fits(whole)) return whole;
  const fewer = largestFit(1, rows.count - 1, (kept) => encode(rows.keeping(kept)), fits);
  if (fewer) return fewer;

  // No row can go, so long texts and lists are cut where they stand, and the result says so.
  const smallest = encode(rows.keeping(Math.min(1, rows.count))).structured;
  const cut = (level: number): Encoded => {
    const [length, items] = [Math.max(400, level * 100), level];
    const note = view.say({
      en: `Cut to fit the size limit: texts to ${length} characters, lists to ${items} items. Ask for less at a time.`,
      ru: `Обрезано по лимиту размера: тексты до ${length} символов, списки до ${items} элементов. Запросите меньше.`,
    });
    const { text, structured } = encode(mapValues(smallest, (value) => shorten(value, length), items));
    const noted = { ...structured, truncated_to_fit: note };
    return { text: `${text}\n${note}`, structured: noted, json: JSON.stringify(noted) };
  };
  return largestFit(1, 1000, cut, fits) ?? cut(1);
}

export function encodeResult(tool: Tool, produced: unknown, view: View<unknown>, textOnly: boolean): CallToolResult {
  if (!tool.output) {
    const { text, images = [], isError } = produced as Content;
    const words = text ? [{ type: "text" as const, text: fitText(stripInvisible(text), view.say) }] : [];
    const pictures = images.map(({ data, mimeType }) => ({ type: "image" as const, data, mimeType }));
    return { content: [...words, ...pictures], ...isError && { isError } };
  }
  const { text, structured } = encodeStructured(tool, produced, view, textOnly);
  return {
    content: [{ type: "text", text }],
    ...!textOnly && { structuredContent: structured },
    ...tool.failed?.(structured) && { isError: true },
  };
}

/** Text alone: a structured error would break the output schema, and clients would hide its cause. */
export function encodeError(error: ExplainedError, say: Say): CallToolResult {
  const text = withHint(say(error.prose), error.hint && say(error.hint), say);
  return { content: [{ type: "text", text: fitText(stripInvisible(text), say) }], isError: true };
}

export function textOf(result: CallToolResult): string {
  return result.content.flatMap((block) => block.type === "text" ? [block.text] : []).join("\n");
}
