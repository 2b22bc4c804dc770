import type { Coverage, Mirror, UpdateOptions } from "../../mirror/mod.ts";
import { type Message, PAGE_SIZE, timeOf } from "../../teletype/mod.ts";
import type { Periods } from "./ledger.ts";

/** The dialogs with a message in either period, each with its appeals in the later one. */
export function activeDialogs(mirror: Mirror, { before, since, until }: Periods): Map<string, Set<string | undefined>> {
  const active = new Map<string, Set<string | undefined>>();
  for (const { dialogId, sessionId, lastAt } of mirror.activity(before, until)) {
    if (!active.has(dialogId)) active.set(dialogId, new Set());
    if (lastAt >= since) active.get(dialogId)!.add(sessionId ?? undefined);
  }
  return active;
}

/**
 * Brings in both periods, and for each dialog in them one earlier message or the proof that there is none: only that
 * tells a new appeal from one that goes on.
 */
export async function readHistory(mirror: Mirror, periods: Periods, options: UpdateOptions): Promise<Coverage> {
  const coverage = await mirror.update({ ...options, since: periods.before });
  if (!coverage.complete) return coverage;
  const unproven = [...activeDialogs(mirror, periods).keys()].filter((id) => !mirror.reachesBefore(id, periods.before));
  if (unproven.length === 0) return coverage;
  const pagesLeft = ((coverage.total ?? Infinity) - coverage.messages) / PAGE_SIZE;
  const everything = pagesLeft < unproven.length ? await mirror.update(options) : undefined;
  if (everything?.complete) return everything;
  const enough = (tail: readonly Message[]): boolean => tail.length > 0 && timeOf(tail[0]) < periods.before;
  const dialogs = unproven.flatMap((id) => mirror.dialog(id) ?? []);
  return { ...await mirror.updateTails(dialogs, { ...options, enough }), verifiedAt: coverage.verifiedAt };
}
