import { DAY, HOUR, MINUTE } from "../clock.ts";
import { fold } from "../text/fold.ts";

/** From one to ten. The last form stands for "longer than an hour", which Russian says without a number. */
const NUMBERS = [
  "an?|one|одн\\p{L}+|один|больше|дольше|более|старше",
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
const UNITS: [string, number][] = [
  ["min(?:ute)?s?|m|мин(?:ут[аыу]?)?", MINUTE],
  ["hours?|hrs?|h|час(?:а|ов)?|ч", HOUR],
  ["days?|d|дн(?:я|ей)?|день|сут(?:ки|ок)", DAY],
  ["weeks?|недел[ьиюя]", 7 * DAY],
  ["months?|месяц(?:а|ев)?", 30 * DAY],
];
/** A number word after these is only the end of a larger number. */
const TENS = "(?:(?:twen|thir|for|fif|six|nine)ty|дцат[ьи]|сорока?|десяти?) ";
const DURATION = new RegExp(
  `(?<![\\p{L}\\d.,-])(?:(\\d{1,5}(?:[.,]\\d+)?)[ -]?|(?<!${TENS})(${NUMBERS.join("|")}) )` +
    `(${UNITS.map(([forms]) => forms).join("|")})(?!\\p{L})`,
  "gu",
);

/** The length of time that a goal names, in milliseconds, if it names exactly one. */
export function durationIn(goal: string): number | undefined {
  const found = [...fold(goal).replace(/half an hour|полу?часа/g, "30 min").matchAll(DURATION)];
  if (found.length !== 1) return undefined;
  const [, digits, word, unit] = found[0];
  const is = (text: string, forms: string): boolean => new RegExp(`^(?:${forms})$`, "u").test(text);
  const amount = digits ? Number(digits.replace(",", ".")) : NUMBERS.findIndex((forms) => is(word, forms)) + 1;
  return amount * UNITS.find(([forms]) => is(unit, forms))![1];
}
