import * as z from "zod";
import type { Prose } from "../../i18n/prose.ts";
import type { Raw } from "../../teletype/mod.ts";
import { quote, shorten } from "../../text/quote.ts";
import type { InboxContext } from "../context.ts";
import type { WritePlan } from "../write_plan.ts";
import { afterReply } from "./after_reply.ts";
import { webAddress } from "./content.ts";
import { plainText } from "./duplicates.ts";
import { placeholdersIn, refuseUnfilled } from "./placeholders.ts";
import { refusal } from "./refusal.ts";
import { lines } from "./results.ts";
import { reveal } from "./reveal.ts";
import { planSend } from "./send.ts";
import { reportSend, sendResultSchema } from "./send_result.ts";
import { checkChannel, recipientIn } from "./target.ts";

const VARIABLES = ["text_variables", "header_variables", "button_variables"] as const;

type Params = Raw & { [Kind in typeof VARIABLES[number]]?: string[] } & { attachment?: { url: string } };

interface TemplateArgs {
  channel_id: string;
  dialog_id: string;
  template_id: string;
  template_params?: Params;
  template_options?: Raw;
  allow_duplicate?: boolean;
}

export const whatsappResultSchema = sendResultSchema.extend({
  channel_id: z.string(),
  dialog_id: z.string(),
  template_id: z.string(),
  template_params: z.record(z.string(), z.unknown()).optional(),
});

function checkKeys(value: unknown): void {
  if (typeof value !== "object" || value === null) return;
  for (const [key, item] of Object.entries(value)) {
    if (!/^\w+$/.test(key)) {
      const typed = quote(shorten(key, 80));
      throw refusal({ en: `the key ${typed} is not an identifier.`, ru: `ключ ${typed} — не идентификатор.` });
    }
    checkKeys(item);
  }
}

/** Other keys are passed on, but not one that looks meant for a known key: the template would go out without it. */
function checkSpelling(fields: Raw, known: readonly string[], parameter: string, needsKnown: boolean): void {
  const bare = (key: string): string => key.toLowerCase().replace(/_|s$/g, "");
  const isAlone = needsKnown && !known.some((key) => key in fields);
  const stray = Object.keys(fields).find((key) =>
    !known.includes(key) && (isAlone || /^\d+$/.test(key) || known.map(bare).includes(bare(key)))
  );
  if (stray === undefined) return;
  const [typed, keys] = [quote(shorten(stray, 80)), known.join(", ")];
  throw refusal({ en: `${parameter} has no key ${typed}.`, ru: `в ${parameter} нет ключа ${typed}.` }, {
    en: `Its keys are ${keys}.`,
    ru: `Допустимые ключи: ${keys}.`,
  });
}

function checkParams(params: Params): void {
  checkSpelling(params, [...VARIABLES, "attachment"], "template_params", true);
  for (const kind of VARIABLES) {
    const unfilled = params[kind]?.flatMap((value, index) => plainText(value) ? placeholdersIn(value) : `${index + 1}`);
    refuseUnfilled(unfilled ?? [], `template_params.${kind}`);
  }
  if (params.attachment) webAddress(params.attachment.url, "template_params.attachment.url");
}

export async function planWhatsappTemplate(
  context: InboxContext,
  args: TemplateArgs,
): Promise<WritePlan<z.infer<typeof whatsappResultSchema>>> {
  const { dialog_id: dialogId, template_id: templateId, template_params: params = {}, template_options: options } =
    args;
  checkKeys([params, options]);
  checkParams(params);
  checkSpelling(options ?? {}, ["priority", "sendDelay", "comment"], "template_options", false);
  const [recipient] = await Promise.all([recipientIn(context, dialogId), context.api.project()]);
  checkChannel(recipient, args.channel_id);
  const { id: channelId, type } = recipient.channel!;
  if (type !== "whatsapp_edna") {
    throw refusal({
      en: `WhatsApp templates need a channel of type whatsapp_edna, and this dialog's is ${type}.`,
      ru: `для шаблонов WhatsApp нужен канал типа whatsapp_edna, а у этого диалога — ${type}.`,
    }, { en: "Use send_reply_to_client.", ru: "Используйте send_reply_to_client." });
  }
  const words = params.text_variables?.map(plainText) ?? [];
  const notices: Prose[] = [];
  const plan = await planSend(context, {
    recipient,
    followUp: afterReply(context, recipient, { marks: false, closes: false }, notices),
    content: { templateId, params },
    allowDuplicate: args.allow_duplicate,
    // The API does not give a template's text, and one variable, most often a name, is in a colleague's message too.
    recognise: (since) =>
      since.filter(({ text }) => words.length > 1 && words.every((word) => plainText(text).includes(word))).slice(0, 1),
    post: async (api) => ({
      messageIds: await api.sendWhatsappTemplate(channelId, { dialogId, templateId, params, options }),
    }),
  });
  return reportSend(plan, {
    recipient,
    options,
    details: lines(
      { en: `WhatsApp template ${quote(templateId)}`, ru: `Шаблон WhatsApp ${quote(templateId)}` },
      args.template_params && `template_params ${reveal(JSON.stringify(params))}`,
      options && `template_options ${reveal(JSON.stringify(options))}`,
      {
        en: "The API does not show templates, so its id and the number of its variables are unchecked.",
        ru: "API не показывает шаблоны, поэтому его id и число переменных не проверены.",
      },
    ),
    fields: (sent) => ({
      channel_id: channelId,
      dialog_id: dialogId,
      template_id: templateId,
      template_params: sent ? undefined : params,
    }),
    afterwards: () => lines(...notices),
  }, context.say);
}
