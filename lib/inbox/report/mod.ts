import { DAY, HOUR, SECOND } from "../../clock.ts";
import { ExplainedError } from "../../i18n/explained_error.ts";
import { sentences } from "../../i18n/prose.ts";
import type { Gap } from "../../mirror/mod.ts";
import { type Dialog, isRequestFailure, type Ref } from "../../teletype/mod.ts";
import { clientName } from "../clients.ts";
import type { InboxContext } from "../context.ts";
import { copyingProgress, deliveryCaveat, describeCoverage } from "../coverage.ts";
import { nameOrId } from "../dialog_row.ts";
import { UNTRUSTED } from "../message_row.ts";
import { type Queue, readQueue } from "../queue.ts";
import { isWithin, type TimeRange } from "../time.ts";
import { loadView, readRange, teamZone, type View } from "../view.ts";
import { type Appeals, readAppeals } from "./appeals.ts";
import { activeDialogs, readHistory } from "./history.ts";
import { Ledger, type Periods, type Place } from "./ledger.ts";
import { BACKLOG_AGES, type Extra, type Group, type Grouping, type Report } from "./schema.ts";
import { changeBetween } from "./tally.ts";

const USUAL_LENGTH = 7 * DAY;
const MOST_DAYS = 732;
const LOWEST_RATED = 5;
/** The share of the call's time that is still left when each step must end. The last part is for the arithmetic. */
const LEFT_AFTER = { history: 0.5, queue: 0.35, appeals: 0.15 };

export interface ReportRequest {
  since?: string;
  until?: string;
  groupings: readonly Grouping[];
  extras: readonly Extra[];
  slaMinutes?: number;
  /** In place of `since` and `until`, which may name other moments in a later call. */
  range?: TimeRange;
}

export interface FullReport extends Report {
  grouped: Partial<Record<Grouping, Group[]>>;
  range: TimeRange;
}

function tooMuch(): ExplainedError {
  return new ExplainedError({
    en: "There was no time left to count the period's messages.",
    ru: "Не хватило времени, чтобы подсчитать сообщения за период.",
  }, {
    hint: {
      en: "Ask for a shorter period, or run `teletype-mcp report`, which has time for any.",
      ru: "Сократите период или выполните `teletype-mcp report`: этой команде времени хватит.",
    },
  });
}

async function readPeriods(ctx: InboxContext, request: ReportRequest): Promise<Periods> {
  const typed = request.range ?? await readRange(ctx, request);
  // Messages are dated in whole seconds.
  const whole = (time: number): number => Math.ceil(time / SECOND) * SECOND;
  const until = whole(typed.until ?? ctx.clock.now() + 1);
  const since = whole(typed.since ?? until - USUAL_LENGTH);
  if (since >= until || since > whole(ctx.clock.now())) {
    throw new ExplainedError({ en: "The period has not begun yet.", ru: "Этот период ещё не начался." });
  }
  if (request.groupings.includes("day") && until - since > MOST_DAYS * DAY) {
    throw new ExplainedError({
      en: "A report by day covers at most two years.",
      ru: "Отчёт по дням охватывает не больше двух лет.",
    }, { hint: { en: "Give a later since.", ru: "Укажите в since более позднюю дату." } });
  }
  return { before: since - (until - since), since, until };
}

/** Messages shorten an operator's name, and a dialog's row has only its category's id. */
async function readNames({ api }: InboxContext, groupings: readonly Grouping[]): Promise<Map<string, string>> {
  const withoutIt = (error: unknown): Ref[] => {
    if (!isRequestFailure(error)) throw error;
    return [];
  };
  const lists = await Promise.all([
    groupings.includes("operator") ? api.operators().catch(withoutIt) : [],
    groupings.includes("category") ? api.categories() : [],
  ]);
  return new Map(lists.flat().map(({ id, name = id }) => [id, name]));
}

function categoryIn(appeals: Appeals | undefined, dialogId: string, sessionId: string | undefined): Place {
  const dialog = appeals?.dialogs.get(dialogId);
  const session = appeals?.sessions.get(dialogId)?.find(({ id }) => id === sessionId);
  if (session) return session.category ?? "uncategorised";
  if (!dialog || dialog.sessionId !== sessionId) return "unknown";
  return dialog.categoryId ? { id: dialog.categoryId } : "uncategorised";
}

function backlogOf({ waiting }: Queue): Report["backlog"] {
  const ages = Object.entries(BACKLOG_AGES);
  const byAge = Map.groupBy(waiting, ({ waitedMs }) => ages.find(([, hours]) => waitedMs < hours * HOUR)![0]);
  return {
    waiting: waiting.length,
    sla_breached: waiting.filter(({ breached }) => breached).length,
    by_age: Object.fromEntries(ages.map(([age]) => [age, byAge.get(age)?.length ?? 0])),
  };
}

