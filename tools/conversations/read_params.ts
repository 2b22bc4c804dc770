import type * as z from "zod";
import { param } from "../../lib/mcp/params.ts";

export function clientParam<Schema extends z.ZodType>(schema: Schema): Schema {
  return param(schema, { en: "Name, phone, e-mail or id", ru: "Имя, телефон, e-mail или id" });
}
