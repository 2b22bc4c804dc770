import { DAY, HOUR, MINUTE } from "../clock.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { fold } from "../text/fold.ts";
import { quote, shorten } from "../text/quote.ts";

const UNITS: Record<string, number> = {
  m: MINUTE,
  h: HOUR,
  d: DAY,
  w: 7 * DAY,
  м: MINUTE,
  ч: HOUR,
  д: DAY,
  с: DAY,
  н: 7 * DAY,
};
const DAYS_AGO = new Map([["today", 0], ["сегодня", 0], ["yesterday", 1], ["вчера", 1], ["позавчера", 2]]);
const AGO =
  /^(\d{1,5}) ?(m|min|minutes?|h|hours?|d|days?|w|weeks?|мин(?:ут[аы]?|уту)?|ч|час(?:а|ов)?|д|день|дн(?:я|ей)?|сут(?:ки|ок)|нед(?:ел[яиью])?)(?: ago| назад)?$/;
const MONTHS = [
  "jan(?:uary)?|янв(?:аря)?",
  "feb(?:ruary)?|фев(?:раля)?",
  "mar(?:ch)?|мар(?:та)?",
  "apr(?:il)?|апр(?:еля)?",
  "may|мая",
  "june?|июня?",
  "july?|июля?",
  "aug(?:ust)?|авг(?:уста)?",
  "sep(?:t|tember)?|сен(?:т|тября)?",
  "oct(?:ober)?|окт(?:ября)?",
  "nov(?:ember)?|ноя(?:бря)?",
  "dec(?:ember)?|дек(?:абря)?",
].map((names) => new RegExp(`^(?:${names})$`));
const YEAR_AND_TIME = String.raw`(?:,? (?<year>\d{4})(?: ?г\.?| года)?)?(?<time>,? \d.*)?$`;
/** `05.03.26`, `5 марта`, `March 5, 2026`, each with an optional time. */
const SPELT = [
  /^(?<day>\d\d?)\.(?<month>\d\d?)(?:\.(?<year>\d{4}|\d\d)(?: ?г\.?)?)?(?<time>(?:,? |t)\d.*)?$/,
  new RegExp(String.raw`^(?<day>\d\d?)(?:st|nd|rd|th)? (?<month>[a-zа-я]+)\.?${YEAR_AND_TIME}`),
  new RegExp(String.raw`^(?<month>[a-z]+)\.? (?<day>\d\d?)(?:st|nd|rd|th)?${YEAR_AND_TIME}`),
];
const ISO =
  /^\d{4}-\d\d-\d\d(?<time>[t ]\d\d(?::\d\d(?::\d\d(?:[.,]\d+)?)?)?(?<offset> ?(?:z|[+-]\d\d(?::?\d\d)?))?)?$/;

/** Milliseconds since the epoch. `since` is inside the range and `until` is the first moment after it. */
export interface TimeRange {
  since?: number;
  until?: number;
}

export function inZone(time: number, zone: string): Temporal.ZonedDateTime {
  return Temporal.Instant.fromEpochMilliseconds(Math.floor(time)).toZonedDateTimeISO(zone);
}

/** `2026-03-12T12:00:00+03:00` */
export function formatTime(time: number, zone: string): string {
  return inZone(time, zone).toString({ smallestUnit: "second", timeZoneName: "never" });
}

/** A formatted time without its seconds, for text results: `2026-03-12 12:00+03:00`. */
export function briefTime(formatted: string): string {
  return formatted.replace(/T(\d\d:\d\d):\d\d/, " $1");
}

/** The hours and minutes of a formatted time, for a line under its day's heading. */
export function timeOfDay(formatted: string | undefined): string | undefined {
  return formatted?.slice(11, 16);
}

