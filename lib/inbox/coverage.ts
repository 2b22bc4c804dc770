// How a result says what it rests on.
import * as z from "zod";
import { SECOND } from "../clock.ts";
import type { Prose, Say } from "../i18n/prose.ts";
import type { Coverage, Mirror, UpdateOptions } from "../mirror/mod.ts";
import type { InboxContext } from "./context.ts";
import { briefTime, formatTime } from "./time.ts";

export const coverageSchema = z.object({
  complete: z.boolean(),
  verified_at: z.string(),
  source: z.enum(["live", "memory", "disk"]),
  messages_read: z.number().optional(),
  messages_total: z.number().optional(),
  complete_from: z.string().optional(),
  untraced_deletions: z.number().optional(),
  reason: z.string().optional(),
  next_step: z.string().optional(),
  caveat: z.string().optional(),
});

export type CoverageResult = z.output<typeof coverageSchema>;

/** A mirror's coverage, or that of a reading which used none. */
export type AnyCoverage = Pick<Coverage, "complete" | "verifiedAt"> & Partial<Coverage> & {
  /** What may be out of date even though nothing is missing. */
  caveat?: Prose;
};

/** For a result that depends on delivery statuses. */
export function deliveryCaveat(mirror: Mirror): Prose | undefined {
  const count = mirror.staleDeliveries();
  return count === 0 ? undefined : {
    en: `Delivery statuses that may be 10 minutes old: ${count}. A message counted as failed may have been resent ` +
      "since, and one counted as sending may have failed. read_conversation_thread shows the present status.",
    ru: `Статусов доставки давностью до 10 минут: ${count}. Недоставленное сообщение могли уже отправить повторно, ` +
      "а отправляемое могло не дойти. Текущий статус покажет read_conversation_thread.",
  };
}

export function describeCoverage(coverage: AnyCoverage, zone: string, say: Say): CoverageResult {
  const { complete, verifiedAt, storage, messages, total, completeFrom, untracedDeletions, gap, caveat } = coverage;
  return {
    complete,
    verified_at: formatTime(verifiedAt, zone),
    source: storage ?? "live",
    messages_read: messages,
    messages_total: total,
    complete_from: completeFrom === undefined ? undefined : formatTime(Math.ceil(completeFrom / SECOND) * SECOND, zone),
    untraced_deletions: untracedDeletions || undefined,
    reason: gap && say(gap.cause),
    next_step: gap && say(gap.hint),
    caveat: caveat && say(caveat),
  };
}

/** The warning for a text result. Nothing when the coverage is complete and current. */
export function renderCoverage(coverage: CoverageResult, say: Say): string | undefined {
  const { complete, messages_read: read, messages_total: total, complete_from: from, reason, next_step } = coverage;
  if (complete) return coverage.caveat;
  return [
    say({ en: "Incomplete.", ru: "Данные неполные." }),
    reason,
    read !== undefined && total !== undefined && read < total &&
    say({ en: `Read ${read} of ${total} messages.`, ru: `Прочитано сообщений: ${read} из ${total}.` }),
    from && say({ en: `Nothing is missing from ${briefTime(from)} on.`, ru: `С ${briefTime(from)} пропусков нет.` }),
    next_step,
    coverage.caveat,
  ].filter(Boolean).join(" ");
}

/** Tells the client how the copying of messages goes. */
export function copyingProgress({ progress }: Pick<InboxContext, "progress">): UpdateOptions["onProgress"] {
  let told = 0;
  return (done, total = done) => {
    if (done >= total || done - told < total / 50) return;
    told = done;
    progress({ en: `Read ${done} of ${total} messages`, ru: `Прочитано сообщений: ${done} из ${total}` });
  };
}
