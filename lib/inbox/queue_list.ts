// The open dialogs, live: all of them, or, if they are too many for one call, those that hold the longest waits.
import { DAY, HOUR, MINUTE } from "../clock.ts";
import { sentences } from "../i18n/prose.ts";
import type { Gap } from "../mirror/mod.ts";
import { type Dialog, isRequestFailure, PARALLEL_REQUESTS, type TeletypeApi } from "../teletype/mod.ts";
import type { InboxContext } from "./context.ts";
import { type DialogCriteria, type DialogScope, scanDialogs } from "./dialogs.ts";

/** Of the time that may be spent, the share for the list. The rest is for threads. */
const LIST_SHARE = 0.65;
/** The pages after which the pace tells whether the list can be finished. */
const TRIAL_PAGES = 3 * PARALLEL_REQUESTS;
/** So many flagged dialogs fill the longest page of the queue. */
const ENOUGH_FLAGGED = 100;
const SKIP_KEPT_MS = 10 * MINUTE;

type Criteria = DialogCriteria | Promise<DialogCriteria> | undefined;
type Listing = Awaited<ReturnType<typeof scanDialogs>>;

/** Stops as soon as the pace shows that the end is out of reach. */
function listFromHead(
  { progress }: InboxContext,
  api: TeletypeApi,
  scope: DialogScope,
  criteria: Criteria,
): Promise<Listing> {
  const lengthKey = `open_pages:${JSON.stringify(scope)}`;
  const allowed = api.timeLeft();
  let [pages, isHopeless] = [0, false];
  return scanDialogs(api.with({ timeLeft: () => isHopeless ? 0 : api.timeLeft() }), scope, criteria, {
    // The list is likely as long as it was the last time, so its pages can be asked for together.
    speculate: Math.min(api.peek<number>(lengthKey) ?? 1, PARALLEL_REQUESTS),
    reserveMs: 0,
    onProgress(done, total = done): void {
      isHopeless = ++pages >= TRIAL_PAGES && (allowed - api.timeLeft()) * total / done > allowed;
      progress({ en: `Listed ${done} of ${total} open dialogs`, ru: `Открытых диалогов: ${done} из ${total}` });
    },
  }).then((list) => {
    api.remember(lengthKey, list.pagesRead, DAY);
    return list;
  });
}

/**
 * The list runs from the latest message back, so this reads it from its far end until enough flagged dialogs are met.
 * The next call skips the stretch that had none, and so gets further.
 */
async function listFromEnd(
  api: TeletypeApi,
  head: Listing,
  scope: DialogScope,
  criteria: Criteria,
): Promise<Listing[]> {
  const [{ totalPages = 0 }, firstUnread] = [head.first, head.nextPage ?? Infinity];
  const skipKey = `open_pages_skipped:${JSON.stringify([scope, await criteria])}`;
  const parts: Listing[] = [];
  let flagged = 0;
  try {
    for (let last = totalPages - (api.peek<number>(skipKey) ?? 0); last >= firstUnread && flagged < ENOUGH_FLAGGED;) {
      const startPage = Math.max(firstUnread, last - PARALLEL_REQUESTS + 1);
      const maxPages = last - startPage + 1;
      const part = await scanDialogs(api, scope, criteria, { startPage, maxPages, speculate: maxPages, reserveMs: 0 });
      parts.push(part);
      flagged += part.rows.filter(({ isUnanswered }) => isUnanswered).length;
      if (part.error) break;
      // One page is read again, as rows move towards the end when dialogs behind them are closed.
      if (flagged === 0) api.remember(skipKey, totalPages - startPage, SKIP_KEPT_MS);
      last = startPage - 1;
    }
  } catch (error) {
    if (!isRequestFailure(error)) throw error;
  }
  return parts;
}

export async function listOpenDialogs(
  ctx: InboxContext,
  scope: DialogScope & { status: "open" | "unanswered" },
  criteria: Criteria,
  reserveMs: number,
): Promise<{ rows: Dialog[]; totalUnanswered?: number; gap?: Gap }> {
  const forThreads = Math.max(0, Math.min(ctx.api.timeLeft() - reserveMs, HOUR)) * (1 - LIST_SHARE);
  const api = ctx.api.with({ timeLeft: () => ctx.api.timeLeft() - reserveMs - forThreads });
  const head = await listFromHead(ctx, api, scope, criteria);
  const { totalUnanswered } = head.first;
  if (head.complete) return { rows: head.rows, totalUnanswered };

  const parts = [head, ...await listFromEnd(api, head, scope, criteria)];
  const rows = [...new Map(parts.flatMap(({ rows }) => rows).map((row) => [row.id, row])).values()];
  const [read, total] = [parts.reduce((sum, { searched }) => sum + searched, 0), head.total ?? "?"];
  const lack = {
    en: `Open dialogs listed: ${read} of ${total}. Others may be waiting too, and for longer.`,
    ru: `Просмотрено открытых диалогов: ${read} из ${total}. В остальных тоже могут ждать ответа, и дольше.`,
  };
  const hint = head.stop === "time"
    ? {
      en: "Repeat the call to read further. For a whole queue, use triage_inbox for one channel at a time, " +
        "or close idle dialogs with resolve_conversation.",
      ru: "Повторите вызов, чтобы прочитать больше. Чтобы увидеть всю очередь, вызывайте triage_inbox по одному " +
        "каналу или закройте давние диалоги через resolve_conversation.",
    }
    : { en: "Repeat the call.", ru: "Повторите вызов." };
  return { rows, totalUnanswered, gap: { cause: sentences(head.error?.prose, lack), hint } };
}
