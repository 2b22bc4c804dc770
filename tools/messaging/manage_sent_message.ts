import * as z from "zod";
import { summaryOf } from "../../lib/inbox/writes/results.ts";
import { messageActionSchema, messageResultSchema, planMessageChange } from "../../lib/inbox/writes/sent_message.ts";
import { defineWriteTool, type Tool } from "../../lib/mcp/define_tool.ts";
import { param } from "../../lib/mcp/params.ts";
import { allowDuplicate } from "../params.ts";

export const manageSentMessage: Tool = defineWriteTool({
  name: "manage_sent_message",
  toolset: "messaging",
  title: { en: "Edit, delete or resend a message", ru: "Изменить, удалить или переотправить сообщение" },
  description: {
    en: "Edit or delete a message that the team sent, or resend one that failed.",
    ru: "Изменяет или удаляет отправленное командой сообщение либо повторно отправляет недоставленное.",
  },
  input: {
    message_id: z.string(),
    action: param(messageActionSchema, undefined, { aliases: { edit: "update" } }),
    text: param(z.string().optional(), { en: "New text, for update", ru: "Новый текст для update" }, {
      verbatim: true,
    }),
    dialog_id: param(z.string().optional(), {
      en: "Its dialog; needed for an old message",
      ru: "Его диалог; нужен для старого сообщения",
    }),
    after_message_id: param(z.string().optional(), {
      en: "Resend only if nobody has written since",
      ru: "Переотправить, только если после него никто не писал",
    }),
    allow_duplicate: allowDuplicate,
  },
  output: messageResultSchema,
  plan: (args, context) => planMessageChange(context, args),
  render: summaryOf,
});
