// Sorts what happened into the two periods and the groups.
import type { Prose, Say } from "../../i18n/prose.ts";
import { type Message, type Ref, type Session, timeOf } from "../../teletype/mod.ts";
import { inZone } from "../time.ts";
import type { WaitingRules } from "../waiting/rules.ts";
import { findWaits, splitAppeals } from "../waiting/waits.ts";
import type { Extra, Group, Grouping } from "./schema.ts";
import { Tally } from "./tally.ts";

export interface Periods {
  /** The period before runs from here to `since`. */
  before: number;
  since: number;
  until: number;
}

type Apart = NonNullable<Group["apart"]>;
export type Place = Ref | Apart;

interface Places {
  /** Undefined: left out of the grouping by operator. */
  operator?: Place;
  channel: Place;
  category: Place;
}

export interface ThreadFacts {
  /** Oldest first, with no gap up to the newest. */
  messages: readonly Message[];
  /** They go back to the dialog's first message. */
  whole: boolean;
  channel: Ref | undefined;
  categoryOf(sessionId: string | undefined): Place;
}

const APART: Record<Apart, Prose> = {
  unknown: { en: "(unknown)", ru: "(неизвестно)" },
  not_answered: { en: "(not answered)", ru: "(без ответа)" },
  unassigned: { en: "(unassigned)", ru: "(не назначен)" },
  uncategorised: { en: "(no category)", ru: "(без категории)" },
};
const NO_AUTHOR: Prose = { en: "(no known author)", ru: "(автор неизвестен)" };

/** The first moment of each calendar day that the period touches, with its date. */
function daysOf({ since, until }: Periods, zone: string): { start: number; date: string }[] {
  const days = [];
  for (let day = inZone(since, zone).toPlainDate();; day = day.add({ days: 1 })) {
    const start = day.toZonedDateTime(zone).epochMilliseconds;
    if (start >= until) return days;
    days.push({ start, date: day.toString() });
  }
}

export class Ledger {
  readonly current: Tally = new Tally();
  readonly previous: Tally = new Tally();
  readonly #groups = new Map<Grouping, Map<string, { place: Place; tally: Tally }>>();
  readonly #days: { start: number; date: string; tally: Tally }[];

  constructor(private readonly periods: Periods, groupings: readonly Grouping[], zone: string) {
    for (const grouping of groupings) if (grouping !== "day") this.#groups.set(grouping, new Map());
    this.#days = groupings.includes("day") ? daysOf(periods, zone).map((day) => ({ ...day, tally: new Tally() })) : [];
  }

  addThread(
    { messages, whole, channel: dialogChannel, categoryOf }: ThreadFacts,
    rules: WaitingRules,
    now: number,
  ): void {
    splitAppeals(messages).forEach((appeal, index) => {
      const [first] = appeal;
      const shared = {
        channel: first.channel ?? dialogChannel ?? "unknown",
        category: categoryOf(first.sessionId),
      } as const;
      for (const message of appeal) {
        const isIncoming = message.author === "client";
        const operator = isIncoming ? undefined : message.operator ?? "unknown";
        for (const tally of this.#talliesAt(timeOf(message), { ...shared, operator })) {
          if (isIncoming) tally.incoming++;
          else tally.outgoing++;
          if (!isIncoming && message.status === "failed") tally.failed++;
        }
      }
      // The oldest appeal held may have begun earlier.
      if (index === 0 && !whole) return;
      const wait = findWaits(appeal, rules).find(({ onlyThanks }) => !onlyThanks);
      const answer = wait?.answer;
      const waitedMs = wait && rules.elapsed(wait.since, answer ? timeOf(answer) : now);
      const operator = answer ? answer.operator ?? "unknown" : wait ? "not_answered" : openerOf(appeal);
      for (const tally of this.#talliesAt(timeOf(first), { ...shared, operator })) {
        tally.conversations++;
        if (waitedMs === undefined) continue;
        if (answer) tally.responsesMs.push(waitedMs);
        else tally.unanswered++;
        if (waitedMs > rules.targetMs) tally.late++;
        else if (answer) tally.inTime++;
      }
    });
  }

  addSession({ closedAt, operator, category, rate = 0 }: Session, channel: Ref | undefined): void {
    if (closedAt === undefined) return;
    const places: Places = {
      operator: operator ?? "unassigned",
      channel: channel ?? "unknown",
      category: category ?? "uncategorised",
    };
    for (const tally of this.#talliesAt(closedAt, places)) {
      tally.closed++;
      if (rate > 0) tally.rates.push(rate);
    }
  }

  /** Days in order. Other groups busiest first, and then those that stand apart. */
  groups(grouping: Grouping, extras: readonly Extra[], names: ReadonlyMap<string, string>, say: Say): Group[] {
    if (grouping === "day") return this.#days.map(({ date, tally }) => ({ name: date, ...tally.figures(extras) }));
    const rows = [...this.#groups.get(grouping)?.values() ?? []].map(({ place, tally }): Group => {
      const figures = { ...tally.figures(extras), ...grouping === "operator" && { incoming: undefined } };
      if (typeof place !== "string") return { name: names.get(place.id) ?? place.name ?? place.id, ...figures };
      const name = say(grouping === "operator" && place === "unknown" ? NO_AUTHOR : APART[place]);
      return { name, apart: place, ...figures };
    });
    return rows.sort((a, b) =>
      Number(!!a.apart) - Number(!!b.apart) || b.new_conversations - a.new_conversations || b.outgoing - a.outgoing ||
      (a.name < b.name ? -1 : 1)
    );
  }

  #talliesAt(time: number, places: Places): Tally[] {
    const { before, since, until } = this.periods;
    if (time < before || time >= until) return [];
    if (time < since) return [this.previous];
    const day = this.#days.findLast(({ start }) => start <= time);
    const tallies = day ? [this.current, day.tally] : [this.current];
    for (const [grouping, groups] of this.#groups) {
      const place = places[grouping as keyof Places];
      if (place === undefined) continue;
      const key = typeof place === "string" ? place : place.id;
      if (!groups.has(key)) groups.set(key, { place, tally: new Tally() });
      tallies.push(groups.get(key)!.tally);
    }
    return tallies;
  }
}

/** An appeal in which the customer asked nothing belongs to whoever wrote in it first. */
function openerOf(appeal: readonly Message[]): Place {
  const written = appeal.find(({ author }) => author === "operator");
  return written ? written.operator ?? "unknown" : "not_answered";
}
