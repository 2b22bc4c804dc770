// Apart from the saved playbooks' logic, which a tool's definition must not load.
import * as z from "zod";
import { param } from "../mcp/params.ts";

export const statusSchema = z.enum(["draft", "active", "archived"]);

export const definitionSchema = z.object({
  execution: z.object({
    kind: z.enum(["skill", "workflow"]).default("skill"),
    id: param(z.string(), { en: "A built-in playbook", ru: "Встроенный сценарий" }),
  }),
  inputDefaults: z.record(z.string(), z.unknown()).optional(),
  acceptance: param(z.array(z.string().max(500)).max(20).optional(), {
    en: "Conditions. One like `longest_wait_minutes <= 10` joins the gate; others are reported as unchecked",
    ru: "Условия. Вида `longest_wait_minutes <= 10` входят в проверку, остальные помечаются непроверенными",
  }),
});

export const playbookSchema = z.object({
  playbookId: z.string(),
  name: z.string(),
  description: z.string().optional(),
  category: z.string().optional(),
  status: statusSchema,
  version: z.number(),
  createdAt: z.string(),
  updatedAt: z.string(),
});

export type Definition = z.infer<typeof definitionSchema>;
export type Playbook = z.infer<typeof playbookSchema>;
export type Fields = Partial<
  Pick<Playbook, "name" | "description" | "category" | "status"> & { definition: Definition }
>;
