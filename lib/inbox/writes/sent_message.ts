// Editing, deleting and resending a message of the team's.
import * as z from "zod";
import { type Message, scan, type TeletypeApi } from "../../teletype/mod.ts";
import { quote, shorten } from "../../text/quote.ts";
import type { InboxContext } from "../context.ts";
import { preview } from "../dialog_row.ts";
import { fileName } from "../message_row.ts";
import { findInThread } from "../thread.ts";
import type { WritePlan } from "../write_plan.ts";
import { guardOf } from "./content.ts";
import { plainText, sameText } from "./duplicates.ts";
import { checkNothingAfter } from "./outdated.ts";
import { needed, refusal, refuseIgnored } from "./refusal.ts";
import { lines, previewOf, targetOf, targetSchema, writeResultSchema } from "./results.ts";
import { quoteWhole } from "./reveal.ts";
import { planSend } from "./send.ts";
import { SendRecord } from "./send_record.ts";
import { reportSend } from "./send_result.ts";
import { originOf, rememberSent } from "./sent_ids.ts";
import { noAnswer, runInTurn } from "./steps.ts";
import { describeRecipient, type Recipient, recipientIn } from "./target.ts";

const PAGES_SEARCHED = 50;

export const messageActionSchema = z.enum(["update", "delete", "resend"]);

interface MessageArgs {
  message_id: string;
  action: z.infer<typeof messageActionSchema>;
  text?: string;
  dialog_id?: string;
  after_message_id?: string;
  allow_duplicate?: boolean;
}

export const messageResultSchema = writeResultSchema.extend({
  message_id: z.string(),
  action: messageActionSchema,
  status: z.enum(["planned", "updated", "deleted", "resent", "resend_queued"]),
  text: z.string().optional(),
  duplicate: z.boolean().optional(),
  target: targetSchema,
});

type Result = z.infer<typeof messageResultSchema>;

interface Located {
  message: Message;
  dialogId: string;
  recipient: Recipient;
}

/** No endpoint gives a single message. */
async function searchProject(api: TeletypeApi, messageId: string): Promise<string | undefined> {
  const isIt = ({ id }: Message): boolean => id === messageId;
  const { rows, complete } = await scan<Message>(api, (api, paging) => api.listMessages(paging), {
    maxPages: PAGES_SEARCHED,
    reserveMs: api.timeLeft() / 2,
    until: (_rows, latest) => latest.some(isIt),
  });
  const found = rows.find(isIt);
  if (found || complete) return found?.dialogId;
  throw refusal({
    en: `the message is not among the project's latest ${rows.length}.`,
    ru: `сообщения нет среди последних сообщений проекта (${rows.length}).`,
  }, { en: "Pass its dialog_id too.", ru: "Передайте также его dialog_id." });
}

async function locate(context: InboxContext, { message_id: id, dialog_id }: MessageArgs): Promise<Located> {
  const { api } = context;
  const dialogId = dialog_id ?? (await originOf(context, id))?.dialogId ?? await searchProject(api, id);
  const recipient = dialogId === undefined ? undefined : await recipientIn(context, dialogId);
  const message = recipient &&
    (recipient.head?.messages.find((each) => each.id === id) ?? await findInThread(api, recipient.dialog.id, id));
  if (!recipient || !message) {
    const typed = quote(shorten(id, 100));
    throw refusal({ en: `no message with the id ${typed} was found.`, ru: `сообщение с id ${typed} не найдено.` }, {
      en: "Take message_id from read_conversation_thread with response_format: detailed.",
      ru: "Возьмите message_id из read_conversation_thread с response_format: detailed.",
    });
  }
  if (message.author === "client") {
    throw refusal({ en: "this message is the customer's own.", ru: "это сообщение написал клиент." }, {
      en: "Only the team's messages can be changed: check message_id.",
      ru: "Изменять можно только сообщения команды: проверьте message_id.",
    });
  }
  return { message, recipient, dialogId: recipient.dialog.id };
}

function withFiles(quoted: string, { attachments }: Message): string {
  return [quoted, ...attachments.map((file) => quote(fileName(file)))].join(" + ");
}

