// The one way by which anything is sent to a customer: check, record the intent, send, find out what became of it.
import { SECOND } from "../../clock.ts";
import { ExplainedError } from "../../i18n/explained_error.ts";
import { compose, type Prose } from "../../i18n/prose.ts";
import type { Lease } from "../../store/mod.ts";
import { type Message, type TeletypeApi, TeletypeError } from "../../teletype/mod.ts";
import { fingerprint } from "../../text/digest.ts";
import type { InboxContext } from "../context.ts";
import { addressIn } from "./address.ts";
import {
  type Addressee,
  type Attempt,
  deliveryFailed,
  findRepeat,
  type Recognise,
  REPEAT_WINDOW_MS,
  samePerson,
  settle,
  stillBlocks,
} from "./duplicates.ts";
import { isFresh, lastFromCustomer, readHead } from "./head.ts";
import { refusal } from "./refusal.ts";
import { lines } from "./results.ts";
import { locked, SendRecord } from "./send_record.ts";
import { originOf, rememberSent } from "./sent_ids.ts";
import { noAnswer } from "./steps.ts";
import { checkActive, describeRecipient, type Recipient } from "./target.ts";

const LOOKS_AFTER_FAILURE = 2;
const NEWEST_DIALOGS = 8;

export interface Send {
  recipient: Recipient;
  /** JSON that is equal for two sends of the same thing. */
  content: unknown;
  /** The key under which this content was first recorded, if that is known. */
  contentKey?: string;
  /** Set when the content is this text and nothing else. */
  plainText?: string;
  allowDuplicate?: boolean;
  recognise: Recognise;
  /** Throws if the send no longer suits the thread. `others` are recent sends of something else that may be to it. */
  checkThread?(thread: Message[], others: Attempt[]): Promise<void> | void;
  post(api: TeletypeApi): Promise<Partial<Attempt>>;
  /** Runs under the lock once the message is accepted. */
  followUp?(api: TeletypeApi, dialogId: string, attempt: Attempt): Promise<Partial<Attempt>>;
}

export interface Sent extends Attempt {
  /** This is an earlier send, and nothing went out now. */
  duplicate: boolean;
}

export interface SendPlan {
  identity: unknown;
  /** The earlier send that this one would repeat. */
  earlier?: Sent;
  apply(): Promise<Sent>;
}

const LOOK_FIRST: Prose = {
  en: "Do not send it again. In a minute, look for it with read_conversation_thread; " +
    "only if it is missing and the user agrees, repeat with allow_duplicate: true.",
  ru: "Не отправляйте повторно. Через минуту поищите сообщение через read_conversation_thread; " +
    "только если его нет и пользователь согласен, повторите с allow_duplicate: true.",
};

export function undelivered(recipient: Recipient, problems: Prose[] = []): ExplainedError {
  const whom = describeRecipient(recipient);
  const cause = {
    en: `Teletype took the message, but could not deliver it to ${whom.en}.`,
    ru: `Teletype принял сообщение, но не смог его доставить. Получатель: ${whom.ru}.`,
  };
  return new ExplainedError(lines(cause, ...problems), {
    hint: { en: "Check the channel with get_project_status.", ru: "Проверьте канал через get_project_status." },
  });
}

class GuardedSend {
  readonly #to: Addressee;

  constructor(readonly context: InboxContext, readonly send: Send, readonly record: SendRecord) {
    const { dialog, address } = send.recipient;
    this.#to = { dialogId: dialog?.id, addressHash: address && fingerprint(address), byUsername: !!address?.username };
  }

  /** Gives the earlier send that this one repeats, or throws if it must not go out. */
  async foresee(): Promise<Sent | undefined> {
    const isFirst = (await this.record.attempts()).every((attempt) => samePerson(attempt, this.#to) === "no");
    if (isFirst) return await this.#check([], this.send.recipient.head?.messages ?? []);
    // The earlier send may still be on its way.
    return await this.#locked(async () => this.#check(await this.record.attempts(), await this.#thread(false)));
  }

  #locked<T>(work: (lock: Lease) => Promise<T>): Promise<T> {
    return locked(this.context, `dialog:${this.#to.dialogId ?? this.#to.addressHash}`, work);
  }

  async #check(attempts: Attempt[], thread: Message[]): Promise<Sent | undefined> {
    const earlier = this.send.allowDuplicate ? undefined : await this.#findEarlier(attempts, thread);
    if (earlier) return { ...earlier, duplicate: true };
    checkActive(this.send.recipient);
    const { dialogId } = this.#to;
    await this.send.checkThread?.(thread, dialogId ? await this.record.othersIn(dialogId) : []);
  }

