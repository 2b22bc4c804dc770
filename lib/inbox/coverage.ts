// How a result says what it rests on.
import * as z from "zod";
import { SECOND } from "../clock.ts";
import type { Say } from "../i18n/prose.ts";
import type { Coverage, UpdateOptions } from "../mirror/mod.ts";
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
});

export type CoverageResult = z.output<typeof coverageSchema>;

/** A mirror's coverage, or that of a reading which used none. */
export type AnyCoverage = Pick<Coverage, "complete" | "verifiedAt"> & Partial<Coverage>;

export function describeCoverage(coverage: AnyCoverage, zone: string, say: Say): CoverageResult {
  const { complete, verifiedAt, storage, messages, total, completeFrom, untracedDeletions, gap } = coverage;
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
  };
}

/** The warning for a text result. Nothing when the coverage is complete. */
export function renderCoverage(coverage: CoverageResult, say: Say): string | undefined {
  const { complete, messages_read: read, messages_total: total, complete_from: from, reason, next_step } = coverage;
  if (complete) return undefined;
  return [
    say({ en: "Incomplete.", ru: "Данные неполные." }),
    reason,
    read !== undefined && total !== undefined && read < total &&
    say({ en: `Read ${read} of ${total} messages.`, ru: `Прочитано сообщений: ${read} из ${total}.` }),
    from && say({ en: `Nothing is missing from ${briefTime(from)} on.`, ru: `С ${briefTime(from)} пропусков нет.` }),
    next_step,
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
