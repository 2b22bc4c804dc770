// Categories, ratings and closing times are on appeals, and Teletype lists those one dialog at a time.
import pLimit from "p-limit";
import { DAY, HOUR, MINUTE } from "../../clock.ts";
import { compose, type Prose } from "../../i18n/prose.ts";
import type { Gap } from "../../mirror/mod.ts";
import { type Dialog, failedWith, PARALLEL_REQUESTS, type Session, TeletypeError } from "../../teletype/mod.ts";
import { fingerprint } from "../../text/digest.ts";
import type { InboxContext } from "../context.ts";
import { scanDialogs } from "../dialogs.ts";

/** A rating comes soon after the closing or not at all, and it changes nothing in the dialog's row. */
const SETTLED_AFTER_MS = 3 * DAY;
const KEPT_MS = { recent: 5 * MINUTE, settled: 6 * HOUR };

export interface Appeals {
  /** Live rows, by id. */
  dialogs: Map<string, Dialog>;
  /** By dialog id. */
  sessions: Map<string, Session[]>;
  gap?: Gap;
}

async function sessionsOf({ api, clock }: InboxContext, dialog: Dialog): Promise<Session[]> {
  const { id, sessionId, isOpen, categoryId, operator, lastMessageAt } = dialog;
  const key = `sessions:${fingerprint([id, sessionId, isOpen, categoryId, operator?.id, lastMessageAt])}`;
  const kept = api.peek<Session[]>(key);
  if (kept) return kept;
  const sessions = (await api.listSessions(id)).map((session) => ({ ...session, raw: {} }));
  const isSettled = sessions.every(({ closedAt = Infinity }) => closedAt < clock.now() - SETTLED_AFTER_MS);
  api.remember(key, sessions, KEPT_MS[isSettled ? "settled" : "recent"]);
  return sessions;
}

function gapOf(cause: Prose, unread: number | undefined): Gap {
  const lack = unread === undefined
    ? { en: "Not all dialogs were listed", ru: "Просмотрены не все диалоги" }
    : { en: `The appeals of ${unread} dialogs were not read`, ru: `Не прочитаны обращения в диалогах (${unread})` };
  const effect = {
    en: "so categories, ratings and closed counts are partial.",
    ru: "поэтому категории, оценки и число закрытых неполные.",
  };
  return {
    cause: compose((say) => `${say(cause)} ${say(lack)}, ${say(effect)}`),
    hint: { en: "Repeat the call to go on from here.", ru: "Повторите вызов, чтобы продолжить с этого места." },
  };
}

/** Reads the appeals of the wanted dialogs, latest first, until only `reserveMs` of the call's time is left. */
export async function readAppeals(
  ctx: InboxContext,
  isWanted: (dialog: Dialog) => boolean,
  reserveMs: number,
): Promise<Appeals> {
  const list = await scanDialogs(ctx.api, {}, {}, { reserveMs: (reserveMs + ctx.api.timeLeft()) / 2 });
  const api = ctx.api.with({ scanning: true, timeLeft: () => ctx.api.timeLeft() - reserveMs });
  const wanted = list.rows.filter(isWanted);
  const sessions = new Map<string, Session[]>();
  const failures: TeletypeError[] = [];
  await pLimit(PARALLEL_REQUESTS).map(wanted, async (dialog) => {
    if (failures.length >= PARALLEL_REQUESTS) return;
    try {
      sessions.set(dialog.id, await sessionsOf({ ...ctx, api }, dialog));
      const [done, total] = [sessions.size, wanted.length];
      ctx.progress({
        en: `Read the appeals of ${done} of ${total} dialogs`,
        ru: `Обращения: ${done} из ${total} диалогов`,
      });
    } catch (error) {
      if (!(error instanceof TeletypeError)) throw error;
      failures.push(error);
    }
  });
  const fatal = failures.find((error) => failedWith(error, "cancelled", "unauthorized"));
  if (fatal) throw fatal;
  const gap = list.error
    ? gapOf(list.error.prose, undefined)
    : failures[0] && gapOf(failures[0].prose, wanted.length - sessions.size);
  return { dialogs: new Map(list.rows.map((dialog) => [dialog.id, dialog])), sessions, gap };
}
