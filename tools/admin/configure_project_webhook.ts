import * as z from "zod";
import { summaryOf } from "../../lib/inbox/writes/results.ts";
import { planWebhook, webhookResultSchema } from "../../lib/inbox/writes/webhook.ts";
import { defineWriteTool, type Tool } from "../../lib/mcp/define_tool.ts";
import { param } from "../../lib/mcp/params.ts";

const EVENTS = [
  "new message",
  "success send",
  "message status change",
  "message deleted",
  "new note",
  "new dialog",
  "open dialog",
  "close dialog",
  "person change",
  "appeal rate",
  "messages templates updated",
  "session operator changed",
  "channel deleted",
  "channel status updated",
] as const;

export const configureProjectWebhook: Tool = defineWriteTool({
  name: "configure_project_webhook",
  toolset: "admin",
  title: { en: "Configure the webhook", ru: "Настроить вебхук" },
  description: {
    en: "Set the project's one webhook. What is omitted is kept. A new URL displaces the old integration and must " +
      "be on the server's allow list.",
    ru: "Настраивает единственный вебхук проекта. Что не указано, сохраняется. Новый URL отключает прежнюю " +
      "интеграцию и должен быть в списке разрешённых на сервере.",
  },
  input: {
    webhook_url: z.string().optional(),
    active_events: param(z.array(z.enum(EVENTS)).optional(), { en: "Replaces the set", ru: "Заменяет весь набор" }),
    clear: param(z.boolean().optional(), { en: "Remove the URL and all events", ru: "Удалить URL и все события" }),
  },
  output: webhookResultSchema,
  plan: (args, context) => planWebhook(context, args),
  render: summaryOf,
});
