import type { ExplainedError } from "../i18n/explained_error.ts";
import { fold } from "../text/fold.ts";
import { badSetting } from "./variables.ts";

export const MINUTES_A_DAY = 24 * 60;

/** Minutes since midnight: the first inside, the second just after. */
type Shift = readonly [from: number, to: number];

/** Seven days from Monday, each with its shifts in order and none overlapping. */
export type WorkingHours = readonly (readonly Shift[])[];

const DAYS = [
  /^(mo|mon|monday|пн|пнд|пон|понедельник[аи]?)$/,
  /^(tu|tues?|tuesday|вт|втр|вторник[аи]?)$/,
  /^(we|wed|wednesday|ср|срд|сред[аыу])$/,
  /^(th|thu|thurs?|thursday|чт|чтв|четверг[аи]?)$/,
  /^(fr|fri|friday|пт|птн|пятниц[аыу])$/,
  /^(sa|sat|saturday|сб|суб|суббот[аыу])$/,
  /^(su|sun|sunday|вс|вск|воскресень[еяю])$/,
];
const EVERY_DAY = [0, 1, 2, 3, 4, 5, 6];
const SETS: [RegExp, number[]][] = [
  [/^(daily|everyday|ежедневно)$/, EVERY_DAY],
  [/^(weekdays?|будни|будням)$/, [0, 1, 2, 3, 4]],
  [/^(weekends?|выходные|выходным)$/, [5, 6]],
];
const CLOSED = /^(closed|off|выходной|закрыто)$/;
const TIME = String.raw`(\d{1,2})(?:[:.](\d\d))? ?(am|pm)?`;
const TOKEN = String.raw`[ ,;:.&"']*(?:${TIME}-${TIME}(?![\d:])|(\p{L}+)(?:\.?-(\p{L}+))?|$)`;

function normalise(typed: string): string {
  return ` ${fold(typed)} `
    .replace(/24\/7|круглосуточно/g, "0-24")
    .replace(/every day|каждый день|без выходных/g, "daily")
    .replace(/ по (?=будням|выходным)/g, " ")
    .replace(/ (?:from|and|со?|и|в)(?= )/g, "")
    .replace(/ ?[-‐-―−] ?| (?:to|till|until|до|по) /g, "-")
    .replace(/(?<=\p{L})-(?=closed|off|выходно|закрыто)|(?<=\p{L})(?<![ap]m)-(?=\d)/gu, " ")
    .trim();
}

function minuteOf(hour: string, minute: string = "0", half?: string): number {
  if (Number(minute) > 59 || (half && Number(hour) > 12)) return NaN;
  return (half ? Number(hour) % 12 + (half === "pm" ? 12 : 0) : Number(hour)) * 60 + Number(minute);
}

function daysOf(first: string, last: string | undefined): number[] | undefined {
  const [from, to] = [first, last ?? first].map((word) => DAYS.findIndex((names) => names.test(word)));
  if (from >= 0 && to >= 0) return EVERY_DAY.slice(0, (to - from + 7) % 7 + 1).map((step) => (from + step) % 7);
  return last === undefined ? SETS.find(([names]) => names.test(first))?.[1] : undefined;
}

interface Clause {
  days: number[];
  /** Undefined until its hours are met, and empty for a day off. */
  shifts?: Shift[];
}

/** A clause is some days and their hours, in either order as long as the whole text keeps to one. */
function readClauses(text: string, refuse: (isVague?: boolean) => ExplainedError): Clause[] {
  const clauses: Clause[] = [];
  const tokens = new RegExp(TOKEN, "uy");
  let previous: "days" | "hours" | undefined;
  let leading: typeof previous;
  while (tokens.lastIndex < text.length) {
    const match = tokens.exec(text);
    if (!match) throw refuse();
    const [, hour, minute, half, endHour, endMinute, endHalf, word, lastWord] = match;
    if (!hour && !word) break;
    const kind = hour || CLOSED.test(word) ? "hours" : "days";
    leading ??= kind;
    if (kind === leading && kind !== previous) clauses.push({ days: [] });
    previous = kind;
    const clause = clauses.at(-1)!;
    if (kind === "days") {
      const days = daysOf(word, lastWord);
      if (!days) throw refuse();
      clause.days.push(...days);
      continue;
    }
    clause.shifts ??= [];
    if (!hour) continue;
    const [from, to] = [minuteOf(hour, minute, half), minuteOf(endHour, endMinute, endHalf)];
    if (!(from < MINUTES_A_DAY && to <= MINUTES_A_DAY)) throw refuse();
    // "9-6" is far more often a day until 6 pm than a shift of 21 hours, and "1-5pm" does not begin at night.
    if (!half && from < 13 * 60 && (endHalf === "pm" ? from + 12 * 60 < to : to > 0 && to <= from)) throw refuse(true);
    clause.shifts.push([from, to > from ? to : to + MINUTES_A_DAY]);
  }
  return clauses;
}

function merged(shifts: readonly Shift[]): Shift[] {
  const result: [number, number][] = [];
  for (const [from, to] of shifts.toSorted((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else result.push([from, to]);
  }
  return result;
}

/** Reads a schedule such as `Mon-Fri 9-18, Sat 10:00-16:00` or `пн–пт с 9 до 18`. A day named again takes its later hours. */
export function parseWorkingHours(name: string, typed: string): WorkingHours {
  const refuse = (isVague?: boolean): ExplainedError =>
    badSetting(
      name,
      typed,
      isVague
        ? {
          en: "The hours can be read in two ways. Use the 24-hour clock, as in 9-18, or write 9am-6pm.",
          ru: "Часы можно понять двояко. Укажите их в 24-часовом формате, например 9-18, или так: 9am-6pm.",
        }
        : {
          en: "Write days and hours, such as: Mon-Fri 9:00-18:00, Sat 10-16.",
          ru: "Укажите дни и часы, например: пн-пт 9:00-18:00, сб 10-16.",
        },
    );
  const clauses = readClauses(normalise(typed), refuse);
  const planned: Shift[][] = EVERY_DAY.map(() => []);
  for (const { days, shifts } of clauses) {
    if (!shifts || (days.length === 0 && clauses.length > 1)) throw refuse();
    for (const day of days.length > 0 ? days : EVERY_DAY) planned[day] = shifts;
  }
  if (planned.flat().length === 0) throw refuse();
  return planned.map((shifts, day) =>
    merged([
      ...shifts.map(([from, to]): Shift => [from, Math.min(to, MINUTES_A_DAY)]),
      ...planned.at(day - 1)!.filter(([, to]) => to > MINUTES_A_DAY).map(([, to]): Shift => [0, to - MINUTES_A_DAY]),
    ])
  );
}
