// The length of time that a goal sets. One that it only mentions ("I leave in 2 hours") would loosen or tighten a gate.
import { DAY, HOUR, MINUTE } from "../clock.ts";
import { fold } from "../text/fold.ts";

/** `wait` and `silence` are limits; `period` is how far to look back. */
export type DurationKind = "wait" | "silence" | "period";

/** From one to ten. */
const NUMBERS = [
  "an?|one|одн\\p{L}+|один",
  "two|дв(?:а|е|ух|ое)",
  "three|тр(?:и|ех|ое)",
  "four|четыре?х?",
  "five|пят[ьи]",
  "six|шест[ьи]",
  "seven|сем[ьи]",
  "eight|восемь|восьми",
  "nine|девят[ьи]",
  "ten|десят[ьи]",
];
/** The forms that mean one when no number precedes them, the other forms, and the length. */
const UNITS: [string, string, number][] = [
  ["minute|минуту", "minutes|mins?|m|мин(?:ут[аы]?)?", MINUTE],
  ["hour|часа?", "hours|hrs?|h|часов|ч", HOUR],
  ["day|дня|день|сутки|суток", "days|d|дн(?:ей)?", DAY],
  ["week|недел[ию]", "weeks|недел[ья]", 7 * DAY],
  ["month|месяца?", "months|месяцев", 30 * DAY],
  ["year|года?", "years|лет", 365 * DAY],
];
const SINGLE = UNITS.map(([one]) => one).join("|");
const UNIT = UNITS.flatMap(([one, other]) => [one, other]).join("|");

const BEYOND = "(?:longer|more|older) than|over|beyond|at least|дольше|больше|более|старше|свыше";
const LEADS: Record<DurationKind, string> = {
  wait: `${BEYOND}|under|(?:sla|target)(?: of| is)?|wait(?:ing|ed|s)?(?: for)?|норматив|жд[еуа]\\p{L}*`,
  silence: `${BEYOND}|(?:idle|inactive|quiet|silent|stale|untouched|touched|activity|movement)(?: for| in)?|` +
    "молч\\p{L}+|активности|движения",
  period: "last|past|this|за(?: последн\\p{L}+| эт\\p{L}+)?",
};
/** Words of time. Where a goal has them and sets no length that can be read, a default would be a guess. */
const SIGNS: Record<DurationKind, string> = {
  wait: `(?:${LEADS.wait})(?: \\S+){0,3} \\d*(?:${UNIT})`,
  silence: `\\d*(?:${UNIT}|недел\\p{L}+|месяч\\p{L}+|fortnight|since|before \\d+|yesterday|вчера\\p{L}*|` +
    "january|february|march|april|june|july|august|(?:septem|octo|novem|decem)ber|" +
    "(?:январ|феврал|апрел|июн|июл|сентябр|октябр|ноябр|декабр)\\p{L}+|марта|мая|августа)",
  period: "weeks|fortnight|months?|years?|недел[иь]|месяц\\p{L}*|года?|\\d+ (?:days|дней)",
};

function whole(words: string, flags: string = "u"): RegExp {
  return new RegExp(`(?<![\\p{L}\\d'’])(?:${words})(?!\\p{L})`, flags);
}

/** In milliseconds; `unclear` when the goal speaks of such a length, but not of exactly one that can be read. */
export function durationIn(goal: string, kind: DurationKind): number | "unclear" | undefined {
  const text = fold(goal).replace(/half an hour|полу?часа/g, "30 min").replace(/half a year|полу?года/g, "6 months");
  const amount = `(?:(\\d{1,5}(?:[.,]\\d+)?)\\+?[ -]?|(${NUMBERS.join("|")}) |(?=(?:${SINGLE})(?!\\p{L})))`;
  const runsOn = " (?:\\d|and a half|or two|с половиной)";
  const found = [...text.matchAll(whole(`(?:${LEADS[kind]}) ${amount}(${UNIT})(?!${runsOn})`, "gu"))];
  if (found.length !== 1) return found.length > 1 || whole(SIGNS[kind]).test(text) ? "unclear" : undefined;
  const [, digits, word, unit] = found[0];
  const count = digits
    ? Number(digits.replace(",", "."))
    : NUMBERS.findIndex((forms) => whole(forms).test(word ?? "one")) + 1;
  return count * UNITS.find(([one, other]) => whole(`${one}|${other}`).test(unit))![2];
}
