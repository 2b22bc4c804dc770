import { MINUTE } from "../../clock.ts";
import { ExplainedError } from "../../i18n/explained_error.ts";
import type { Prose } from "../../i18n/prose.ts";

/** From the question to the write. */
export const APPROVAL_LIFETIME_MS = 30 * MINUTE;

/** @param reason Goes on from "Nothing was changed: ". */
export function notApproved(reason: Prose, hint?: Prose): ExplainedError {
  return new ExplainedError({ en: `Nothing was changed: ${reason.en}`, ru: `Ничего не изменено: ${reason.ru}` }, {
    hint,
  });
}

export function takenOver(): ExplainedError {
  return new ExplainedError({
    en: "This call changed nothing: an identical call has taken over its approval.",
    ru: "Этот вызов ничего не изменил: его согласование перешло к такому же вызову.",
  }, {
    hint: {
      en: "That call's result tells what happened. Do not repeat this one.",
      ru: "Что произошло, покажет результат того вызова. Этот повторять не нужно.",
    },
  });
}

export function planChanged(): ExplainedError {
  return notApproved({
    en: "while the approval was awaited, a new message came or the target changed.",
    ru: "пока шло согласование, пришло новое сообщение или изменился адресат.",
  }, {
    en: "Read the current state, then decide anew. A new call asks for a new approval.",
    ru: "Прочитайте текущее состояние и решите заново. Новый вызов запросит новое согласование.",
  });
}
