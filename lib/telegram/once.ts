import { MINUTE } from "../clock.ts";
import { withLock } from "../store/mod.ts";
import type { Desk, Draft } from "./desk.ts";
import { idOf, type Question } from "./ledger.ts";

export interface AskedOnce {
  question: Question;
  /** Resolves when a later call with the same key has taken the question over. */
  takenOver(signal: AbortSignal): Promise<void>;
  /** Uses the question up, so that the next call asks anew. False if it was taken over or its time has run out. */
  redeem(): Promise<boolean>;
}

/** Asks, unless the same key was asked within `draft.waitMs` and not redeemed: then it picks that question up. */
export async function askOnce(desk: Desk, key: string, draft: Draft, signal: AbortSignal): Promise<AskedOnce> {
  const { store, clock, config } = desk.options;
  const { tickets, questions } = desk.ledger;
  const id = `${config.chatId}:${draft.kind}:${key}`;
  const holder = crypto.randomUUID();
  const lockKey = `${desk.ledger.sendingKey(config.chatId)}:${id}`;

  const question = await withLock(store, lockKey, { clock, signal, waitMs: 3 * MINUTE }, async () => {
    const ticket = await tickets.update(
      id,
      (current) => current && current.expiresAt > clock.now() ? { ...current, holder } : undefined,
      { ttlMs: draft.waitMs },
    );
    const earlier = ticket && await questions.get(ticket.questionId);
    if (earlier) return earlier;
    const { question } = await desk.ask(draft, signal);
    const issued = { questionId: idOf(question), holder, expiresAt: question.awaitedUntil };
    await tickets.put(id, issued, { ttlMs: draft.waitMs });
    return question;
  });

  return {
    question,
    takenOver: async (signal) =>
      void await tickets.waitFor(id, (ticket) => {
        return ticket ? ticket.holder !== holder : clock.now() < question.awaitedUntil;
      }, signal),
    async redeem(): Promise<boolean> {
      let isValid = false;
      await tickets.update(id, (ticket) => {
        isValid = ticket?.holder === holder && ticket.expiresAt > clock.now();
        return isValid ? undefined : ticket;
      });
      return isValid;
    },
  };
}
