// Who is waiting now, and for how long.
import { SECOND } from "../clock.ts";
import { compose } from "../i18n/prose.ts";
import type { Gap, Mirror } from "../mirror/mod.ts";
import type { Dialog, Message } from "../teletype/mod.ts";
import type { InboxContext } from "./context.ts";
import type { AnyCoverage } from "./coverage.ts";
import type { DialogCriteria, DialogScope } from "./dialogs.ts";
import { listOpenDialogs } from "./queue_list.ts";
import { loadRules, type WaitingRules } from "./waiting/rules.ts";
import { currentWait, showsWholeWait, timeOf } from "./waiting/waits.ts";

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
  /** Threads that had to be read and were not. */
  unreadThreads: number;
  rules: WaitingRules;
  /** Unless it is complete, more may be waiting, and for longer. */
  coverage: AnyCoverage;
}

export interface Queue extends Waits {
  /** Every open dialog that matches the filters, waiting or not. */
  open: Dialog[];
}

export interface WaitOptions {
  /** In place of the configured target. */
  slaMinutes?: number;
  /** How much of the call's time to leave for what comes after. By default a quarter, and at most 8 seconds. */
  reserveMs?: number;
}

export interface QueueOptions extends WaitOptions {
  scope?: Omit<DialogScope, "status">;
  criteria?: DialogCriteria | Promise<DialogCriteria>;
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

function threadGap(unread: number, cause: Gap["cause"]): Gap {
  return {
    cause: compose((say) =>
      `${say(cause)} ${
        say({
          en: `Threads not read: ${unread}. More customers may be waiting, and for longer.`,
          ru: `Не прочитано переписок: ${unread}. Ожидающих может быть больше, а ожидание дольше.`,
        })
      }`
    ),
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
  const now = clock.now();
  const all = candidates.flatMap((dialog): Waiting[] => {
    const found = missing.has(dialog.id)
      ? estimate(dialog, now)
      : judge(dialog, mirror.thread(dialog.id).messages, rules, now);
    if (!found) return [];
    const waitedMs = rules.elapsed(found.since, now);
    return [{ ...found, dialog, waitedMs, breached: !found.onlyThanks && waitedMs > rules.targetMs }];
  }).sort((a, b) => a.since - b.since || (a.dialog.id < b.dialog.id ? -1 : 1));
  return {
    waiting: all.filter(({ onlyThanks }) => !onlyThanks),
    noReplyNeeded: all.filter(({ onlyThanks }) => onlyThanks),
    unreadThreads: missing.size,
    rules,
    coverage: { complete: !gap, verifiedAt, storage, gap: gap && threadGap(missing.size, gap.cause) },
  };
}

/** The waits in dialogs whose rows this call has just read. Closed and answered ones are left out. */
export async function measureWaits(
  ctx: InboxContext,
  dialogs: readonly Dialog[],
  { slaMinutes, reserveMs = usualReserve(ctx) }: WaitOptions = {},
): Promise<Waits> {
  const rules = await loadRules(ctx, slaMinutes);
  return await ctx.mirrors.use(ctx.api, (mirror) => measure(ctx, mirror, dialogs, rules, reserveMs));
}

/** The whole queue under these filters, as far as the call's time allows. */
export async function readQueue(ctx: InboxContext, options: QueueOptions = {}): Promise<Queue> {
  const { scope, criteria, slaMinutes, reserveMs = usualReserve(ctx) } = options;
  const [list, rules] = await Promise.all([
    listOpenDialogs(ctx, scope, criteria, reserveMs),
    loadRules(ctx, slaMinutes),
  ]);
  const measureIn = (mirror: Mirror): Promise<Waits> => measure(ctx, mirror, list.rows, rules, reserveMs);
  const waits = await (options.mirror ? measureIn(options.mirror) : ctx.mirrors.use(ctx.api, measureIn));
  if (!list.gap) return { ...waits, open: list.rows };
  const causes = [list.gap, waits.coverage.gap].flatMap((gap) => gap?.cause ?? []);
  const gap = { ...list.gap, cause: compose((say) => causes.map(say).join(" ")) };
  return { ...waits, open: list.rows, coverage: { ...waits.coverage, complete: false, gap } };
}
