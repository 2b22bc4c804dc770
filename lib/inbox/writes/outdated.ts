import { compose } from "../../i18n/prose.ts";
import type { Message } from "../../teletype/mod.ts";
import { quote, shorten } from "../../text/quote.ts";
import type { InboxContext } from "../context.ts";
import { preview } from "../dialog_row.ts";
import { loadRules } from "../waiting/rules.ts";
import { findWaits } from "../waiting/waits.ts";
import { type Attempt, writtenAfter } from "./duplicates.ts";
import { refusal } from "./refusal.ts";

async function byPeople(context: InboxContext, newer: Message[], thread: Message[]): Promise<Message[]> {
  if (newer.every(({ author }) => author === "client")) return newer;
  const automatic = findWaits(thread.toReversed(), await loadRules(context)).flatMap((wait) => wait.autoReplies);
  return newer.filter((message) => !automatic.includes(message));
}

/** A send that began at or after that message, and of which the thread has no known trace. */
function isUnseenReply({ lastSeenId, startedAt, messageIds }: Attempt, thread: Message[], messageId: string): boolean {
  // A send to a username has seen no thread.
  const isBefore = ({ id, createdAt = 0 }: Message): boolean => lastSeenId ? id === lastSeenId : createdAt <= startedAt;
  return thread.slice(0, thread.findIndex(({ id }) => id === messageId) + 1).some(isBefore) &&
    !thread.some(({ id }) => messageIds.includes(id));
}

/** Refuses a reply to a message after which the customer or a colleague has written, or one of `others` may have. */
export async function checkNothingAfter(
  context: InboxContext,
  thread: Message[],
  messageId: string,
  others: readonly Attempt[],
): Promise<void> {
  const hint = {
    en: "Read the thread again, then reply if that is still needed.",
    ru: "Перечитайте переписку и ответьте, если это ещё нужно.",
  };
  const newer = writtenAfter(thread, messageId);
  if (!newer) {
    const id = quote(shorten(messageId, 100));
    throw refusal({
      en: `after_message_id ${id} is not among this dialog's latest messages.`,
      ru: `after_message_id ${id} нет среди последних сообщений этого диалога.`,
    }, hint);
  }
  const [newest] = await byPeople(context, newer, thread);
  const unseen = newest ? [] : others.filter((attempt) => isUnseenReply(attempt, thread, messageId));
  if (unseen.length > 0 && unseen.every(({ byUsername, dialogId }) => byUsername && !dialogId)) {
    throw refusal({
      en: "a message to a @username in this channel is unconfirmed, and Teletype does not tell whose a @username is.",
      ru: "отправка на @username в этом канале не подтверждена, а Teletype не сообщает, чей это @username.",
    }, {
      en: "If that was another person, repeat without after_message_id. Otherwise read the thread in two minutes.",
      ru: "Если это другой человек, повторите без after_message_id. Иначе перечитайте переписку через две минуты.",
    });
  }
  if (unseen.length > 0) {
    throw refusal({
      en: "another reply may have gone out since after_message_id, though the thread does not show it yet.",
      ru: "после after_message_id мог уйти другой ответ, хотя в переписке его пока не видно.",
    }, {
      en: "Read the thread again in two minutes, then reply if that is still needed.",
      ru: "Перечитайте переписку через две минуты и ответьте, если это ещё нужно.",
    });
  }
  if (!newest) return;
  const who = newest.author === "client"
    ? { en: "the customer has written since after_message_id", ru: "после after_message_id написал клиент" }
    : { en: "a colleague has written since after_message_id", ru: "после after_message_id написал коллега" };
  throw refusal(compose((say) => `${say(who)}: ${quote(preview(newest.text))}.`), hint);
}