/** A line for each row, and a heading such as `2026-03-12 (+03:00)` wherever the day changes. */
export function linesByDay<T>(
  rows: readonly T[],
  timeOf: (row: T) => string | undefined,
  line: (row: T) => string,
): string[] {
  let heading = "";
  return rows.flatMap((row) => {
    const time = timeOf(row);
    const day = time ? `${time.slice(0, 10)} (${time.slice(19)})` : heading;
    return day === heading ? [line(row)] : [heading = day, line(row)];
  });
}

export function isWithin(time: number | undefined, { since, until }: TimeRange): boolean {
  if (time === undefined) return since === undefined && until === undefined;
  return time >= (since ?? -Infinity) && time < (until ?? Infinity);
}

/** With no year it is the last such day up to `latest`. Any other text is given back as it is. */
function speltToIso(typed: string, latest: Temporal.PlainDate): string {
  const parts = SPELT.map((form) => form.exec(typed)?.groups).find(Boolean);
  if (!parts) return typed;
  const { day, month, year, time = "" } = parts;
  const number = Number(month) || MONTHS.findIndex((names) => names.test(month)) + 1;
  const date = `${String(number).padStart(2, "0")}-${day.padStart(2, "0")}`;
  return `${year?.padStart(4, "20") ?? latest.year - Number(date > latest.toString().slice(5))}-${date}${time}`;
}

/** Throws a `RangeError` for anything that is not a real date. */
function readBound(typed: string, isEnd: boolean, zone: string, now: number): number {
  const edgeOf = (day: Temporal.PlainDate): number =>
    day.add({ days: isEnd ? 1 : 0 }).toZonedDateTime(zone).epochMilliseconds;
  if (typed === "now" || typed === "сейчас") return now;
  const days = DAYS_AGO.get(typed);
  if (days !== undefined) return edgeOf(inZone(now, zone).toPlainDate().subtract({ days }));
  const ago = AGO.exec(typed);
  if (ago) return now - Number(ago[1]) * UNITS[ago[2][0]];
  // "Until 31 March" is said all through March.
  const latest = inZone(now, zone).toPlainDate().add({ months: 1 });
  const iso = speltToIso(typed, latest).replace(/,? (\d):/, " 0$1:").replace(", ", " ");
  if (/^\d{4}-\d\d$/.test(iso)) {
    const month = Temporal.PlainYearMonth.from(iso);
    return edgeOf(month.toPlainDate({ day: isEnd ? month.daysInMonth : 1 }));
  }
  const form = ISO.exec(iso)?.groups;
  if (!form) throw new RangeError("Not a date");
  if (form.offset) return Temporal.Instant.from(iso.replace(/ (?=[z+-])/, "")).epochMilliseconds;
  if (form.time) return Temporal.PlainDateTime.from(iso).toZonedDateTime(zone).epochMilliseconds;
  return edgeOf(Temporal.PlainDate.from(iso));
}

/** Reads `since` and `until` as people type them. A day given as `until` is included whole. */
export function parseRange(typed: { since?: string; until?: string }, zone: string, now: number): TimeRange {
  const [since, until] = (["since", "until"] as const).map((name) => {
    const text = typed[name];
    try {
      return text === undefined ? undefined : readBound(fold(text), name === "until", zone, now);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      const value = quote(shorten(text!, 60));
      const forms = "2026-03-05, 2026-03-05T14:30, 05.03.2026, 5 March, today, yesterday, 24h, 7d";
      throw new ExplainedError(
        { en: `${name}: ${value} is not a date.`, ru: `${name}: не удалось распознать дату ${value}.` },
        { hint: { en: `Use one of these forms: ${forms}.`, ru: `Допустимые формы: ${forms}.` } },
      );
    }
  });
  if (since === undefined || until === undefined || since < until) return { since, until };
  const [from, to] = [formatTime(since, zone), formatTime(until, zone)];
  throw new ExplainedError({
    en: `The range is empty: since (${from}) is not before until (${to}).`,
    ru: `Пустой период: since (${from}) не раньше until (${to}).`,
  }, { hint: { en: "Give the earlier date as since.", ru: "В since укажите более раннюю дату." } });
}
