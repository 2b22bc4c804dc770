// Who is waiting now, and for how long.
import { SECOND } from "../clock.ts";
import { sentences } from "../i18n/prose.ts";
import type { Gap, Mirror } from "../mirror/mod.ts";
import { type Dialog, type Message, timeOf } from "../teletype/mod.ts";
import type { InboxContext } from "./context.ts";
import { type AnyCoverage, deliveryCaveat } from "./coverage.ts";
import type { DialogCriteria, DialogScope } from "./dialogs.ts";
import { listOpenDialogs } from "./queue_list.ts";
import { loadRules, type WaitingRules } from "./waiting/rules.ts";
import { currentWait, showsWholeWait } from "./waiting/waits.ts";

export const WAIT_REASONS = ["unanswered", "auto_reply_only", "reply_failed", "marked_unanswered"] as const;

/** Many threads are read through the message list, newest first. Past this many, the oldest go ahead of that. */
const LONG_QUEUE = 500;
const READ_FIRST = 100;

export interface Waiting {
  dialog: Dialog;
  /** `marked_unanswered`: the last word is a real reply, yet the dialog is flagged. The wait counts from that reply. */
  reason: typeof WAIT_REASONS[number];
  since: number;
  /** Working time only, when working hours are set. */
  waitedMs: number;
  breached: boolean;
  /** The customer's unanswered messages, oldest first. */
  messages: Message[];
  onlyThanks: boolean;
  /** False when the thread could not be read: the wait then counts from the last message, and may be longer. */
  exact: boolean;
}

export interface Waits {
  /** Longest first. */
  waiting: Waiting[];
  /** Only thanks or emoji, oldest first. Never breached. */
  noReplyNeeded: Waiting[];
  rules: WaitingRules;
  /** Unless it is complete, more may be waiting, and for longer. */
  coverage: AnyCoverage;
}

export interface Queue extends Waits {
  /** Every open dialog that matches the filters, waiting or not. */
  open: Dialog[];
  /** The project's count of flagged dialogs. */
  totalUnanswered?: number;
}

export interface QueueOptions {
  /** In place of the configured target. */
  slaMinutes?: number;
  /** How much of the call's time to leave for what comes after. By default a quarter, and at most 8 seconds. */
  reserveMs?: number;
  scope?: Omit<DialogScope, "status">;
  criteria?: DialogCriteria | Promise<DialogCriteria>;
  /** Leaves out dialogs without the unanswered flag, even if their customers wait. */
  onlyFlagged?: boolean;
  /** The project's copy, if the caller has already borrowed it. */
  mirror?: Mirror;
}

function usualReserve({ api }: InboxContext): number {
  return Math.min(8 * SECOND, api.timeLeft() / 4);
}

/** If the flag is off although the customer wrote last, a person has decided that no reply is due. */
function mayBeWaiting({ isOpen, isUnanswered, lastMessage }: Dialog): boolean {
  return isOpen && (isUnanswered || lastMessage?.author !== "client");
}

type Finding = Omit<Waiting, "dialog" | "waitedMs" | "breached">;

function judge(dialog: Dialog, tail: readonly Message[], rules: WaitingRules, now: number): Finding | undefined {
  const last = tail.at(-1);
  const wait = currentWait(tail, dialog.isUnanswered, rules);
  if (!wait) {
    const since = last?.createdAt ?? dialog.lastMessageAt ?? dialog.createdAt ?? now;
    // The row was read before the thread, so its flag may predate the reply.
    const isFlagged = dialog.isUnanswered && (!last || timeOf(last) <= (dialog.lastMessageAt ?? Infinity));
    return isFlagged ? { reason: "marked_unanswered", since, messages: [], onlyThanks: false, exact: true } : undefined;
  }
  const isNewer = last && timeOf(last) > (dialog.lastMessageAt ?? Infinity);
  if (!dialog.isUnanswered && last?.author === "client" && !isNewer) return undefined;
  const { messages, onlyThanks, failedReplies, autoReplies } = wait;
  const reason = failedReplies.length > 0 ? "reply_failed" : autoReplies.length > 0 ? "auto_reply_only" : "unanswered";
  return { reason, since: messages[0].createdAt ?? now, messages, onlyThanks, exact: true };
}

function estimate(dialog: Dialog, now: number): Finding | undefined {
  if (!dialog.isUnanswered) return undefined;
  return { reason: "unanswered", since: dialog.lastMessageAt ?? now, messages: [], onlyThanks: false, exact: false };
}

/** The failed replies that may have been resent since, which would end the wait. The live row tells only of the last. */
function failuresInDoubt({ isUnanswered, lastMessage }: Dialog, tail: Message[], rules: WaitingRules): Message[] {
  const failed = currentWait(tail, isUnanswered, rules)?.failedReplies ?? [];
  return failed.filter(({ id }) => id !== lastMessage?.id || !lastMessage.status);
}

