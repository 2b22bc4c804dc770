// Parameters that several tools share.
import * as z from "zod";
import { param } from "../lib/mcp/params.ts";

export function clientParam<Schema extends z.ZodType>(schema: Schema): Schema {
  return param(schema, { en: "Name, phone, e-mail or id", ru: "Имя, телефон, e-mail или id" });
}

export const slaMinutes: z.ZodOptional<z.ZodInt> = param(z.int().min(1).optional(), {
  en: "Response target. Default: the team's",
  ru: "Норматив ответа. По умолчанию из настроек",
});

export const allowDuplicate: z.ZodOptional<z.ZodBoolean> = param(z.boolean().optional(), {
  en: "Send even if the same went out in the last 2 minutes",
  ru: "Отправить, даже если то же самое ушло за последние 2 минуты",
});
