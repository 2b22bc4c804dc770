// A panel link names an appeal, and no endpoint leads from an appeal to its dialog.
import { ExplainedError } from "../i18n/explained_error.ts";
import { type Prose, sentences } from "../i18n/prose.ts";
import { type Dialog, failedWith, isLink, scan } from "../teletype/mod.ts";
import type { InboxContext } from "./context.ts";
import { copyingProgress } from "./coverage.ts";

const APPEAL_ID = /\bappealId=([\w-]+)/;

function unresolved(...causes: Prose[]): ExplainedError {
  return new ExplainedError(sentences(...causes), {
    hint: {
      en: "Pass the client's name or phone as client, or a dialog_id from find_conversations.",
      ru: "Передайте имя или телефон клиента в client либо dialog_id из find_conversations.",
    },
  });
}

/** The dialog list names each dialog's latest appeal. An earlier one is named only by its messages. */
async function dialogOfAppeal(ctx: InboxContext, appealId: string): Promise<string> {
  const { api, mirrors } = ctx;
  const held = await mirrors.use(api, (mirror) => Promise.resolve(mirror.dialogOfAppeal(appealId)));
  if (held) return held;
  const isIt = (dialog: Dialog): boolean => dialog.appealId === appealId;
  const list = await scan<Dialog>(api, (api, paging) => api.listDialogs(paging), {
    until: (_rows, latest) => latest.some(isIt),
  });
  const listed = list.rows.find(isIt);
  if (listed) return listed.id;
  const notYet = { en: "This link's dialog was not found.", ru: "Диалог по этой ссылке найти не удалось." };
  if (list.error) throw unresolved(notYet, list.error.prose);
  const { createdAt: since } = await api.getSession(appealId).catch((error) => {
    if (!failedWith(error, "not_found")) throw error;
    throw unresolved({
      en: "This link leads to no dialog of this project.",
      ru: "В этом проекте нет диалога по ссылке.",
    });
  });
  return await mirrors.use(api, async (mirror) => {
    const { gap } = await mirror.update({ since, skipFailed: true, onProgress: copyingProgress(ctx) });
    const found = mirror.dialogOfAppeal(appealId);
    if (!found) throw unresolved(notYet, ...gap ? [gap.cause, gap.hint] : []);
    return found;
  });
}

/** Takes a dialog's id, or the panel link of the dialog or of one of its messages. The link is never fetched. */
export async function dialogIdFrom(ctx: InboxContext, input: string): Promise<string> {
  if (!isLink(input)) return input;
  const [, appealId] = APPEAL_ID.exec(input) ?? [];
  if (appealId) return await dialogOfAppeal(ctx, appealId);
  throw unresolved({
    en: "This link has no appealId, so it names no dialog.",
    ru: "В этой ссылке нет appealId, поэтому она не указывает на диалог.",
  });
}
