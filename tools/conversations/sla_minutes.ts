import * as z from "zod";
import { param } from "../../lib/mcp/params.ts";

export const slaMinutes: z.ZodOptional<z.ZodInt> = param(z.int().min(1).optional(), {
  en: "Response target. Default: the team's",
  ru: "Норматив ответа. По умолчанию из настроек",
});