function lowestRated({ dialogs, sessions }: Appeals, periods: Periods, view: View): Report["lowest_rated"] {
  return [...sessions].flatMap(([dialogId, all]) => all.map((session) => ({ ...session, dialogId })))
    .filter(({ rate = 0, closedAt }) => rate > 0 && isWithin(closedAt, periods))
    .sort((a, b) => a.rate! - b.rate! || b.closedAt! - a.closedAt!)
    .slice(0, LOWEST_RATED)
    .map(({ id, dialogId, rate, operator, closedAt }) => {
      const { client } = dialogs.get(dialogId)!;
      return {
        rate: rate!,
        client_name: clientName(client),
        operator: nameOrId(operator),
        closed_at: view.time(closedAt),
        dialog_id: dialogId,
        link_to_dialog: view.dialogLink(id),
      };
    });
}

function joinGaps(history: Gap | undefined, backlog: Gap | undefined, appeals: Gap | undefined): Gap | undefined {
  const first = history ?? appeals ?? backlog;
  const cause = sentences(
    history?.cause,
    history && {
      en: "The figures cover only the messages read, and are not compared with the period before.",
      ru: "Показатели учитывают только прочитанные сообщения и не сравниваются с прошлым периодом.",
    },
    backlog && { en: "The backlog is a lower bound.", ru: "Очередь может быть больше указанной." },
    history ? undefined : backlog?.cause,
    appeals?.cause,
  );
  return first && { ...first, cause };
}

export async function buildReport(ctx: InboxContext, request: ReportRequest): Promise<FullReport> {
  const { api, say } = ctx;
  const { groupings, extras, slaMinutes } = request;
  const allowed = api.timeLeft();
  const naming = Promise.all([loadView(ctx), readNames(ctx, groupings), groupings.includes("day") && teamZone(ctx)]);
  naming.catch(() => {});
  const periods = await readPeriods(ctx, request);

  return await ctx.mirrors.use(api, async (mirror) => {
    const history = await readHistory(mirror, periods, {
      budgetMs: Infinity,
      reserveMs: allowed * LEFT_AFTER.history,
      onProgress: copyingProgress(ctx),
    });
    const queue = await readQueue(ctx, { slaMinutes, reserveMs: allowed * LEFT_AFTER.queue, mirror });
    const active = activeDialogs(mirror, periods);
    // A closed dialog may have been closed long after its last message.
    const isWanted = ({ id, isOpen, sessionId, lastMessageAt = Infinity }: Dialog): boolean =>
      (extras.length > 0 && (!isOpen || lastMessageAt >= periods.before)) ||
      (groupings.includes("category") && [...active.get(id) ?? []].some((appeal) => appeal !== sessionId));
    const appeals = extras.length > 0 || groupings.includes("category")
      ? await readAppeals(ctx, isWanted, allowed * LEFT_AFTER.appeals)
      : undefined;
    const [view, names, zone] = await naming;

    const ledger = new Ledger(periods, groupings, zone || view.zone);
    const now = ctx.clock.now();
    for (const id of active.keys()) {
      if (api.timeLeft() <= 0) throw tooMuch();
      const categoryOf = (sessionId: string | undefined): Place => categoryIn(appeals, id, sessionId);
      const thread = mirror.thread(id, periods.before);
      ledger.addThread({ ...thread, channel: mirror.dialog(id)?.channel, categoryOf }, queue.rules, now);
    }
    for (const [id, sessions] of extras.length > 0 ? appeals!.sessions : []) {
      for (const session of sessions) ledger.addSession(session, appeals!.dialogs.get(id)!.channel);
    }

    const period = (since: number, until: number): Report["period"] => ({
      since: view.time(since)!,
      until: view.time(until - 1)!,
    });
    const totals = ledger.current.figures(extras);
    const earlier = history.complete ? ledger.previous.figures(appeals?.gap ? [] : extras) : undefined;
    const gap = joinGaps(history.gap, queue.coverage.gap, appeals?.gap);
    const lowest = extras.includes("ratings") ? lowestRated(appeals!, periods, view) : undefined;
    return {
      period: period(periods.since, periods.until),
      range: periods,
      totals,
      previous: earlier && { period: period(periods.before, periods.since), totals: earlier },
      change: earlier && changeBetween(earlier, totals),
      grouped: Object.fromEntries(groupings.map((grouping) => [grouping, ledger.groups(grouping, extras, names, say)])),
      backlog: backlogOf(queue),
      lowest_rated: lowest,
      rules: queue.rules.echo,
      coverage: describeCoverage({ ...history, complete: !gap, gap, caveat: deliveryCaveat(mirror) }, view.zone, say),
      untrusted_text: lowest?.length ? say(UNTRUSTED) : undefined,
    };
  });
}
