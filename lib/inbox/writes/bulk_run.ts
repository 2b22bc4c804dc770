// Applies one set of changes to many dialogs, as far as a call's time allows.
import * as z from "zod";
import { SECOND } from "../../clock.ts";
import { ExplainedError } from "../../i18n/explained_error.ts";
import type { Prose } from "../../i18n/prose.ts";
import type { InboxContext } from "../context.ts";
import { loadRules, type WaitingRules } from "../waiting/rules.ts";
import { findWaits, splitAppeals } from "../waiting/waits.ts";
import { clientOf, closeStep, tagStep } from "./common_steps.ts";
import { type Changes, dialogSteps } from "./dialog_changes.ts";
import { lines } from "./results.ts";
import { customerWroteSince, type Picked } from "./selection.ts";
import { noAnswer, problemsOf, runStages } from "./steps.ts";
import { type Head, readHead } from "./target.ts";

/** Fewer than the project's parallel requests, so that a reply is not kept waiting behind a bulk change. */
const AT_ONCE = 6;
const TIME_FOR_A_WAVE_MS = 12 * SECOND;

/** What became of a dialog for good. One that failed is tried again by the next call. */
export const fateSchema = z.enum(["done", "customer_wrote", "not_idle", "still_waiting", "already_closed"]);
export type Fate = z.infer<typeof fateSchema>;

interface Job {
  dialogs: Picked[];
  changes: Changes;
  /** The filter asked for answered dialogs. */
  onlyAnswered: boolean;
  /** The filter asked for dialogs with no message since then. */
  idleSince?: number;
}

export interface Progress {
  /** By a dialog's place in the job. */
  fates: Map<number, Fate>;
  /** The places that failed last time. */
  failed: number[];
}

/** An auto-reply or an undelivered one clears the unanswered flag, though nobody has answered. */
function isHiddenWait({ messages }: Head, rules: WaitingRules): boolean {
  const wait = findWaits(splitAppeals(messages.toReversed()).at(-1) ?? [], rules).at(-1);
  return !!wait && !wait.answer && !wait.onlyThanks && wait.autoReplies.length + wait.failedReplies.length > 0;
}

async function changeOne(context: InboxContext, picked: Picked, job: Job, rules?: WaitingRules): Promise<Fate> {
  const { changes, idleSince } = job;
  const api = context.api.with({ scanning: true });
  const [dialog, head] = await Promise.all([api.getDialog(picked.id), readHead({ ...context, api }, picked.id)]);
  if (customerWroteSince(picked, head.messages)) return "customer_wrote";
  const onlyLabels = !changes.close && !changes.operator && changes.answered === undefined;
  if (!dialog.isOpen && !onlyLabels) return "already_closed";
  if (idleSince && head.messages.some(({ createdAt = Infinity }) => createdAt > idleSince)) return "not_idle";
  if (rules && isHiddenWait(head, rules)) return "still_waiting";
  const tags = changes.tags.map((tag) => tagStep(clientOf(dialog).id, tag, true));
  const stages = [[...dialogSteps(dialog.id, changes), ...tags], changes.close ? [closeStep(dialog.id)] : []];
  const problems = problemsOf(await runStages(context.api, stages));
  if (problems.length > 0) throw new ExplainedError(lines(...problems));
  return "done";
}

/** Adds to `progress`, saves it after each wave, and gives the causes of this call's failures by place. */
export async function runJob(
  context: InboxContext,
  job: Job,
  progress: Progress,
  save: () => Promise<void>,
): Promise<Map<number, Prose>> {
  const { api, signal } = context;
  const { dialogs, onlyAnswered } = job;
  const rules = onlyAnswered ? await loadRules(context) : undefined;
  const failures = new Map<number, Prose>();
  // Earlier failures go last, or they could hold up the rest for ever.
  const failed = new Set(progress.failed);
  const places = [...dialogs.keys().filter((place) => !failed.has(place)), ...failed];
  const left = places.filter((place) => !progress.fates.has(place));
  const reserve = Math.min(TIME_FOR_A_WAVE_MS, api.timeLeft() * 0.8);
  while (left.length > 0 && !signal.aborted && api.timeLeft() > reserve) {
    const wave = left.splice(0, AT_ONCE);
    await Promise.all(wave.map(async (place) => {
      failed.delete(place);
      try {
        progress.fates.set(place, await changeOne(context, dialogs[place], job, rules));
      } catch (error) {
        if (!(error instanceof ExplainedError)) throw error;
        failures.set(place, error.prose);
        failed.add(place);
      }
    }));
    progress.failed = [...failed];
    // Progress that is lost only makes the next call check those dialogs again.
    await save().catch(noAnswer);
    const count = `${progress.fates.size}/${dialogs.length}`;
    context.progress({ en: `Dialogs handled: ${count}`, ru: `Обработано диалогов: ${count}` });
    // A whole wave of failures is an outage, which more requests will not mend.
    if (wave.every((place) => failures.has(place))) break;
  }
  return failures;
}
