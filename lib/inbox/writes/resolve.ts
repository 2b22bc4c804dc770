import * as z from "zod";
import type { InboxContext } from "../context.ts";
import type { WritePlan } from "../write_plan.ts";
import { clientOf, closeStep, tagStep } from "./common_steps.ts";
import { type ChangeArgs, dialogSteps, identityOf, readChanges, recordedMark } from "./dialog_changes.ts";
import { lastFromCustomer } from "./head.ts";
import { noteStep } from "./note_step.ts";
import { holdToPreview } from "./previewed.ts";
import { refuseIgnored } from "./refusal.ts";
import { lines, targetOf, targetSchema } from "./results.ts";
import { planSteps, stepsResultSchema } from "./steps.ts";
import { describeRecipient, recipientIn } from "./target.ts";
import { pickedAt, watch } from "./watch.ts";

export const resolveResultSchema = stepsResultSchema.extend({
  dialog_id: z.string().optional(),
  target: targetSchema.optional(),
  applied: z.object({
    marked_answered: z.boolean(),
    marked_unanswered: z.boolean(),
    operator_id: z.string(),
    operator_name: z.string(),
    operator: z.string(),
    category: z.string(),
    note_id: z.string(),
    tags_added: z.number(),
    closed: z.boolean(),
  }).partial(),
});

export async function planResolve(
  context: InboxContext,
  dialogId: string,
  args: ChangeArgs & { dry_run?: boolean },
): Promise<WritePlan<z.infer<typeof resolveResultSchema>>> {
  const [recipient, changes] = await Promise.all([
    recipientIn(context, dialogId),
    readChanges(context.api, args, true),
    context.api.project(),
  ]);
  const { dialog, head } = recipient;
  const { final_note: note, mark_unanswered } = args;
  if (!dialog.isOpen) {
    refuseIgnored({ mark_unanswered }, { en: "on a closed dialog", ru: "в закрытом диалоге" }, {
      en: "The API cannot reopen a dialog.",
      ru: "Открыть диалог заново через API нельзя.",
    });
  }
  const closes = changes.close && dialog.isOpen;
  const mayBury = closes || changes.answered;
  if (mayBury) {
    await holdToPreview(context, { dialogId: dialog.id, head, change: identityOf(changes), isDryRun: args.dry_run });
  }
  const guard = watch(context, pickedAt(dialog.id, head), head);
  const whom = describeRecipient(recipient);
  return planSteps(context, {
    subject: { en: `Dialog with ${whom.en}`, ru: `Диалог: ${whom.ru}` },
    stages: [[
      ...dialogSteps(dialog.id, changes, guard(recordedMark(context, dialog.id, head))),
      ...note ? [noteStep(context, clientOf(dialog).id, note)] : [],
      ...changes.tags.map((tag) => tagStep(clientOf(dialog).id, tag, true)),
    ], closes ? [guard(closeStep(dialog.id))] : []],
    notice: lines(
      !dialog.isOpen && { en: "The dialog was closed already.", ru: "Диалог уже был закрыт." },
      dialog.isOpen && !closes && { en: "The dialog stays open.", ru: "Диалог остаётся открытым." },
      closes && dialog.isUnanswered && changes.answered === undefined &&
        { en: "Note: it was flagged as unanswered.", ru: "Обратите внимание: диалог числился неотвеченным." },
    ),
    identity: [dialog.id, identityOf(changes), note, mayBury && lastFromCustomer(head)],
    fields: { dialog_id: dialog.id, target: targetOf(recipient) },
    given: closes ? {} : { closed: changes.close },
  });
}
