import type { Api } from "grammy/web";
import type { Prose } from "../i18n/prose.ts";
import type { Observer } from "../telemetry/observer.ts";
import { shorten } from "../text/quote.ts";
import type { Bot, GrammySignal } from "./bot.ts";
import { TelegramError } from "./errors.ts";
import type { Question } from "./ledger.ts";

export const OUTCOME_BUTTON = "closed";

const LONGEST_TOAST = 200;
const EXPIRED: Prose = { en: "⌛ Expired", ru: "⌛ Срок истёк" };
const ANSWERED: Prose = { en: "✓ Answered in a message", ru: "✓ Дан ответ сообщением" };
const CORRECTED: Prose = { en: "✎ Not applied: sent back to the agent", ru: "✎ Не выполнено: возвращено агенту" };

/** What the person sees after answering. It goes out in the background, and its failure is only logged. */
export class Feedback {
  readonly #bot: Bot;
  readonly #observer: Observer;
  readonly #pending = new Set<Promise<unknown>>();

  constructor(bot: Bot, observer: Observer) {
    this.#bot = bot;
    this.#observer = observer;
  }

  /** Stops a pressed button from spinning. */
  toast(queryId: string, text?: string): void {
    const options = { text: text && shorten(text, LONGEST_TOAST) };
    this.#send((api, signal) => api.answerCallbackQuery(queryId, options, signal));
  }

  reply(chatId: number, messageId: number, text: string, silent: boolean = false): void {
    const options = {
      reply_parameters: { message_id: messageId, allow_sending_without_reply: true },
      disable_notification: silent,
    };
    this.#send((api, signal) => api.sendMessage(chatId, text, options, signal));
  }

  /** Replaces a closed question's buttons with its outcome, and acknowledges a written answer. */
  closed(question: Question): void {
    const { chatId, receipt, replies: [first] } = question;
    if (first && receipt) this.reply(chatId, first.messageId, receipt.text, receipt.silent);
    if (question.choices.length > 0) this.showOutcome(question);
  }

  showOutcome(question: Question): void {
    const { chatId, messageId } = question;
    const reply_markup = { inline_keyboard: [[{ text: outcomeOf(question), callback_data: OUTCOME_BUTTON }]] };
    this.#send((api, signal) => api.editMessageReplyMarkup(chatId, messageId, { reply_markup }, signal));
  }

  async finished(): Promise<void> {
    await Promise.all(this.#pending);
  }

  #send(request: (api: Api, signal: GrammySignal) => Promise<unknown>): void {
    const sending = this.#bot.call(request).catch((error: unknown) => {
      const failure = error instanceof TelegramError ? error.failure : "interrupted";
      this.#observer.log("warn", "telegram_feedback_failed", { failure });
    }).finally(() => this.#pending.delete(sending));
    this.#pending.add(sending);
  }
}

function outcomeOf({ state, kind, chosen, choices, locale }: Question): string {
  if (state === "expired") return EXPIRED[locale];
  if (chosen !== undefined) return `✓ ${choices[chosen].label}`;
  return (kind === "approval" ? CORRECTED : ANSWERED)[locale];
}
