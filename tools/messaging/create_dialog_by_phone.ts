import * as z from "zod";
import { parseAddress } from "../../lib/inbox/writes/address.ts";
import { planOpening } from "../../lib/inbox/writes/open_dialog.ts";
import { refusal } from "../../lib/inbox/writes/refusal.ts";
import { summaryOf, targetSchema, writeResultSchema } from "../../lib/inbox/writes/results.ts";
import { recipientNamed } from "../../lib/inbox/writes/target.ts";
import { defineWriteTool, type Tool } from "../../lib/mcp/define_tool.ts";
import { param } from "../../lib/mcp/params.ts";
import { quote, shorten } from "../../lib/text/quote.ts";

export const createDialogByPhone: Tool = defineWriteTool({
  name: "create_dialog_by_phone",
  toolset: "messaging",
  title: { en: "Open a dialog by phone", ru: "Создать диалог по телефону" },
  description: {
    en: "Open a dialog with a phone number, sending no message. An existing dialog is returned unchanged. To only " +
      "learn whose number it is, use list_clients.",
    ru: "Создаёт диалог по номеру телефона, не отправляя сообщений. Существующий диалог возвращается без изменений. " +
      "Чтобы только узнать, чей это номер, есть list_clients.",
  },
  input: {
    phone: param(z.string(), { en: "With country code", ru: "С кодом страны" }),
    channel: param(z.string(), {
      en: "Name, type or id of a channel that takes phones",
      ru: "Название, тип или id канала, работающего с телефонами",
    }),
  },
  output: writeResultSchema.extend({
    created_or_found: z.boolean(),
    phone: z.string(),
    channel_id: z.string().optional(),
    channel_name: z.string().optional(),
    channel_type: z.string().optional(),
    target: targetSchema,
    dialog_id: z.string().optional(),
    dialog_url: z.string().optional(),
    sent_message: z.boolean(),
    may_have_reassigned_operator: z.boolean().optional(),
    side_effects_if_confirmed: z.record(z.string(), z.boolean()).optional(),
  }),
  async plan(args, context) {
    const phone = parseAddress(args.phone)?.phone;
    if (!phone) {
      const typed = quote(shorten(args.phone, 60));
      throw refusal({ en: `${typed} is not a whole phone number.`, ru: `${typed} — не полный номер телефона.` }, {
        en: "Write it with its country code, as in +79990001122.",
        ru: "Укажите его с кодом страны, например +79990001122.",
      });
    }
    const recipient = await recipientNamed(context, phone, args.channel);
    const { id: channel_id, name: channel_name, type: channel_type } = recipient.channel ?? {};
    return planOpening(context, recipient, ({ isReal, creates }) => ({
      created_or_found: isReal,
      phone,
      channel_id,
      channel_name,
      channel_type,
      sent_message: false,
      may_have_reassigned_operator: isReal ? creates : undefined,
      side_effects_if_confirmed: isReal ? undefined : {
        may_create_dialog: creates,
        may_assign_project_owner_to_existing_open_dialog: creates,
        sends_message: false,
      },
    }));
  },
  render: summaryOf,
});
