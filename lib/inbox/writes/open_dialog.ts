import { ExplainedError } from "../../i18n/explained_error.ts";
import { compose, type Prose } from "../../i18n/prose.ts";
import { type DialogLink, failedWith } from "../../teletype/mod.ts";
import type { InboxContext } from "../context.ts";
import { statusOf, statusWord } from "../dialog_row.ts";
import type { WritePlan } from "../write_plan.ts";
import { lines, previewOf, targetOf } from "./results.ts";
import { checkActive, describeRecipient, type Recipient } from "./target.ts";

interface Opened {
  dry_run: boolean;
  summary: string;
  hint?: string;
  target: ReturnType<typeof targetOf>;
  dialog_id?: string;
  dialog_url?: string;
}

const NO_MESSAGE: Prose = { en: "No message is sent.", ru: "Сообщение не отправляется." };

/** A dialog that exists is only reported: asking Teletype to create it could hand it to the project's owner. */
export function planOpening<Fields>(
  { api, say }: InboxContext,
  recipient: Recipient,
  fields: (state: { isReal: boolean; creates: boolean }) => Fields,
): WritePlan<Opened & Fields> {
  const { dialog, channel, address } = recipient;
  const whom = describeRecipient(recipient);
  if (!dialog) checkActive(recipient);
  const status = dialog && compose((say) => statusWord(statusOf(dialog), dialog.isUnanswered, say));
  const description = status
    ? {
      en: `${whom.en} already has a dialog (${status.en}), which is left as it is.`,
      ru: `Диалог уже есть (${status.ru}) и остаётся без изменений: ${whom.ru}.`,
    }
    : {
      en: `Open a dialog with ${whom.en}. If Teletype finds an open one, it may hand it to the project's owner.`,
      ru: `Создать диалог: ${whom.ru}. Если Teletype найдёт открытый, он может передать его владельцу проекта.`,
    };
  const opened = { en: `A dialog with ${whom.en} is open.`, ru: `Диалог открыт: ${whom.ru}.` };
  const target = targetOf(recipient);

  async function create(): Promise<DialogLink> {
    try {
      return await api.createDialog(channel!.id, address!);
    } catch (error) {
      if (!failedWith(error, "not_found")) throw error;
      const cause = {
        en: "The messenger may not know this address.",
        ru: "Возможно, мессенджер не знает такого адреса.",
      };
      throw new ExplainedError(lines(error.prose, cause));
    }
  }

  return {
    description: lines(description, NO_MESSAGE),
    identity: ["open", channel?.id, dialog?.id ?? address],
    changesNothing: dialog !== undefined,
    preview: {
      ...fields({ isReal: false, creates: !dialog }),
      ...previewOf(lines(description, NO_MESSAGE, dialog && `dialog_id ${dialog.id}`), say),
      target,
    },
    async apply() {
      const { id, url }: DialogLink = dialog ?? await create();
      return {
        ...fields({ isReal: true, creates: !dialog }),
        dry_run: false,
        summary: say(lines(dialog ? description : opened, NO_MESSAGE, `dialog_id ${id}`)),
        target,
        dialog_id: id,
        dialog_url: url,
      };
    },
  };
}
