import * as z from "zod";
import type { Prose } from "../../i18n/prose.ts";
import type { MessageContent } from "../../teletype/mod.ts";
import { quote, shorten } from "../../text/quote.ts";
import type { InboxContext } from "../context.ts";
import { findInThread } from "../thread.ts";
import type { WritePlan } from "../write_plan.ts";
import { afterReply } from "./after_reply.ts";
import { type ContentArgs, readContent } from "./content.ts";
import { planOpening } from "./open_dialog.ts";
import { checkNothingAfter } from "./outdated.ts";
import { holdToPreview } from "./previewed.ts";
import { refusal, refuseIgnored } from "./refusal.ts";
import { lines } from "./results.ts";
import { planSend, type Send, type Sent } from "./send.ts";
import { reportSend, sendResultSchema } from "./send_result.ts";
import { askForChannel, checkChannel, checkClient, type Recipient, recipientIn, recipientNamed } from "./target.ts";

interface ReplyArgs extends ContentArgs {
  recipient_dialog_id?: string;
  client?: string;
  channel?: string;
  reply_to_message_id?: string;
  after_message_id?: string;
  mark_dialog_answered: boolean;
  auto_close?: boolean;
  create_dialog_only?: boolean;
  allow_duplicate?: boolean;
  dry_run?: boolean;
}

export const replyResultSchema = sendResultSchema.extend({
  dialog_id: z.string().optional(),
  dialog_url: z.string().optional(),
  marked_answered: z.boolean().optional(),
  closed: z.boolean().optional(),
  created_or_found_dialog: z.boolean().optional(),
  attachment_mode: z.enum(["multipart_upload", "url", "none"]).optional(),
  action: z.enum(["reply_to_existing_dialog", "create_new_dialog_with_message", "create_dialog_without_message"])
    .optional(),
  message: z.object({
    text: z.string().nullable(),
    attachment: z.enum(["local_upload", "url", "none"]),
    template_name: z.string().optional(),
    template_variables: z.record(z.string(), z.string()).optional(),
  }).optional(),
  side_effects: z.record(z.string(), z.boolean()).optional(),
});

type Result = z.infer<typeof replyResultSchema>;

async function findRecipient(context: InboxContext, args: ReplyArgs): Promise<Recipient> {
  const { recipient_dialog_id: dialogId, client, channel } = args;
  if (dialogId !== undefined) {
    const recipient = await recipientIn(context, dialogId);
    if (channel) checkChannel(recipient, channel);
    if (client) await checkClient(context.api, recipient.client, client);
    return recipient;
  }
  if (client) return await (channel ? recipientNamed(context, client, channel) : askForChannel(context.api, client));
  throw refusal({ en: "the recipient is missing.", ru: "не указан получатель." }, {
    en: "Pass recipient_dialog_id, or both client and channel.",
    ru: "Передайте recipient_dialog_id либо client вместе с channel.",
  });
}

async function planCreateOnly(context: InboxContext, args: ReplyArgs): Promise<WritePlan<Result>> {
  const { text, template_name, template_variables, attachment_url, attachment_path } = args;
  const { reply_to_message_id, after_message_id, auto_close } = args;
  const content = { text, template_name, template_variables, attachment_url, attachment_path };
  refuseIgnored({ ...content, reply_to_message_id, after_message_id, auto_close }, {
    en: "with create_dialog_only",
    ru: "при create_dialog_only",
  });
  return planOpening(context, await findRecipient(context, args), ({ isReal, creates }) => ({
    accepted: isReal,
    delivery_confirmed: false,
    duplicate: false,
    message_ids: [],
    ...isReal ? { created_or_found_dialog: true } : {
      action: "create_dialog_without_message" as const,
      message: { text: null, attachment: "none" as const },
      side_effects: {
        may_create_dialog: creates,
        may_reassign_open_dialog: creates,
        sends_message: false,
        marks_dialog_answered: false,
      },
    },
  }));
}

async function checkQuoted({ api }: InboxContext, { head }: Recipient, dialogId: string, id: string): Promise<void> {
  if (head?.messages.some((message) => message.id === id) || await findInThread(api, dialogId, id)) return;
  const typed = quote(shorten(id, 100));
  throw refusal({
    en: `reply_to_message_id ${typed} is not a message of this dialog.`,
    ru: `reply_to_message_id ${typed} — не сообщение этого диалога.`,
  });
}

type Way = Pick<Send, "post" | "checkThread">;

function intoDialog(context: InboxContext, dialogId: string, message: MessageContent, args: ReplyArgs): Way {
  const { after_message_id: after, reply_to_message_id: repliedMessageId } = args;
  return {
    checkThread: (thread, others) =>
      after === undefined ? undefined : checkNothingAfter(context, thread, after, others),
    post: async (api) => ({ messageIds: await api.sendMessage(dialogId, { ...message, repliedMessageId }) }),
  };
}

