import type { CallbackQuery, Document, Message, Update } from "grammy/types";
import { type Clock, DAY, SECOND } from "../clock.ts";
import type { Locale, Prose } from "../i18n/prose.ts";
import { type Feedback, OUTCOME_BUTTON } from "./feedback.ts";
import { idOf, isClosed, type Ledger, type Question, type Reply } from "./ledger.ts";

// An album has no end mark: it is whole once nothing has been added for this long.
const ALBUM_QUIET_MS = SECOND;
// Telegram forgets an unconfirmed message after a day.
const KEEP_ROUTE_MS = 2 * DAY;

const CLOSED: Prose = { en: "This question is closed.", ru: "Этот вопрос уже закрыт." };
const NOT_DELIVERED: Prose = {
  en: "The agent did not get this: that message is not an open question.",
  ru: "Агент этого не получил: то сообщение не относится к открытым вопросам.",
};
const QUOTE_IT: Prose = {
  en: "The agent did not get this. Use Reply on the question that you are answering.",
  ru: "Агент этого не получил. Нажмите «Ответить» на том вопросе, на который отвечаете.",
};

export interface RouterOptions {
  ledger: Ledger;
  feedback: Feedback;
  clock: Clock;
  locale: Locale;
}

/**
 * Stores each update with the question that it answers, whichever process asked it. An update comes again if its poller
 * died before confirming it, and then changes nothing.
 */
export class Router {
  readonly #ledger: Ledger;
  readonly #feedback: Feedback;
  readonly #clock: Clock;
  readonly #locale: Locale;

  constructor({ ledger, feedback, clock, locale }: RouterOptions) {
    this.#ledger = ledger;
    this.#feedback = feedback;
    this.#clock = clock;
    this.#locale = locale;
  }

  async route({ message, callback_query: press }: Update, signal: AbortSignal): Promise<void> {
    if (press) await this.#routePress(press, signal);
    else if (message?.chat.type === "private" && message.from?.id === message.chat.id && !message.from.is_bot) {
      await this.#routeMessage(message, signal);
    }
  }

  /** Closes the question if it was due by `time`. */
  async closeIfDue(id: string, time: number): Promise<void> {
    const closed = await this.#ledger.close(id, ({ dueAt, state }) => {
      if (dueAt <= time) return { state: state === "collecting" ? "answered" : "expired" };
    });
    if (closed) this.#feedback.closed(closed);
  }

  async #routePress({ id: queryId, from, message, data }: CallbackQuery, signal: AbortSignal): Promise<void> {
    if (message?.chat.type !== "private" || from.id !== message.chat.id) return this.#feedback.toast(queryId);
    const id = idOf({ chatId: message.chat.id, messageId: message.message_id });
    if (!await this.#ledger.questions.get(id)) await this.#letSenderFinish(message.chat.id, signal);
    const answered = await this.#ledger.close(id, ({ state, choices, dueAt }) => {
      const chosen = choices.findIndex((_, position) => String(position) === data);
      if (state === "open" && chosen >= 0 && this.#clock.now() < dueAt) return { state: "answered", chosen };
    });
    if (!answered) {
      // Its buttons are still there if a poller died just after it stored the answer.
      const question = data === OUTCOME_BUTTON ? undefined : await this.#ledger.questions.get(id);
      if (question && isClosed(question)) this.#feedback.showOutcome(question);
      return this.#feedback.toast(queryId, CLOSED[this.#locale]);
    }
    this.#feedback.toast(queryId, answered.kind === "question" ? answered.receipt?.text : undefined);
    this.#feedback.closed(answered);
  }

  async #routeMessage(message: Message, signal: AbortSignal): Promise<void> {
    const chatId = message.chat.id;
    const routeId = idOf({ chatId, messageId: message.message_id });
    let id = await this.#ledger.routes.get(routeId);
    if (id === undefined) {
      const openHere = async (): Promise<Question[]> => (await this.#ledger.open()).filter((q) => q.chatId === chatId);
      let open = await openHere();
      if (!open.some((question) => isQuoted(question, message))) {
        await this.#letSenderFinish(chatId, signal);
        open = await openHere();
      }
      // A stranger's chat has no questions, so a stranger gets no reply and leaves no record.
      const newestId = await this.#ledger.newest.get(String(chatId));
      if (newestId === undefined) return;
      const question = findQuestion(open, message, newestId, this.#clock.now());
      id = question ? idOf(question) : "";
      await this.#ledger.routes.put(routeId, id, { ttlMs: KEEP_ROUTE_MS });
      if (!question) this.#explainMiss(message, open);
    }
    if (id) await this.#store(id, message);
  }

  async #store(id: string, message: Message): Promise<void> {
    const reply = replyOf(message);
    const albumId = message.media_group_id;
    if (albumId === undefined) {
      const answered = await this.#ledger.close(id, ({ state }) => {
        if (state === "open") return { state: "answered", replies: [reply] };
      });
      if (answered) this.#feedback.closed(answered);
      return;
    }
    await this.#ledger.revise(id, (question) => {
      if (question.state === "collecting" && question.albumId !== albumId) return;
      const others = question.replies.filter(({ messageId }) => messageId !== reply.messageId);
      const replies = [...others, reply].sort((a, b) => a.messageId - b.messageId);
      return { state: "collecting", albumId, replies, dueAt: this.#clock.now() + ALBUM_QUIET_MS };
    });
  }

  #explainMiss(message: Message, open: Question[]): void {
    const tell = (prose: Prose): void => this.#feedback.reply(message.chat.id, message.message_id, prose[this.#locale]);
    if (message.media_group_id !== undefined && message.caption === undefined) return;
    if (message.reply_to_message) tell(NOT_DELIVERED);
    else if (canAnswerUnquoted(message) && open.some(({ messageId }) => messageId < message.message_id)) tell(QUOTE_IT);
  }

  /** An answer can overtake the storing of its question. */
  async #letSenderFinish(chatId: number, signal: AbortSignal): Promise<void> {
    const key = this.#ledger.sendingKey(chatId);
    const sender = await this.#ledger.store.get(key);
    if (sender !== undefined) await this.#ledger.store.waitForChange(key, sender, signal);
  }
}