function resendGap(cause: Gap["cause"]): Gap {
  const doubt = {
    en: "Some replies that are shown as undelivered may have been resent.",
    ru: "Часть ответов, показанных как недоставленные, могла быть отправлена повторно.",
  };
  return {
    cause: sentences(cause, doubt),
    hint: { en: "Repeat the call.", ru: "Повторите вызов." },
  };
}

function threadGap(unread: number, cause: Gap["cause"]): Gap {
  return {
    cause: sentences(cause, {
      en: `Threads not read: ${unread}. More customers may be waiting, and for longer.`,
      ru: `Не прочитано переписок: ${unread}. Ожидающих может быть больше, а ожидание дольше.`,
    }),
    hint: { en: "Repeat the call: it goes on with those threads.", ru: "Повторите вызов: он дочитает эти переписки." },
  };
}

async function measure(
  { clock, progress }: InboxContext,
  mirror: Mirror,
  dialogs: readonly Dialog[],
  rules: WaitingRules,
  reserveMs: number,
): Promise<Waits> {
  // If time runs out, the longest waits are the ones that have been read.
  const candidates = dialogs.filter(mayBeWaiting).sort((a, b) =>
    Number(b.isUnanswered) - Number(a.isUnanswered) || (a.lastMessageAt ?? 0) - (b.lastMessageAt ?? 0)
  );
  const reading = {
    enough: (tail: readonly Message[]) => showsWholeWait(tail, rules),
    budgetMs: Infinity,
    reserveMs,
    onProgress: (done: number) => progress({ en: `Read ${done} messages`, ru: `Прочитано сообщений: ${done}` }),
  };
  if (candidates.length > LONG_QUEUE) {
    await mirror.updateTails(candidates.slice(0, READ_FIRST), { ...reading, inOrder: true });
  }
  const { missingDialogIds, gap, verifiedAt, storage } = await mirror.updateTails(candidates, reading);
  const missing = new Set(missingDialogIds);
  const tailOf = ({ id }: Dialog): Message[] => mirror.thread(id).messages;
  const tails = new Map(candidates.filter(({ id }) => !missing.has(id)).map((dialog) => [dialog, tailOf(dialog)]));
  const inDoubt = new Map([...tails].map(([dialog, tail]) => [dialog, failuresInDoubt(dialog, tail, rules)]));
  const unchecked = await mirror.updateFailed([...inDoubt.values()].flat(), reading);
  for (const [dialog, failures] of inDoubt) if (failures.length > 0) tails.set(dialog, tailOf(dialog));
  const now = clock.now();
  const all = candidates.flatMap((dialog): Waiting[] => {
    const tail = tails.get(dialog);
    const found = tail ? judge(dialog, tail, rules, now) : estimate(dialog, now);
    if (!found) return [];
    const waitedMs = rules.elapsed(found.since, now);
    return [{ ...found, dialog, waitedMs, breached: !found.onlyThanks && waitedMs > rules.targetMs }];
  }).sort((a, b) => a.since - b.since || (a.dialog.id < b.dialog.id ? -1 : 1));
  const lack = gap ? threadGap(missing.size, gap.cause) : unchecked && resendGap(unchecked.cause);
  return {
    waiting: all.filter(({ onlyThanks }) => !onlyThanks),
    noReplyNeeded: all.filter(({ onlyThanks }) => onlyThanks),
    rules,
    coverage: { complete: !lack, verifiedAt, storage, gap: lack, caveat: deliveryCaveat(mirror) },
  };
}

/** The waits in dialogs whose rows this call has just read. Closed and answered ones are left out. */
export async function measureWaits(ctx: InboxContext, dialogs: readonly Dialog[]): Promise<Waits> {
  const reserveMs = usualReserve(ctx);
  const rules = await loadRules(ctx);
  return await ctx.mirrors.use(ctx.api, (mirror) => measure(ctx, mirror, dialogs, rules, reserveMs));
}

/** The whole queue under these filters, as far as the call's time allows. */
export async function readQueue(ctx: InboxContext, options: QueueOptions = {}): Promise<Queue> {
  const { scope, criteria, slaMinutes, reserveMs = usualReserve(ctx) } = options;
  const [list, rules] = await Promise.all([
    listOpenDialogs(ctx, { ...scope, status: options.onlyFlagged ? "unanswered" : "open" }, criteria, reserveMs),
    loadRules(ctx, slaMinutes),
  ]);
  const measureIn = (mirror: Mirror): Promise<Waits> => measure(ctx, mirror, list.rows, rules, reserveMs);
  const waits = await (options.mirror ? measureIn(options.mirror) : ctx.mirrors.use(ctx.api, measureIn));
  const queue = { ...waits, open: list.rows, totalUnanswered: list.totalUnanswered };
  if (!list.gap) return queue;
  const gap = { ...list.gap, cause: sentences(list.gap.cause, waits.coverage.gap?.cause) };
  return { ...queue, coverage: { ...waits.coverage, complete: false, gap } };
}
