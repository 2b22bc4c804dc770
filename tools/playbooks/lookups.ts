import * as z from "zod";
import type { Tool } from "../../lib/mcp/define_tool.ts";
import { MEMORY_TYPES } from "../../lib/playbooks/memory_types.ts";
import { fitRecord } from "./fit.ts";
import { renderPlan, renderRecollection, renderRun } from "./render.ts";
import { callSchema, goal, input, playbookTool } from "./shared.ts";

const engine = (): Promise<typeof import("../../lib/playbooks/lookups.ts")> => import("../../lib/playbooks/lookups.ts");

export const planTask: Tool = playbookTool({
  name: "plan_task",
  effect: "reads",
  title: { en: "Plan a task", ru: "Спланировать задачу" },
  description: {
    en: "Find the playbook for a goal without running it. With no match, lists them all.",
    ru: "Находит сценарий под цель, не запуская его. Если подходящего нет, перечисляет все.",
  },
  input: { goal, input },
  output: {
    confidence: z.enum(["high", "medium", "low", "none"]),
    alternatives: z.array(z.looseObject({ id: z.string() })),
    next: callSchema.optional(),
  },
  run: async (args, context) => (await engine()).planTask(args, context),
  render: renderPlan,
});

export const getRun: Tool = playbookTool({
  name: "get_run",
  effect: "reads",
  title: { en: "Get a run", ru: "Получить запуск" },
  description: {
    en: "A run's status and result, for an hour. `completed` is not a pass: read the gate.",
    ru: "Статус и результат запуска, хранятся час. `completed` ещё не значит успех: смотрите gate.",
  },
  input: { runId: z.string() },
  output: { runId: z.string(), status: z.string(), result: z.looseObject({}).optional() },
  run: async (args, context) => fitRecord(await (await engine()).getRun(args, context), context.say),
  render: renderRun,
});

export const recallContext: Tool = playbookTool({
  name: "recall_context",
  effect: "reads",
  title: { en: "Recall earlier work", ru: "Вспомнить прошлую работу" },
  description: {
    en: "Find this project's earlier playbook passes for a goal, with their purposes and input.",
    ru: "Ищет прошлые успешные запуски сценариев по цели, с их назначением и параметрами.",
  },
  input: { goal, input, memoryType: z.enum(MEMORY_TYPES).optional() },
  output: { memoryDecision: z.enum(["reuse", "adapt", "create"]), recommendedNext: callSchema },
  run: async (args, context) => (await engine()).recallContext(args, context),
  render: renderRecollection,
});
