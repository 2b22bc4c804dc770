import * as z from "zod";
import type { Tool } from "../../lib/mcp/define_tool.ts";
import { param } from "../../lib/mcp/params.ts";
import { goal, input, jobTool, profileId, runOptions } from "./shared.ts";

const engine = (): Promise<typeof import("../../lib/playbooks/tasks.ts")> => import("../../lib/playbooks/tasks.ts");

export const solveTask: Tool = jobTool({
  name: "solve_task",
  title: { en: "Solve a task", ru: "Решить задачу" },
  description: {
    en: "Pick the playbook for a goal in English or Russian and run it like run_playbook. If unsure, only suggests.",
    ru: "Подбирает сценарий под цель и запускает его, как run_playbook. При сомнении только предлагает варианты.",
  },
  input: { goal, input, ...runOptions },
  run: async (args, context) => (await engine()).solveTask(args, context),
});

export const runPlaybook: Tool = jobTool({
  name: "run_playbook",
  title: { en: "Run a playbook", ru: "Запустить сценарий" },
  description: {
    en: "Check a whole job against its gate; changes nothing in Teletype. While loop.initiate, make the calls in " +
      "loop.nextActions (it and each of `more`, writing the `supply` arguments yourself), then verify_task. " +
      "Playbooks and their input: clear-inbox (sla_minutes), failed-deliveries (days), rebalance-load (on_shift: " +
      "names), stale-dialogs (idle_days), shift-handover (on_shift), each also by channel; project-health; " +
      "reply-check (dialog_id, text).",
    ru: "Проверяет, выполнена ли задача целиком; в Teletype ничего не меняет. Пока loop.initiate, делайте вызовы из " +
      "loop.nextActions (сам и все из `more`; аргументы из `supply` пишете вы), затем verify_task. Сценарии и их " +
      "input: clear-inbox (sla_minutes), failed-deliveries (days), rebalance-load (on_shift: имена), stale-dialogs " +
      "(idle_days), shift-handover (on_shift), у всех есть channel; project-health; reply-check (dialog_id, text).",
  },
  input: {
    skillId: param(z.string(), { en: "The playbook", ru: "Сценарий" }),
    input,
    profileId,
    ...runOptions,
  },
  run: async (args, context) => (await engine()).runPlaybook(args, context),
});

export const runWorkflow: Tool = jobTool({
  name: "run_workflow",
  title: { en: "Run a workflow", ru: "Запустить проверку" },
  description: {
    en: "run_playbook without the guidance; same ids.",
    ru: "То же, что run_playbook, но без рекомендаций; id те же.",
  },
  input: { workflowId: z.string(), input, ...runOptions },
  run: async (args, context) => (await engine()).runWorkflow(args, context),
});

export const verifyTask: Tool = jobTool({
  name: "verify_task",
  title: { en: "Verify a task", ru: "Проверить результат" },
  description: {
    en: "Repeat a run's checks and compare. Call the job done only when loop.gate is pass; on `stopped`, hand over " +
      "to a person.",
    ru: "Повторяет проверки запуска и сравнивает. Задача выполнена, только если loop.gate равен pass; при `stopped` " +
      "передайте её человеку.",
  },
  input: {
    baseline: param(
      z.preprocess((value) => typeof value === "object" ? JSON.stringify(value) : value, z.string()).optional(),
      { en: "The last runId", ru: "runId прошлого запуска" },
    ),
    goal: goal.optional(),
    input,
    profileId,
    ...runOptions,
  },
  run: async (args, context) => (await engine()).verifyTask(args, context),
});
