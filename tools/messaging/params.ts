import * as z from "zod";
import { param } from "../../lib/mcp/params.ts";

export const allowDuplicate: z.ZodOptional<z.ZodBoolean> = param(z.boolean().optional(), {
  en: "Send even if the same went out in the last 2 minutes",
  ru: "Отправить, даже если то же самое ушло за последние 2 минуты",
});
