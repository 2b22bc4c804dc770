import * as z from "zod";
import { compose, type Prose, type Say } from "../../i18n/prose.ts";
import { type Fate, fateSchema } from "./bulk_run.ts";
import { lines } from "./results.ts";
import type { Picked } from "./watch.ts";

const LISTED = 20;

export const sampleSchema = z.object({ dialog_id: z.string(), client_name: z.string(), is_unanswered: z.boolean() });

export const bulkResultSchema = z.object({
  selection: z.string().optional(),
  selected: z.number(),
  excepted: z.number(),
  /** False when more dialogs may match the filter than were selected. */
  complete: z.boolean(),
  samples: z.array(sampleSchema).optional(),
  done: z.number(),
  skipped: z.number(),
  failed: z.number(),
  remaining: z.number(),
  skipped_dialogs: z.array(z.object({ dialog_id: z.string(), reason: fateSchema.exclude(["done"]) })).optional(),
});

type Counts = Pick<z.infer<typeof bulkResultSchema>, "done" | "skipped" | "failed" | "remaining" | "skipped_dialogs">;

const REASONS: Record<Exclude<Fate, "done">, Prose> = {
  customer_wrote: { en: "the customer has written since", ru: "клиент написал после отбора" },
  not_idle: { en: "no longer idle", ru: "есть недавние сообщения" },
  still_waiting: { en: "no person's reply has reached the customer", ru: "клиент не получил ответа от человека" },
  left_filter: { en: "its operator or tags have changed", ru: "изменился оператор или теги" },
  already_closed: { en: "closed already", ru: "уже закрыт" },
};

export function tally(
  dialogs: readonly Picked[],
  fates: ReadonlyMap<number, Fate>,
  failures: ReadonlyMap<number, Prose>,
  say: Say,
): { counts: Counts; errors: string[]; words: Prose } {
  const skipped = [...fates].flatMap(([place, reason]) =>
    reason === "done" ? [] : { dialog_id: dialogs[place].id, reason }
  )
    // Those who wait for an answer are listed first.
    .sort((a, b) => Number(a.reason === "already_closed") - Number(b.reason === "already_closed"));
  const [done, failed] = [fates.size - skipped.length, failures.size];
  const remaining = dialogs.length - fates.size - failed;
  const listed = skipped.slice(0, LISTED);
  const errors = [...failures].slice(0, LISTED).map(([place, cause]) =>
    `dialog_id ${dialogs[place].id}: ${say(cause).replaceAll("\n", " ")}`
  );
  const unlisted = skipped.length - listed.length + failed - errors.length;
  return {
    counts: { done, skipped: skipped.length, failed, remaining, skipped_dialogs: listed },
    errors,
    words: lines(
      {
        en: `Done ${done}, skipped ${skipped.length}, failed ${failed}, remaining ${remaining}.`,
        ru: `Выполнено: ${done}, пропущено: ${skipped.length}, с ошибкой: ${failed}, осталось: ${remaining}.`,
      },
      ...listed.map(({ dialog_id, reason }) => compose((say) => `- dialog_id ${dialog_id}: ${say(REASONS[reason])}`)),
      ...errors.map((error) => `- ${error}`),
      unlisted > 0 && { en: `…and ${unlisted} more.`, ru: `…и ещё ${unlisted}.` },
    ),
  };
}
