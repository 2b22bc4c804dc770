// Marking and closing after a reply, unless the reply has failed or the customer has written meanwhile.
import type { Prose } from "../../i18n/prose.ts";
import type { InboxContext } from "../context.ts";
import { closeStep, markStep } from "./common_steps.ts";
import { deliveryFailed } from "./duplicates.ts";
import { readHead } from "./head.ts";
import { type Send, undelivered } from "./send.ts";
import { appliedBy, noAnswer, problemsOf, runStages } from "./steps.ts";
import type { Recipient } from "./target.ts";
import { customerSince, justWrote, pickedAt, watch } from "./watch.ts";

interface Wishes {
  marks: boolean;
  closes: boolean;
}

const UNREAD: Prose = {
  en: "The thread could not be read again: check it for a failed delivery or a new message from the customer.",
  ru: "Перечитать переписку не удалось: проверьте, нет ли в ней ошибки доставки или нового сообщения клиента.",
};

/** Adds to `notices` whatever stood in the way. */
export function afterReply(
  { clock }: InboxContext,
  recipient: Recipient,
  { marks, closes }: Wishes,
  notices: Prose[],
): Send["followUp"] {
  return async (api, id, attempt) => {
    // The mark can be taken back, so it need not wait a round trip for the thread.
    const [marking, head] = await Promise.all([
      runStages(api, [marks ? [markStep(id, true)] : []]),
      readHead({ api, clock }, id).catch(noAnswer),
    ]);
    // The send may have read the thread again, and what it found there the caller has not seen.
    const picked = recipient.head ? pickedAt(id, recipient.head) : { id, lastAt: attempt.startedAt };
    const crossing = head && customerSince(picked, head.messages);
    const hasFailed = head && deliveryFailed(attempt, head.messages);
    const isWaiting = crossing || hasFailed && (recipient.dialog?.isUnanswered ?? marks);
    const mayClose = closes && !crossing && !hasFailed && problemsOf(marking).length === 0;
    const outcomes = [
      ...marking,
      ...await runStages(api, [
        isWaiting ? [markStep(id, false)] : [],
        mayClose ? [watch({ clock }, picked, head)(closeStep(id))] : [],
      ]),
    ];
    if (hasFailed) throw undelivered(recipient, problemsOf(outcomes));
    notices.push(...crossing ? [justWrote(crossing)] : head ? [] : [UNREAD], ...problemsOf(outcomes));
    const applied = appliedBy(outcomes);
    return {
      markedAnswered: "marked_answered" in applied && !("marked_unanswered" in applied),
      ...closes && { closed: "closed" in applied },
      ...crossing && { crossed: true },
    };
  };
}
