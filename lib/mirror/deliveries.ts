// A message that is delivered late or resent keeps its id and its place, so only reading it again shows the change.
import { MINUTE } from "../clock.ts";
import { failedWith } from "../teletype/mod.ts";
import { BEGINNING } from "./database.ts";
import type { Run } from "./run.ts";
import { inParallel, readThread } from "./threads.ts";

/** Messages can stay undelivered for good. Beyond so many of the latest dialogs, they are read only now and then. */
const ALWAYS_CHECKED = { sending: 8, failed: 100 };
const RECHECK_MS = 10 * MINUTE;

interface Undelivered {
  id: string;
  at: number;
  dialogId: string;
  readAt: number | null;
}

export async function recheckDeliveries(
  run: Run,
  status: keyof typeof ALWAYS_CHECKED,
  { since = BEGINNING, dialogIds, messageIds }: { since?: number; dialogIds?: Set<string>; messageIds?: Set<string> },
): Promise<void> {
  const messages = run.db.all<Undelivered>(
    `SELECT m.id, m.at, d.id AS dialogId, d.read_at AS readAt
     FROM messages m INDEXED BY messages_undelivered JOIN dialogs d ON d.key = m.dialog
     WHERE m.status = ? AND m.status != 'delivered' AND m.at >= ? AND d.id != '' ORDER BY m.at DESC`,
    status,
    since,
  ).filter(({ id, dialogId }) => (dialogIds?.has(dialogId) ?? true) && (messageIds?.has(id) ?? true));
  const isUnread = (group: Undelivered[]): boolean => group.some(({ id }) => !run.fresh?.has(id));
  const isOverdue = ([{ readAt }]: Undelivered[]): boolean => (readAt ?? 0) < run.clock.now() - RECHECK_MS;
  const groups = [...Map.groupBy(messages, ({ dialogId }) => dialogId).values()];
  const latest = groups.slice(0, ALWAYS_CHECKED[status]).filter((group) => !isOverdue(group));
  const overdue = groups.filter(isOverdue);
  for (const { id } of groups.filter((group) => !isOverdue(group)).flat()) run.trusted.add(id);
  // Those read lately go last, and may be left for lack of time. Otherwise a slow API would never let a call finish.
  const attempt: Run = { ...run, failure: undefined };
  const due = [...overdue, ...latest].filter(isUnread);
  await inParallel(attempt, due, async (group) => {
    await readThread(attempt, group[0].dialogId, { liveSince: group.at(-1)!.at });
    // A deleted one is never met again.
    for (const { id } of group) run.trusted.delete(id);
  });
  const isEnough = failedWith(attempt.failure, "out_of_time") && !overdue.some(isUnread);
  if (!isEnough) run.failure ??= attempt.failure;
}
