import * as z from "zod";
import { planReply, replyResultSchema } from "../../lib/inbox/writes/reply.ts";
import { summaryOf } from "../../lib/inbox/writes/results.ts";
import { defineWriteTool, type Tool } from "../../lib/mcp/define_tool.ts";
import { param } from "../../lib/mcp/params.ts";
import { allowDuplicate } from "../params.ts";

export const sendReplyToClient: Tool = defineWriteTool({
  name: "send_reply_to_client",
  toolset: "messaging",
  title: { en: "Send a reply", ru: "Отправить ответ" },
  description: {
    en: "Send a real message to a customer: into recipient_dialog_id, or to client + channel (their dialog there, " +
      "else a new one). Not for drafts. Accepted means queued, not delivered. For a WABA template use " +
      "send_whatsapp_template.",
    ru: "Отправляет клиенту настоящее сообщение: в recipient_dialog_id или по client + channel (в его диалог, а если " +
      "его нет — в новый). Не для черновиков. «Принято» значит «в очереди», а не «доставлено». Для шаблона WABA " +
      "есть send_whatsapp_template.",
  },
  input: {
    recipient_dialog_id: z.string().optional(),
    client: param(z.string().optional(), {
      en: "Id, whole name, phone or e-mail; a new contact also by @username",
      ru: "Id, полное имя, телефон или e-mail; новый контакт также по @username",
    }),
    channel: param(z.string().optional(), { en: "Name, type or id", ru: "Название, тип или id" }),
    text: param(z.string().optional(), undefined, { verbatim: true }),
    template_name: param(z.string().optional(), {
      en: "Quick reply, in place of text",
      ru: "Быстрый ответ вместо text",
    }),
    template_variables: param(z.record(z.string(), z.string()).optional(), {
      en: "A value for every {{key}}",
      ru: "Значение для каждого {{key}}",
    }),
    attachment_url: z.string().optional(),
    attachment_path: param(z.string().optional(), {
      en: "Local file, if uploads are on",
      ru: "Локальный файл, если их отправка включена",
    }),
    reply_to_message_id: param(z.string().optional(), { en: "Message to quote", ru: "Цитируемое сообщение" }),
    after_message_id: param(z.string().optional(), {
      en: "Newest message you read; refused if anyone has written since",
      ru: "Последнее прочитанное сообщение; отказ, если после него кто-то написал",
    }),
    mark_dialog_answered: param(z.boolean().default(true), { en: "Default true", ru: "По умолчанию true" }),
    auto_close: param(z.boolean().optional(), {
      en: "Close after sending; only with client + channel",
      ru: "Закрыть после отправки; только с client + channel",
    }),
    create_dialog_only: param(z.boolean().optional(), {
      en: "Open a dialog, send nothing",
      ru: "Создать диалог, ничего не отправляя",
    }),
    allow_duplicate: allowDuplicate,
  },
  output: replyResultSchema,
  plan: (args, context) => planReply(context, args),
  render: summaryOf,
});