function toAddress({ channel, address }: Recipient, message: MessageContent, args: ReplyArgs, closes: boolean): Way {
  const { reply_to_message_id, after_message_id } = args;
  const autoClose = closes || undefined;
  refuseIgnored({ reply_to_message_id, after_message_id }, { en: "in a new dialog", ru: "в новом диалоге" });
  return {
    async post(api) {
      const { dialog, messageIds } = await api.sendToChannel(channel!.id, address!, { ...message, autoClose });
      return { messageIds, dialogId: dialog?.id, dialogUrl: dialog?.url, closed: autoClose };
    },
  };
}

export async function planReply(context: InboxContext, args: ReplyArgs): Promise<WritePlan<Result>> {
  if (args.create_dialog_only) return await planCreateOnly(context, args);
  const { auto_close = false, reply_to_message_id: quoted, template_name, template_variables } = args;
  const isNamed = args.recipient_dialog_id === undefined;
  if (!isNamed) {
    refuseIgnored({ auto_close }, { en: "on a reply", ru: "при ответе в диалог" }, {
      en: "Send without it, then close with resolve_conversation.",
      ru: "Отправьте без него, затем закройте диалог через resolve_conversation.",
    });
  }
  const [recipient, { message, description, guard }] = await Promise.all([
    findRecipient(context, args),
    readContent(context, args),
    context.api.project(),
  ]);
  const { dialog, head } = recipient;
  if (dialog && quoted) await checkQuoted(context, recipient, dialog.id, quoted);
  const problems: Prose[] = [];
  // A username may lead to a dialog that exists, and that waits for this very answer.
  const mayExist = !dialog && !!recipient.address?.username;
  const marks = (!!dialog || mayExist) && args.mark_dialog_answered;
  const closes = (!!dialog || mayExist) && auto_close;
  const way = dialog
    ? intoDialog(context, dialog.id, message, args)
    : toAddress(recipient, message, args, auto_close && !closes);
  const followUp = afterReply(context, recipient, { marks, closes }, problems);
  const plan = await planSend(context, { recipient, ...guard, ...way, followUp, allowDuplicate: args.allow_duplicate });

  const sends = !plan.earlier;
  if (sends && dialog && head) {
    const [isDryRun, isUpToDate] = [args.dry_run, args.after_message_id !== undefined];
    await holdToPreview(context, { dialogId: dialog.id, head, change: guard.content, isDryRun, isUpToDate });
  }
  const isMarked = (sent: Sent): boolean => sent.markedAnswered ?? (marks && dialog?.isUnanswered === false);
  const isClosed = (sent: Sent): boolean => sent.closed ?? (sent.duplicate && dialog?.isOpen === false);
  const previewFields = {
    action: dialog ? "reply_to_existing_dialog" as const : "create_new_dialog_with_message" as const,
    message: {
      text: message.text ?? null,
      attachment: message.file ? "local_upload" as const : message.url ? "url" as const : "none" as const,
      template_name,
      template_variables,
    },
    side_effects: {
      creates_new_dialog: sends && !dialog,
      sends_message: sends,
      marks_dialog_answered: sends && marks,
      ...isNamed && { auto_close: sends && auto_close },
    },
  };
  return reportSend<Partial<Result>>(plan, {
    recipient,
    options: [marks, auto_close, quoted],
    details: lines(
      description,
      quoted && { en: "It quotes an earlier message.", ru: "С цитатой одного из прошлых сообщений." },
      !dialog && !mayExist && { en: "This starts a new dialog.", ru: "Будет создан новый диалог." },
      mayExist &&
        { en: "It goes to their dialog, or starts one.", ru: "Уйдёт в существующий диалог или создаст новый." },
      marks && { en: "Then the dialog is marked as answered.", ru: "Затем диалог будет отмечен отвеченным." },
      auto_close &&
        { en: "Then it is closed, which cannot be undone.", ru: "Затем он будет закрыт; отменить это нельзя." },
    ),
    fields: (sent) =>
      !sent ? previewFields : {
        dialog_id: sent.dialogId,
        dialog_url: sent.dialogUrl,
        marked_answered: isMarked(sent),
        closed: auto_close ? isClosed(sent) : undefined,
        created_or_found_dialog: isNamed || undefined,
        attachment_mode: message.file ? "multipart_upload" : message.url ? "url" : "none",
      },
    afterwards(sent) {
      const isLeft = !sent.crossed && (marks && !isMarked(sent) || auto_close && !isClosed(sent));
      return lines(
        isMarked(sent) && { en: "The dialog is marked as answered.", ru: "Диалог отмечен отвеченным." },
        auto_close && isClosed(sent) && { en: "The dialog is closed.", ru: "Диалог закрыт." },
        ...problems,
        isLeft && {
          en: "The message needs no repeat, but the dialog may not be marked or closed: use resolve_conversation.",
          ru:
            "Повторять сообщение не нужно, но диалог мог остаться не отмечен или не закрыт: вызовите resolve_conversation.",
        },
      );
    },
  }, context.say);
}
