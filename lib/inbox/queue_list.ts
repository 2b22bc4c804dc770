import { HOUR } from "../clock.ts";
import { compose } from "../i18n/prose.ts";
import type { Gap } from "../mirror/mod.ts";
import { type Dialog, failedWith, PARALLEL_REQUESTS, TeletypeError } from "../teletype/mod.ts";
import type { InboxContext } from "./context.ts";
import { type DialogCriteria, type DialogScope, scanDialogs } from "./dialogs.ts";

/** Every open dialog, live. `reserveMs` is the time to leave after the list, and after its end if it was cut short. */
export async function listOpenDialogs(
  { api, progress }: InboxContext,
  filter: Omit<DialogScope, "status"> | undefined,
  criteria: DialogCriteria | Promise<DialogCriteria> | undefined,
  reserveMs: { list: number; end: number },
): Promise<{ rows: Dialog[]; gap?: Gap }> {
  const scope = { ...filter, status: "open" } as const;
  const lengthKey = `open_pages:${JSON.stringify(scope)}`;
  const list = await scanDialogs(api, scope, criteria, {
    // The list is likely as long as it was the last time, so its pages can be asked for together.
    speculate: Math.min(api.peek<number>(lengthKey) ?? 1, PARALLEL_REQUESTS),
    reserveMs: reserveMs.list,
    onProgress: (done, total = done) =>
      progress({ en: `Listed ${done} of ${total} open dialogs`, ru: `Открытых диалогов: ${done} из ${total}` }),
  });
  api.remember(lengthKey, list.pagesRead, HOUR);
  if (list.complete) return { rows: list.rows };

  // The list runs from the latest message back, so the longest waits are at its far end.
  const [{ totalPages = 0 }, next] = [list.first, list.nextPage ?? Infinity];
  const hurried = api.with({ timeLeft: () => api.timeLeft() - reserveMs.end });
  const end = next > totalPages ? undefined : await scanDialogs(hurried, scope, criteria, {
    startPage: Math.max(next, totalPages - PARALLEL_REQUESTS + 1),
    reserveMs: 0,
  }).catch((error) => {
    if (!(error instanceof TeletypeError) || failedWith(error, "cancelled")) throw error;
  });
  const rows = [...new Map([...list.rows, ...end?.rows ?? []].map((row) => [row.id, row])).values()];
  const [read, total] = [list.searched + (end?.searched ?? 0), list.total ?? "?"];
  const lack = {
    en: `Open dialogs listed: ${read} of ${total}. Others may be waiting too.`,
    ru: `Просмотрено открытых диалогов: ${read} из ${total}. В остальных тоже могут ждать ответа.`,
  };
  const hint = list.stop === "time"
    ? {
      en: "Use triage_inbox for one channel at a time, or close idle dialogs with resolve_conversation.",
      ru: "Вызовите triage_inbox для каждого канала отдельно или закройте давние диалоги через resolve_conversation.",
    }
    : { en: "Repeat the call.", ru: "Повторите вызов." };
  const causes = list.error ? [list.error.prose, lack] : [lack];
  return { rows, gap: { cause: compose((say) => causes.map(say).join(" ")), hint } };
}
