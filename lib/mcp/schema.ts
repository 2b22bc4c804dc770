// The one publisher of schemas. Inputs stay within what every client accepts: a flat object, one type per property,
// no references, unions, constants, defaults or rules about unknown keys.
import type { Tool as PublishedTool } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Locale } from "../i18n/prose.ts";
import type { Tool } from "./define_tool.ts";
import { notesOn, type ParamNotes } from "./params.ts";

type Schema = z.core.$ZodType;
type JsonSchema = Record<string, unknown>;

export interface Param extends ParamNotes {
  /** Without its optional and default wrappers. */
  schema: Schema;
  required: boolean;
}

export function unwrap(wrapped: Schema): Param {
  if (wrapped instanceof z.ZodOptional || wrapped instanceof z.ZodDefault) {
    return { ...unwrap(wrapped.unwrap()), ...notesOn(wrapped), required: false };
  }
  if (wrapped instanceof z.ZodPipe) return { ...unwrap(wrapped.out), ...notesOn(wrapped) };
  return { ...notesOn(wrapped), schema: wrapped, required: true };
}

function bound(keyword: string, value: number | null): JsonSchema {
  return value !== null && Math.abs(value) < Number.MAX_SAFE_INTEGER ? { [keyword]: value } : {};
}

function inputType(schema: Schema, locale: Locale): JsonSchema {
  if (schema instanceof z.ZodEnum) return { type: "string", enum: schema.options };
  if (schema._zod.def.type === "string") return { type: "string" };
  if (schema instanceof z.ZodBoolean) return { type: "boolean" };
  if (schema instanceof z.ZodNumber) {
    const type = schema.format?.includes("int") ? "integer" : "number";
    return { type, ...bound("minimum", schema.minValue), ...bound("maximum", schema.maxValue) };
  }
  if (schema instanceof z.ZodArray) return { type: "array", items: inputSchema(schema.element, locale) };
  if (schema instanceof z.ZodRecord) return { type: "object" };
  if (!(schema instanceof z.ZodObject)) throw new TypeError(`Cannot publish a ${schema._zod.def.type} argument`);
  const fields = Object.entries<Schema>(schema.shape);
  const required = fields.filter(([, field]) => unwrap(field).required).map(([name]) => name);
  const properties = Object.fromEntries(fields.map(([name, field]) => [name, inputSchema(field, locale)]));
  return { type: "object", properties, ...required.length > 0 && { required } };
}

function inputSchema(wrapped: Schema, locale: Locale): JsonSchema {
  const { schema, description } = unwrap(wrapped);
  return { ...inputType(schema, locale), ...description && { description: description[locale] } };
}

function outputSchema(schema: z.ZodObject): JsonSchema {
  // The input side leaves objects open, so a later release can add fields.
  const { $schema: _dialect, ...published } = z.toJSONSchema(schema, {
    io: "input",
    override({ jsonSchema }): void {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      delete jsonSchema.propertyNames;
    },
  });
  return published;
}

export function publish(tool: Tool, locale: Locale, textOnly: boolean): PublishedTool {
  const title = tool.title[locale];
  return {
    name: tool.name,
    title,
    description: tool.description[locale],
    inputSchema: { ...inputSchema(tool.input, locale), type: "object" },
    ...tool.output && !textOnly && { outputSchema: { ...outputSchema(tool.output), type: "object" } },
    annotations: {
      title,
      readOnlyHint: tool.effect === "reads",
      destructiveHint: tool.effect === "writes",
      idempotentHint: tool.effect === "reads" || tool.effect === "marks",
      openWorldHint: true,
    },
  };
}
