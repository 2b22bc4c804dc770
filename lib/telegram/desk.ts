import { type Clock, DAY, MINUTE, SECOND, systemClock } from "../clock.ts";
import type { TelegramConfig } from "../config/telegram.ts";
import type { Fetch } from "../fetch.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import type { Locale, Prose } from "../i18n/prose.ts";
import { type Store, withLock } from "../store/mod.ts";
import type { Observer } from "../telemetry/observer.ts";
import { shorten } from "../text/quote.ts";
import { Bot } from "./bot.ts";
import { webhookIsSet, wrongChat } from "./errors.ts";
import { Feedback } from "./feedback.ts";
import { idOf, isClosed, Ledger, type Question } from "./ledger.ts";
import { Poller } from "./poller.ts";
import { Router } from "./router.ts";
import { keyboard, type Photo, sendPhotos, sendText, type Text } from "./send.ts";

const MOST_OPEN_QUESTIONS = 200;
/** How long a question stays open after the last wait for it has run out. */
const LATE_ANSWER_MS = DAY;
const FEEDBACK_GRACE_MS = 2 * SECOND;

const RECEIVED: Prose = { en: "Received", ru: "Получено" };
const NOT_APPLIED: Prose = {
  en: "Nothing was changed. The agent gets your message as a correction.",
  ru: "Ничего не изменено. Агент получит ваше сообщение как правку.",
};

export interface DeskOptions {
  config: TelegramConfig;
  store: Store;
  clock: Clock;
  fetch: Fetch;
  observer: Observer;
  /** The language of the person in the chat. */
  locale: Locale;
}

export interface Draft {
  kind: Question["kind"];
  text: Text;
  choices?: Question["choices"];
  photos?: readonly Photo[];
  /** For how long an answer is expected. An approval expires after it; a question stays open for another day. */
  waitMs: number;
}

export interface Asked {
  question: Question;
  warnings: Prose[];
}

/** Questions to the person in one chat, and their answers. */
export class Desk {
  readonly options: DeskOptions;
  readonly bot: Bot;
  readonly ledger: Ledger;
  readonly #feedback: Feedback;
  readonly #router: Router;
  readonly #poller: Poller;
  readonly #closed = new AbortController();
  #isChatChecked = false;
  #latestAskedHere: number | undefined;

