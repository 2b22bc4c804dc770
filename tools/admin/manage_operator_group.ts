import * as z from "zod";
import { groupActionSchema, groupResultSchema, planGroupChange } from "../../lib/inbox/writes/group.ts";
import { summaryOf } from "../../lib/inbox/writes/results.ts";
import { defineWriteTool, type Tool } from "../../lib/mcp/define_tool.ts";
import { param } from "../../lib/mcp/params.ts";

const flag = param(z.boolean().optional(), {
  en: "For set_* (default true), or add_* if asked",
  ru: "Для set_* (по умолчанию true) или add_*, если просили",
});

export const manageOperatorGroup: Tool = defineWriteTool({
  name: "manage_operator_group",
  toolset: "admin",
  title: { en: "Change an operator group", ru: "Изменить группу операторов" },
  description: {
    en: "Change a group's members, supervisors, channels or dialog visibility. Give whole names or ids; " +
      "list_workspace_metadata shows them.",
    ru: "Меняет участников, супервизоров, каналы группы или видимость диалогов. Нужны полные имена или id; их " +
      "показывает list_workspace_metadata.",
  },
  input: {
    action: groupActionSchema,
    group: z.string(),
    operator: z.string().optional(),
    channel: z.string().optional(),
    is_supervisor: flag,
    can_view_other_dialogs: flag,
  },
  output: groupResultSchema,
  plan: (args, context) => planGroupChange(context, args),
  render: summaryOf,
});