async function planResend(
  context: InboxContext,
  { message, recipient }: Located,
  args: MessageArgs,
): Promise<WritePlan<Result>> {
  const { id, text, attachments } = message;
  const guard = guardOf(text, attachments.length > 0 ? { key: id, name: attachments[0].name ?? "" } : undefined);
  // A message that this server sent keeps its key, which its text alone may not give: a file's, a template's.
  const origin = await originOf(context, id);
  const plan = await planSend(context, {
    recipient,
    ...guard,
    contentKey: origin?.contentKey,
    allowDuplicate: args.allow_duplicate,
    recognise: (since, thread) => [
      ...thread.filter((each) => each.id === id && each.status !== "failed"),
      ...guard.recognise(since, thread).filter((each) => each.id !== id),
    ],
    async checkThread(thread, others) {
      if (args.after_message_id) await checkNothingAfter(context, thread, args.after_message_id, others);
      if ((thread.find((each) => each.id === id) ?? message).status === "failed") return;
      throw refusal({
        en: "only a failed message can be resent, and this one has not failed.",
        ru: "повторно отправить можно только недоставленное сообщение, а это отправлено без ошибки.",
      }, {
        en: "If the user wants it sent once more, use send_reply_to_client.",
        ru: "Если пользователь хочет отправить его ещё раз, используйте send_reply_to_client.",
      });
    },
    post: async (api) => ({ messageIds: [id], queued: !await api.resendMessage(id) }),
  });
  const shown = withFiles(quoteWhole(text), message);
  return reportSend<Pick<Result, "message_id" | "action" | "status">>(plan, {
    recipient,
    options: id,
    details: { en: `The failed message ${shown}`, ru: `Недоставленное сообщение ${shown}` },
    fields: (sent) => ({
      message_id: id,
      action: "resend",
      status: !sent ? "planned" : sent.queued ? "resend_queued" : "resent",
    }),
  }, context.say);
}

/** What was deleted or rewritten may be sent anew at once. */
async function liftBlock(context: InboxContext, messageId: string): Promise<void> {
  const origin = await originOf(context, messageId);
  if (!origin?.contentKey) return;
  const record = await SendRecord.open(context, origin.contentKey);
  await record.drop(({ messageIds }) => messageIds.includes(messageId));
  await rememberSent(context, [messageId], { ...origin, contentKey: undefined });
}

export async function planMessageChange(context: InboxContext, args: MessageArgs): Promise<WritePlan<Result>> {
  const { api, say } = context;
  const { action, message_id: id } = args;
  const text = action === "update"
    ? needed(plainText(args.text ?? "") ? args.text : undefined, "text").trim()
    : undefined;
  const [located] = await Promise.all([locate(context, args), api.project()]);
  refuseIgnored({
    text: action !== "update" && args.text !== undefined && !sameText(args.text, located.message.text),
    after_message_id: action !== "resend" && args.after_message_id,
  }, { en: `by ${action}`, ru: `при ${action}` });
  if (action === "resend") return await planResend(context, located, args);

  const { message, recipient, dialogId } = located;
  const [whom, old] = [describeRecipient(recipient), withFiles(quote(preview(message.text, 300)), message)];
  const subject = { en: `Message ${old} to ${whom.en}`, ru: `Сообщение ${old}. Получатель: ${whom.ru}` };
  const does = text === undefined
    ? { en: "Delete it (cannot be undone).", ru: "Удалить (отменить нельзя)." }
    : { en: `Change its text to ${quoteWhole(text)}`, ru: `Заменить текст на ${quoteWhole(text)}` };
  const done = text === undefined
    ? { en: "Deleted.", ru: "Удалено." }
    : { en: `Updated to ${quote(text)}`, ru: `Текст заменён на ${quote(text)}` };
  const notice = text !== undefined && message.status === "failed" && {
    en: "It was never delivered, and an edit does not send it: action resend does.",
    ru: "Оно не было доставлено, и правка его не отправит: для этого есть action resend.",
  };
  const description = lines(subject, does, notice);
  const fields = { message_id: id, action, text, target: targetOf(recipient) };
  return {
    description,
    identity: [id, action, message.text, text],
    preview: { ...fields, ...previewOf(description, say), status: "planned" },
    async apply() {
      await runInTurn(api, [{
        does,
        run: (api) => text === undefined ? api.deleteMessage(id) : api.updateMessage(id, text),
        async holds(api) {
          const current = await findInThread(api, dialogId, id);
          return text === undefined ? !current : sameText(current?.text ?? "", text);
        },
      }]);
      await liftBlock(context, id).catch(noAnswer);
      const status = text === undefined ? "deleted" : "updated";
      return { ...fields, dry_run: false, status, summary: say(lines(subject, done, notice)) };
    },
  };
}
