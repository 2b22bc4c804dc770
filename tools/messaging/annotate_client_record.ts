import * as z from "zod";
import { annotateResultSchema, planAnnotation } from "../../lib/inbox/writes/annotate.ts";
import { hasProblems } from "../../lib/inbox/writes/steps.ts";
import { defineWriteTool, type Tool } from "../../lib/mcp/define_tool.ts";
import { param } from "../../lib/mcp/params.ts";

export const annotateClientRecord: Tool = defineWriteTool({
  name: "annotate_client_record",
  toolset: "messaging",
  title: { en: "Update a client's record", ru: "Изменить карточку клиента" },
  description: {
    en: "Change a client's tags, notes, custom fields and contact details, all in one call. Name the client or one " +
      "of their dialogs. The customer sees nothing. Tags must already exist.",
    ru: "Меняет теги, заметки, дополнительные поля и контакты клиента за один вызов. Укажите клиента или его диалог. " +
      "Клиент ничего не увидит. Теги должны уже существовать.",
  },
  input: {
    client: param(z.string().optional(), {
      en: "Id, whole name, phone or e-mail",
      ru: "Id, полное имя, телефон или e-mail",
    }),
    dialog_id: z.string().optional(),
    add_tags: z.array(z.string()).max(50).optional(),
    remove_tags: z.array(z.string()).max(50).optional(),
    note: param(z.string().optional(), undefined, { verbatim: true }),
    delete_note_id: z.string().optional(),
    custom_fields: param(z.record(z.string(), z.unknown()).optional(), {
      en: "Other keys are kept",
      ru: "Остальные ключи сохраняются",
    }),
    name: param(z.string().optional(), { en: "New name", ru: "Новое имя" }),
    phone: param(z.string().optional(), { en: "New phone", ru: "Новый телефон" }),
    email: param(z.string().optional(), { en: "New e-mail", ru: "Новый e-mail" }),
    additional_payload: z.record(z.string(), z.unknown()).optional(),
    force_additional_payload: param(z.boolean().optional(), {
      en: "Replace the payload, not merge",
      ru: "Заменить payload, а не дополнить",
    }),
    dialog_category: param(z.string().optional(), { en: "Needs dialog_id", ru: "Нужен dialog_id" }),
  },
  output: annotateResultSchema,
  plan: (args, context) => planAnnotation(context, args),
  render: ({ summary, applied: { note_id } }) => note_id ? `${summary}\nnote_id ${note_id}` : summary,
  failed: hasProblems,
});
