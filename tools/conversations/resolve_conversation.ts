import * as z from "zod";
import { planBulk } from "../../lib/inbox/writes/bulk.ts";
import { bulkResultSchema } from "../../lib/inbox/writes/bulk_result.ts";
import { refuseIgnored } from "../../lib/inbox/writes/refusal.ts";
import { planResolve, resolveResultSchema } from "../../lib/inbox/writes/resolve.ts";
import { summaryOf } from "../../lib/inbox/writes/results.ts";
import { hasProblems } from "../../lib/inbox/writes/steps.ts";
import { defineWriteTool, type Tool } from "../../lib/mcp/define_tool.ts";
import { param } from "../../lib/mcp/params.ts";

export const resolveConversation: Tool = defineWriteTool({
  name: "resolve_conversation",
  toolset: "conversations",
  title: { en: "Close, assign or mark dialogs", ru: "Закрыть, назначить или отметить диалоги" },
  description: {
    en: "Close, assign, categorise, tag or mark a dialog; sends nothing. Closing cannot be undone. For many, pass " +
      "dialog_ids, or dry_run a filter and then repeat the call with its selection.",
    ru: "Закрывает диалог, назначает оператора, задаёт категорию, теги или отметку; ничего не отправляет. Закрытие " +
      "необратимо. Для многих сразу передайте dialog_ids либо сделайте dry_run с filter и повторите вызов с selection.",
  },
  input: {
    dialog_id: z.string().optional(),
    close: param(z.boolean().optional(), {
      en: "Default true, but false with assign_operator, mark_* or in bulk",
      ru: "По умолчанию true, но false с assign_operator, mark_* и для многих диалогов",
    }),
    assign_operator: param(z.string().optional(), {
      en: "Whole name, e-mail, id or auto",
      ru: "Полное имя, e-mail, id или auto",
    }),
    category: param(z.string().optional(), { en: "Only if the user names one", ru: "Только если назвал пользователь" }),
    add_tags: z.array(z.string()).max(50).optional(),
    final_note: param(z.string().optional(), { en: "Internal", ru: "Внутренняя заметка" }, { verbatim: true }),
    mark_answered: z.boolean().optional(),
    mark_unanswered: z.boolean().optional(),
    dialog_ids: param(z.array(z.string()).max(100).optional(), { en: "Up to 100", ru: "До 100" }),
    filter: param(
      z.object({
        idle_days: z.int().min(1).max(36_500).optional(),
        answered: z.boolean().optional(),
        channel: z.string().optional(),
        operator: param(z.string().optional(), { en: "Or unassigned", ru: "Или unassigned" }),
        except_tags: z.array(z.string()).max(20).optional(),
        except_clients: z.array(z.string()).max(20).optional(),
        except_dialog_ids: z.array(z.string()).max(100).optional(),
      }).optional(),
      { en: "Selects among open dialogs", ru: "Отбор среди открытых диалогов" },
    ),
    selection: param(z.string().optional(), {
      en: "From the dry run; repeat the call until none remain",
      ru: "Из dry_run; повторяйте вызов, пока есть оставшиеся",
    }),
  },
  output: resolveResultSchema.extend({ bulk: bulkResultSchema.optional() }),
  plan(args, context) {
    const { dialog_id, dialog_ids, filter, selection } = args;
    if (dialog_id === undefined) return planBulk(context, args);
    const others = dialog_ids?.some((id) => id !== dialog_id) && dialog_ids;
    refuseIgnored({ dialog_ids: others, filter, selection }, { en: "beside dialog_id", ru: "вместе с dialog_id" });
    return planResolve(context, dialog_id, args);
  },
  render: summaryOf,
  failed: hasProblems,
});
