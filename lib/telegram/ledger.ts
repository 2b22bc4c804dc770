import * as z from "zod";
import { DAY } from "../clock.ts";
import type { TelegramBot } from "../config/telegram.ts";
import { LOCALES } from "../i18n/prose.ts";
import { Records, type Store } from "../store/mod.ts";

const KEEP_CLOSED_MS = 7 * DAY;

const prose = z.object({ en: z.string(), ru: z.string() });

/** One message of the person's. Files stay with Telegram until the answer is read. */
const replySchema = z.object({
  messageId: z.number(),
  text: z.string().optional(),
  file: z.object({ id: z.string(), type: z.string(), name: z.string().optional(), size: z.number().optional() })
    .optional(),
});

const questionSchema = z.object({
  kind: z.enum(["question", "approval"]),
  chatId: z.number(),
  /** The message that carries the buttons. */
  messageId: z.number(),
  /** Every message that a reply may quote: all parts of the text, and the images. */
  messageIds: z.array(z.number()),
  /** Enough to tell one question from another. An approval has none, as it would hold a customer's words. */
  excerpt: z.string(),
  choices: z.array(z.object({ label: z.string(), value: z.string() })),
  /** Set if an answer need not quote the question: the earliest time that such an answer may bear. */
  unquotedFrom: z.number().optional(),
  locale: z.enum(LOCALES),
  receipt: z.object({ text: z.string(), silent: z.boolean() }).optional(),
  /** `collecting`: an album has begun to arrive. */
  state: z.enum(["open", "collecting", "answered", "expired"]),
  awaitedUntil: z.number(),
  /** When an open question expires, or an album counts as whole. */
  dueAt: z.number(),
  chosen: z.number().optional(),
  replies: z.array(replySchema),
  albumId: z.string().optional(),
});

const faultSchema = z.object({ id: z.string(), prose, hint: prose.optional(), endsWaits: z.boolean() });
const ticketSchema = z.object({ questionId: z.string(), holder: z.string(), expiresAt: z.number() });

export type Reply = z.infer<typeof replySchema>;
export type Question = z.infer<typeof questionSchema>;
export type Fault = z.infer<typeof faultSchema>;
export type Ticket = z.infer<typeof ticketSchema>;

export function idOf({ chatId, messageId }: { chatId: number; messageId: number }): string {
  return `${chatId}:${messageId}`;
}

export function isClosed(question: Question): boolean {
  return question.state === "answered" || question.state === "expired";
}

/** Everything that the processes behind one bot share. */
export class Ledger {
  readonly store: Store;
  readonly pollerKey: string;
  readonly questions: Records<Question>;
  /** By chat: the message id of its latest question. */
  readonly latest: Records<number>;
  /** By chat: the message id of the last thing asked there, be it a question or an approval. */
  readonly newest: Records<number>;
  /** By a person's message: the question that it was taken to answer, or "" for none. */
  readonly routes: Records<string>;
  /** By a caller's key: the question that was already asked for it. */
  readonly tickets: Records<Ticket>;
  /** Under `poll`: why answers are not coming in. */
  readonly faults: Records<Fault>;
  readonly #index: Records<string[]>;
  readonly #prefix: string;

  constructor(store: Store, { token }: TelegramBot) {
    this.store = store;
    this.#prefix = `telegram:${token.split(":")[0]}:`;
    this.pollerKey = `${this.#prefix}poller`;
    this.questions = new Records(store, `${this.#prefix}question:`, questionSchema);
    this.latest = new Records(store, `${this.#prefix}latest:`, z.number());
    this.newest = new Records(store, `${this.#prefix}newest:`, z.number());
    this.routes = new Records(store, `${this.#prefix}route:`, z.string());
    this.tickets = new Records(store, `${this.#prefix}ticket:`, ticketSchema);
    this.faults = new Records(store, `${this.#prefix}fault:`, faultSchema);
    this.#index = new Records(store, `${this.#prefix}index:`, z.array(z.string()));
  }

  /** The lock that is held from a question's first message until the question is stored. */
  sendingKey(chatId: number): string {
    return `${this.#prefix}sending:${chatId}`;
  }

  async add(question: Question): Promise<void> {
    await this.questions.put(idOf(question), question);
    await this.newest.put(String(question.chatId), question.messageId);
    await this.#index.update("open", (ids = []) => [...ids, idOf(question)]);
  }

  async countOpen(): Promise<number> {
    return (await this.#index.get("open"))?.length ?? 0;
  }

  /** The questions that still take an answer. Those that have closed leave the index here. */
  async open(): Promise<Question[]> {
    const ids = await this.#index.get("open") ?? [];
    const questions = await Promise.all(ids.map((id) => this.questions.get(id)));
    const open = questions.filter((question): question is Question => question !== undefined && !isClosed(question));
    if (open.length < ids.length) {
      const closed = new Set(ids).difference(new Set(open.map(idOf)));
      await this.#index.update("open", (current = []) => current.filter((id) => !closed.has(id)));
    }
    return open;
  }

  /** Changes a question that stays open. Returns it if `change` had anything to change. */
  revise(id: string, change: (question: Question) => Partial<Question> | undefined): Promise<Question | undefined> {
    return this.#change(id, change, undefined);
  }

  /** Like `revise`, for a change that closes the question. Of several callers, only one closes it. */
  close(id: string, change: (question: Question) => Partial<Question> | undefined): Promise<Question | undefined> {
    return this.#change(id, change, KEEP_CLOSED_MS);
  }

  async #change(
    id: string,
    change: (question: Question) => Partial<Question> | undefined,
    ttlMs: number | undefined,
  ): Promise<Question | undefined> {
    let changed: Question | undefined;
    await this.questions.update(id, (question) => {
      const changes = question && !isClosed(question) ? change(question) : undefined;
      changed = question && changes && { ...question, ...changes };
      return changed ?? question;
    }, { ttlMs });
    return changed;
  }
}