  constructor(options: DeskOptions) {
    const { config, store, observer } = options;
    this.options = options;
    const bot = this.bot = new Bot(config, { ...options, signal: this.#closed.signal });
    const ledger = this.ledger = new Ledger(store, config);
    const feedback = this.#feedback = new Feedback(bot, observer);
    const router = this.#router = new Router({ ...options, ledger, feedback });
    this.#poller = new Poller({ ...options, bot, ledger, router });
  }

  /** Listens for answers to the questions that are open, whoever asked them. */
  listen(): void {
    this.#poller.wake();
  }

  async ask(draft: Draft, signal: AbortSignal): Promise<Asked> {
    await this.#checkChat(signal);
    const { config, store, clock } = this.options;
    // One question at a time, so that the parts of two long ones never mix.
    const key = this.ledger.sendingKey(config.chatId);
    return await withLock(store, key, { clock, signal, waitMs: 2 * MINUTE }, () => this.#send(draft));
  }

  /** A question of this chat, never an approval. */
  async find(messageId: number): Promise<Question | undefined> {
    const question = await this.ledger.questions.get(idOf({ chatId: this.options.config.chatId, messageId }));
    return question?.kind === "question" ? question : undefined;
  }

  /** With `preferOwn`, a question of this process wins over a later one of another. */
  async latest(preferOwn: boolean): Promise<Question | undefined> {
    const own = preferOwn ? this.#latestAskedHere : undefined;
    const messageId = own ?? await this.ledger.latest.get(String(this.options.config.chatId));
    return messageId ? await this.find(messageId) : undefined;
  }

  /** The question once it has closed, or as it stands after `waitMs`. An abort leaves it open. */
  async wait(question: Question, waitMs: number, cancel: AbortSignal): Promise<Question> {
    if (isClosed(question)) return question;
    const { clock } = this.options;
    const { questions, faults } = this.ledger;
    const id = idOf(question);
    const until = clock.now() + waitMs;
    if (question.kind === "question") {
      await this.ledger.revise(id, ({ state, awaitedUntil }) => {
        if (state === "open" && until > awaitedUntil) return { awaitedUntil: until, dueAt: until + LATE_ANSWER_MS };
      });
    }
    const earlierFault = (await faults.get("poll"))?.id;
    this.listen();

    const done = new AbortController();
    const signal = AbortSignal.any([cancel, done.signal, this.#closed.signal]);
    try {
      await Promise.race([
        questions.waitFor(id, (current) => !current || isClosed(current), signal),
        faults.waitFor("poll", (fault) => Boolean(fault?.endsWaits && fault.id !== earlierFault), signal),
        clock.sleep(Math.max(0, until - clock.now()), signal),
      ]);
    } finally {
      done.abort();
    }
    if (question.kind === "approval") await this.#router.closeIfDue(id, clock.now());
    const current = await questions.get(id) ?? { ...question, state: "expired" };
    // Silence means nothing while answers cannot come in.
    const fault = isClosed(current) ? undefined : await faults.get("poll");
    if (fault && fault.id !== earlierFault) throw new ExplainedError(fault.prose, { hint: fault.hint });
    return current;
  }

  async close(): Promise<void> {
    await this.#poller.stop();
    const grace = systemClock.sleep(FEEDBACK_GRACE_MS, this.#closed.signal).catch(() => {});
    await Promise.race([this.#feedback.finished(), grace]);
    this.#closed.abort(new ExplainedError({ en: "The server is shutting down.", ru: "Сервер завершает работу." }));
  }

  async #checkChat(cancel: AbortSignal): Promise<void> {
    if (this.#isChatChecked) return;
    const [chat, webhook] = await Promise.all([
      this.bot.call((api, signal) => api.getChat(this.options.config.chatId, signal), cancel),
      this.bot.call((api, signal) => api.getWebhookInfo(signal), cancel),
    ]);
    if (chat.type !== "private") throw wrongChat();
    if (webhook.url) throw webhookIsSet();
    this.#isChatChecked = true;
  }

  // Takes no signal: a question that has begun to go out is finished and stored, so that it can be answered.
  async #send({ kind, text, choices = [], photos = [], waitMs }: Draft): Promise<Asked> {
    const { config, clock, locale } = this.options;
    const { chatId, forceReply, receipt } = config;
    if (await this.ledger.countOpen() >= MOST_OPEN_QUESTIONS) {
      this.listen();
      throw tooManyQuestions();
    }
    const replyPrompt = forceReply ? { force_reply: true as const } : undefined;
    const controls = choices.length > 0 ? keyboard(choices.map(({ label }) => label)) : replyPrompt;
    const sent = await sendText(this.bot, chatId, text, controls);
    const last = sent.messages[sent.messages.length - 1];
    const isApproval = kind === "approval";
    const question: Question = {
      kind,
      chatId,
      messageId: last.message_id,
      messageIds: sent.messages.map((message) => message.message_id),
      excerpt: isApproval ? "" : shorten(text.body, 80),
      choices,
      unquotedFrom: choices.length > 0 || !forceReply ? last.date * SECOND - config.clockSkewMs : undefined,
      locale,
      receipt: isApproval
        ? { text: NOT_APPLIED[locale], silent: false }
        : receipt && { text: receipt.text ?? RECEIVED[locale], silent: receipt.silent },
      state: "open",
      awaitedUntil: clock.now() + waitMs,
      dueAt: clock.now() + waitMs + (isApproval ? 0 : LATE_ANSWER_MS),
      replies: [],
    };
    await this.ledger.add(question);
    this.listen();
    await this.#noteLatest(question);

    const images = await sendPhotos(this.bot, chatId, photos);
    const messageIds = [...question.messageIds, ...images.messages.map((message) => message.message_id)];
    await this.ledger.revise(idOf(question), () => ({ messageIds }));
    return { question, warnings: [...sent.warnings, ...images.warnings] };
  }

  async #noteLatest({ kind, chatId, messageId }: Question): Promise<void> {
    if (kind === "approval") return;
    this.#latestAskedHere = messageId;
    await this.ledger.latest.put(String(chatId), messageId);
  }
}

function tooManyQuestions(): ExplainedError {
  return new ExplainedError({
    en: `${MOST_OPEN_QUESTIONS} questions are still unanswered in Telegram, so this one was not sent.`,
    ru: `В Telegram остаются без ответа ${MOST_OPEN_QUESTIONS} вопросов, поэтому этот не отправлен.`,
  }, {
    hint: {
      en: "Ask again when the person has answered some, or they have expired.",
      ru: "Спросите снова, когда человек ответит на часть из них или их срок истечёт.",
    },
  });
}