function isQuoted(question: Question, message: Message): boolean {
  return question.messageIds.includes(message.reply_to_message?.message_id ?? NaN);
}

function canAnswerUnquoted({ text, caption, photo, document }: Message): boolean {
  return text === undefined ? Boolean(caption ?? photo ?? document) : !/^\/start\b/.test(text);
}

/**
 * Never guesses between two questions: a wrong answer is worse than a late one. A message that quotes nothing stands
 * under the newest question, so it is no answer to an older one, even if the newest has been answered or given up on.
 */
function findQuestion(questions: Question[], message: Message, newestId: number, now: number): Question | undefined {
  const album = questions.find(({ albumId }) => albumId !== undefined && albumId === message.media_group_id);
  if (album) return album;
  const open = questions.filter(({ state, messageId }) => state === "open" && messageId < message.message_id);
  if (message.reply_to_message) return questions.find((q) => q.state === "open" && isQuoted(q, message));
  if (!canAnswerUnquoted(message)) return undefined;
  const newest = open.find(({ messageId }) => messageId === newestId);
  if (!newest || message.date * SECOND < (newest.unquotedFrom ?? Infinity)) return undefined;
  const isRival = (other: Question): boolean => other.awaitedUntil > now || newest.awaitedUntil <= now;
  return open.some((other) => other !== newest && isRival(other)) ? undefined : newest;
}

function replyOf(message: Message): Reply {
  const { message_id: messageId, text, caption, photo, video, audio, voice } = message;
  const reply = { messageId, text: (text ?? caption)?.trim() || undefined };
  const largest = photo?.toSorted((a, b) => b.width * b.height - a.width * a.height)[0];
  if (largest) return { ...reply, file: { id: largest.file_id, type: "image/jpeg", size: largest.file_size } };
  // A bare voice message is an empty reply. Beside a caption, it would be lost without a word.
  const file: Document | undefined = message.document ?? video ?? audio ?? (caption ? voice : undefined);
  if (!file) return reply;
  const { file_id: id, mime_type: type = "application/octet-stream", file_name: name, file_size: size } = file;
  return { ...reply, file: { id, type, name, size } };
}
