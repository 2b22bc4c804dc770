// Applies one set of changes to many dialogs, as far as a call's time allows.
import * as z from "zod";
import { SECOND } from "../../clock.ts";
import { ExplainedError } from "../../i18n/explained_error.ts";
import type { Prose } from "../../i18n/prose.ts";
import type { DialogDetails } from "../../teletype/mod.ts";
import type { InboxContext } from "../context.ts";
import { loadRules, type WaitingRules } from "../waiting/rules.ts";
import { currentWait } from "../waiting/waits.ts";
import { clientOf, closeStep, tagStep } from "./common_steps.ts";
import { type Changes, dialogSteps, recordedMark } from "./dialog_changes.ts";
import { type Head, readHead } from "./head.ts";
import { lines } from "./results.ts";
import { taggedDialogs } from "./selection.ts";
import { noAnswer, problemsOf, runStages } from "./steps.ts";
import { customerSince, CustomerWroteError, type Picked, watch } from "./watch.ts";

/** Fewer than the project's parallel requests, so that a reply is not kept waiting behind a bulk change. */
const AT_ONCE = 6;
const TIME_FOR_A_WAVE_MS = 12 * SECOND;

/** What became of a dialog for good. One that failed is tried again by the next call. */
export const fateSchema = z.enum([
  "done",
  "customer_wrote",
  "not_idle",
  "still_waiting",
  "left_filter",
  "already_closed",
]);
export type Fate = z.infer<typeof fateSchema>;

interface Job {
  dialogs: Picked[];
  changes: Changes;
  /** The filter asked for answered dialogs. */
  onlyAnswered: boolean;
  /** The filter asked for dialogs with no message since then. */
  idleSince?: number;
  operatorId?: string | null;
  exceptTags?: string[];
}

interface Inspection {
  dialog: DialogDetails;
  head: Head;
  skipped?: Fate;
}

export interface Progress {
  /** By a dialog's place in the job. */
  fates: Map<number, Fate>;
  /** The places that failed last time. */
  failed: number[];
}

/** An auto-reply or an undelivered one clears the unanswered flag, though nobody has answered. */
function isHiddenWait({ isUnanswered }: DialogDetails, { messages }: Head, rules: WaitingRules): boolean {
  const wait = currentWait(messages.toReversed(), isUnanswered, rules);
  return !!wait && !wait.onlyThanks && wait.autoReplies.length + wait.failedReplies.length > 0;
}

/** What a whole call reads once. */
interface Terms {
  rules?: WaitingRules;
  /** The dialogs whose client has an excepted tag by now. */
  tagged: Set<string>;
}

function hasLeft({ id, operator }: DialogDetails, { operatorId, changes }: Job, { tagged }: Terms): boolean {
  // An earlier call may have assigned it and then failed.
  const expected = [operatorId, ...typeof changes.operator === "object" ? [changes.operator.id] : []];
  return tagged.has(id) || operatorId !== undefined && !expected.includes(operator?.id ?? null);
}

async function inspect(context: InboxContext, picked: Picked, job: Job, terms: Terms): Promise<Inspection> {
  const { changes, idleSince } = job;
  const api = context.api.with({ scanning: true });
  const [dialog, head] = await Promise.all([api.getDialog(picked.id), readHead({ ...context, api }, picked.id)]);
  const onlyLabels = !changes.close && !changes.operator && changes.answered === undefined;
  const reasons: [Fate, unknown][] = [
    ["customer_wrote", customerSince(picked, head.messages)],
    ["already_closed", !dialog.isOpen && !onlyLabels],
    ["not_idle", idleSince && head.messages.some(({ createdAt = Infinity }) => createdAt > idleSince)],
    ["still_waiting", terms.rules && isHiddenWait(dialog, head, terms.rules)],
    ["left_filter", hasLeft(dialog, job, terms)],
  ];
  return { dialog, head, skipped: reasons.find(([, applies]) => applies)?.[0] };
}

/** The places that a call on named dialogs would skip now, and why. A filter has only just checked its own. */
export async function foreseeSkips(context: InboxContext, job: Job): Promise<[number, Fate][]> {
  const seen = await Promise.all(job.dialogs.map((picked) => inspect(context, picked, job, { tagged: new Set() })));
  return seen.flatMap(({ skipped }, place): [number, Fate][] => skipped ? [[place, skipped]] : []);
}

async function changeOne(context: InboxContext, picked: Picked, job: Job, terms: Terms): Promise<Fate> {
  const { changes } = job;
  const { dialog, head, skipped } = await inspect(context, picked, job, terms);
  if (skipped) return skipped;
  const guard = watch(context, picked, head);
  const tags = changes.tags.map((tag) => tagStep(clientOf(dialog).id, tag, true));
  const outcomes = await runStages(context.api, [
    [...dialogSteps(dialog.id, changes, guard(recordedMark(context, dialog.id, head))), ...tags],
    changes.close ? [guard(closeStep(dialog.id))] : [],
  ]);
  if (outcomes.some(({ error }) => error instanceof CustomerWroteError)) return "customer_wrote";
  const problems = problemsOf(outcomes);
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
  const [rules, tagged] = await Promise.all([
    onlyAnswered ? loadRules(context) : undefined,
    taggedDialogs(api, job.exceptTags),
  ]);
  const terms = { rules, tagged: new Set(tagged) };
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
        progress.fates.set(place, await changeOne(context, dialogs[place], job, terms));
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
