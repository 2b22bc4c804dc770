// How a send is reported, whichever tool made it.
import * as z from "zod";
import type { Prose, Say } from "../../i18n/prose.ts";
import type { WritePlan } from "../write_plan.ts";
import { lines, previewOf, targetOf, targetSchema, writeResultSchema } from "./results.ts";
import type { SendPlan, Sent } from "./send.ts";
import { describeRecipient, type Recipient } from "./target.ts";

export const sendResultSchema = writeResultSchema.extend({
  accepted: z.boolean(),
  delivery_confirmed: z.boolean(),
  duplicate: z.boolean(),
  message_ids: z.array(z.string()),
  target: targetSchema,
});

type SendResult = z.infer<typeof sendResultSchema>;

const DUPLICATE_HINT: Prose = {
  en: "Only if the user wants it sent twice, repeat with allow_duplicate: true.",
  ru: "Только если пользователь хочет отправить это дважды, повторите с allow_duplicate: true.",
};

function idsOf({ dialogId, messageIds }: Sent): string {
  return [...dialogId ? [`dialog_id ${dialogId}`] : [], ...messageIds.map((id) => `message_id ${id}`)].join(" | ");
}

interface Report<Fields> {
  recipient: Recipient;
  /** The content and the side effects. */
  details: Prose;
  /** What else an approval is bound to. */
  options?: unknown;
  /** The tool's own fields. There is no send in a preview. */
  fields(sent?: Sent): Fields;
  afterwards?(sent: Sent): Prose | undefined;
}

export function reportSend<Fields>(
  { identity, earlier, apply }: SendPlan,
  { recipient, details, options, fields, afterwards }: Report<Fields>,
  say: Say,
): WritePlan<SendResult & Fields> {
  const whom = describeRecipient(recipient);
  const repeated = {
    en: `Duplicate: ${whom.en} has just been sent this, so it is not sent again.`,
    ru: `Дубликат: это только что отправлено, поэтому повторной отправки нет. Получатель: ${whom.ru}.`,
  };
  const accepted = {
    en: `Accepted for delivery to ${whom.en}. Delivery is not confirmed yet.`,
    ru: `Принято к отправке, доставка пока не подтверждена. Получатель: ${whom.ru}.`,
  };
  const description = lines({ en: `Send to ${whom.en}`, ru: `Отправить: ${whom.ru}` }, details);
  const common = { delivery_confirmed: false, target: targetOf(recipient) };
  return {
    description,
    // The record's key overlooks spacing and a file's name, and an approval must not.
    identity: [identity, options, details.en],
    changesNothing: earlier !== undefined,
    preview: {
      ...fields(),
      ...common,
      ...previewOf(earlier ? lines(repeated, idsOf(earlier)) : description, say),
      ...earlier && { hint: say(DUPLICATE_HINT) },
      accepted: false,
      duplicate: earlier !== undefined,
      message_ids: [],
    },
    async apply() {
      const sent = await apply();
      return {
        ...fields(sent),
        ...common,
        dry_run: false,
        accepted: true,
        duplicate: sent.duplicate,
        message_ids: sent.messageIds,
        summary: say(lines(sent.duplicate ? repeated : accepted, idsOf(sent), afterwards?.(sent))),
        hint: sent.duplicate ? say(DUPLICATE_HINT) : undefined,
      };
    },
  };
}
