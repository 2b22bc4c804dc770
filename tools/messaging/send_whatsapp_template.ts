import * as z from "zod";
import { summaryOf } from "../../lib/inbox/writes/results.ts";
import { planWhatsappTemplate, whatsappResultSchema } from "../../lib/inbox/writes/whatsapp.ts";
import { defineWriteTool, type Tool } from "../../lib/mcp/define_tool.ts";
import { param } from "../../lib/mcp/params.ts";
import { allowDuplicate } from "../params.ts";

const variables = param(z.array(z.string()).optional(), undefined, { verbatim: true });

export const sendWhatsappTemplate: Tool = defineWriteTool({
  name: "send_whatsapp_template",
  toolset: "messaging",
  title: { en: "Send a WhatsApp template", ru: "Отправить шаблон WhatsApp" },
  description: {
    en: "Send an approved WABA template into a dialog of a whatsapp_edna channel: the way to write outside the " +
      "24-hour window. Variables go in order. For quick replies use send_reply_to_client.",
    ru: "Отправляет одобренный шаблон WABA в диалог канала whatsapp_edna: так пишут вне 24-часового окна. Переменные " +
      "идут по порядку. Для быстрых ответов есть send_reply_to_client.",
  },
  input: {
    channel_id: z.string(),
    dialog_id: z.string(),
    template_id: param(z.string(), {
      en: "From the user; no tool lists them",
      ru: "От пользователя; списка в API нет",
    }),
    template_params: z.looseObject({
      text_variables: variables,
      header_variables: variables,
      button_variables: variables,
      attachment: z.looseObject({ url: z.string(), name: z.string().optional() }).optional(),
    }).optional(),
    template_options: z.looseObject({
      priority: z.enum(["LOW", "NORMAL", "HIGH", "REALTIME"]).optional(),
      sendDelay: z.int().min(0).optional(),
      comment: z.string().optional(),
    }).optional(),
    allow_duplicate: allowDuplicate,
  },
  output: whatsappResultSchema,
  plan: (args, context) => planWhatsappTemplate(context, args),
  render: summaryOf,
});