  apply(): Promise<Sent> {
    return this.#locked(async (lock) => {
      while (true) {
        const attempts = await this.record.attempts();
        // A lost claim has stirred the dialog, so a second round reads it anew.
        const thread = await this.#thread(true);
        const earlier = await this.#check(attempts, thread);
        if (earlier) return earlier;
        // A call that names the same person in another way holds another lock.
        const isRival = (other: Attempt): boolean =>
          samePerson(other, this.#to) !== "no" && attempts.every(({ id }) => id !== other.id);
        const attempt = this.#begin(thread);
        if (await this.record.claim(attempt, isRival)) return { ...await this.#post(attempt, lock), duplicate: false };
      }
    });
  }

  async #thread(mayReuse: boolean): Promise<Message[]> {
    const { dialog, head } = this.send.recipient;
    if (!dialog) return [];
    // Every send marks its dialog under this lock, so without a mark none has come between that read and now.
    const isGood = mayReuse && head && !await this.record.wasStirred(dialog.id) && isFresh(head, this.context.clock);
    return (isGood ? head : await readHead(this.context, dialog.id)).messages;
  }

  /** A message that is known to come from another send proves nothing, however much it resembles this one. */
  async #settle(context: InboxContext, attempt: Attempt, thread: Message[]): Promise<Attempt> {
    const settled = settle(attempt, thread, this.send.recognise);
    if (settled === attempt) return attempt;
    const origins = await Promise.all(settled.messageIds.map((id) => originOf(context, id).catch(noAnswer)));
    const foreign = settled.messageIds.filter((_, place) => origins[place]);
    if (foreign.length === 0) return settled;
    return await this.#settle(context, attempt, thread.filter(({ id }) => !foreign.includes(id)));
  }

  #begin(thread: Message[]): Attempt {
    const now = this.context.clock.now();
    const times = { startedAt: now, blocksUntil: now + REPEAT_WINDOW_MS };
    return {
      id: crypto.randomUUID(),
      ...times,
      ...this.#to,
      lastSeenId: thread[0]?.id,
      accepted: false,
      messageIds: [],
    };
  }

  async #findEarlier(attempts: Attempt[], thread: Message[]): Promise<Attempt | undefined> {
    const { context, send: { plainText, recipient } } = this;
    const blocking: Attempt[] = [];
    for (const recorded of attempts.filter((attempt) => samePerson(attempt, this.#to) !== "no")) {
      const dialogId = this.#to.dialogId ?? recorded.dialogId;
      const its = this.#to.dialogId || !dialogId ? thread : (await readHead(context, dialogId)).messages;
      const settled = await this.#settle(context, recorded, its);
      if (stillBlocks(settled, its)) blocking.push(settled.accepted ? { ...settled, dialogId } : settled);
    }
    const certain = blocking.filter((attempt) => samePerson(attempt, this.#to) === "yes");
    const accepted = certain.find((attempt) => attempt.accepted);
    if (accepted) return accepted;
    const repeat = plainText && findRepeat(thread, plainText, context.clock.now() - REPEAT_WINDOW_MS);
    if (repeat) return { ...this.#begin(thread), accepted: true, messageIds: [repeat.id] };
    const whom = describeRecipient(recipient);
    if (certain.length > 0) {
      throw refusal({
        en: `this duplicates a send to ${whom.en} whose outcome is still unknown.`,
        ru: `это повтор отправки, результат которой пока неизвестен. Получатель: ${whom.ru}.`,
      }, LOOK_FIRST);
    }
    if (blocking.length === 0) return undefined;
    throw refusal({
      en: "the same content has just gone to someone in this channel, and Teletype does not tell whose a @username is.",
      ru: "то же самое только что отправлено кому-то в этом канале, а Teletype не сообщает, чей это @username.",
    }, {
      en: "If this is another person, repeat with allow_duplicate: true.",
      ru: "Если это другой человек, повторите с allow_duplicate: true.",
    });
  }

  async #post(intent: Attempt, lock: Lease): Promise<Attempt> {
    const { context: { api }, send, record } = this;
    let attempt: Attempt;
    try {
      await lock.assertHeld();
      attempt = { ...intent, accepted: true, ...await send.post(api) };
    } catch (error) {
      if (!(error instanceof ExplainedError)) throw error;
      if (!(error instanceof TeletypeError && error.outcomeUnknown)) {
        await record.drop(({ id }) => id === intent.id).catch(noAnswer);
        throw error;
      }
      attempt = await this.#findOut(intent, error);
    }
    await this.#keep(attempt);
    if (!send.followUp || !attempt.dialogId) return attempt;
    attempt = { ...attempt, ...await send.followUp(api.uncancellable(), attempt.dialogId, attempt) };
    await record.put(attempt).catch(noAnswer);
    return attempt;
  }

  /** A store that fails now must not make a sent message look unsent. The recorded intent still blocks repeats. */
  async #keep(attempt: Attempt): Promise<void> {
    const { context, record } = this;
    attempt.blocksUntil = context.clock.now() + REPEAT_WINDOW_MS;
    const origin = { v: 1 as const, dialogId: attempt.dialogId, contentKey: record.contentKey };
    const staying = { ...context, api: context.api.uncancellable() };
    await Promise.all([record.put(attempt), rememberSent(staying, attempt.messageIds, origin)]).catch(noAnswer);
  }

  async #findOut(intent: Attempt, cause: TeletypeError): Promise<Attempt> {
    const { clock } = this.context;
    const api = this.context.api.uncancellable();
    const whom = describeRecipient(this.send.recipient);
    let seen: Message[] | undefined;
    for (let look = 1; look <= LOOKS_AFTER_FAILURE; look++) {
      if (look > 1 && api.timeLeft() > 2 * SECOND) await clock.sleep(SECOND);
      const dialogId = intent.dialogId ?? await this.#newDialog(api).catch(noAnswer);
      const head = dialogId ? await readHead({ api, clock }, dialogId).catch(noAnswer) : undefined;
      if (!head) continue;
      seen = head.messages;
      const attempt = await this.#settle({ ...this.context, api }, { ...intent, dialogId }, head.messages);
      if (!attempt.accepted) continue;
      if (!deliveryFailed(attempt, head.messages)) return attempt;
      await this.#keep(attempt);
      throw undelivered(this.send.recipient);
    }
    // The message is not among those, so it can only follow them, and none of them may lift its block.
    await this.#keep({ ...intent, lastSeenId: seen?.[0]?.id ?? intent.lastSeenId });
    const unchecked = {
      en: `The thread with ${whom.en} could not be checked, so the message may well be there.`,
      ru: `Проверить переписку не удалось, поэтому сообщение вполне могло дойти. Получатель: ${whom.ru}.`,
    };
    const doubt = !seen ? unchecked : {
      en: `The message to ${whom.en} was not seen in the thread, and may still arrive.`,
      ru: `В переписке сообщение не найдено, но оно ещё может дойти. Получатель: ${whom.ru}.`,
    };
    throw new ExplainedError(compose((say) => `${say(cause.prose)} ${say(doubt)}`), { hint: LOOK_FIRST });
  }

  /** A dialog that has just got a message is among its channel's first. */
  async #newDialog(api: TeletypeApi): Promise<string | undefined> {
    const { channel, client } = this.send.recipient;
    if (!channel || this.#to.byUsername) return undefined;
    const { items } = await api.listDialogs({ channelId: channel.id, pageSize: NEWEST_DIALOGS });
    // Only the details are known to give an e-mail address.
    const dialogs = await Promise.all(items.filter((row) => !row.isGroupChat).map(({ id }) => api.getDialog(id)));
    return dialogs.find(({ client: its }) =>
      its && (its.id === client?.id || fingerprint(addressIn(channel, its)) === this.#to.addressHash)
    )?.id;
  }
}

export async function planSend(context: InboxContext, send: Send): Promise<SendPlan> {
  const { dialog, channel, address, head } = send.recipient;
  const channelId = dialog?.channel?.id ?? channel?.id;
  const contentKey = send.contentKey ?? fingerprint([channelId, send.content]);
  const record = await SendRecord.open(context, contentKey, channelId);
  const guarded = new GuardedSend(context, send, record);
  const earlier = await guarded.foresee();
  return {
    identity: [dialog?.id ?? address, contentKey, lastFromCustomer(head), send.allowDuplicate ?? false],
    earlier,
    apply: () => earlier ? Promise.resolve(earlier) : guarded.apply(),
  };
}
