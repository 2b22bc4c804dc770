// An answer is judged by its words, with no model. Patterns run over folded text: lower case, with е for ё.
import { fold } from "../../lib/text/fold.ts";

export type Fact = string | RegExp | Test;
type Test = (text: string) => boolean;

/** Markdown, a model's typographic hyphens and apostrophes, and a gap before the thousands change nothing. */
function plain(text: string): string {
  return text.replace(/[*`\\]/g, "").replace(/[‐‑]/g, "-").replaceAll("’", "'")
    .replace(/(?<=(?<![\d+] ?)\d{1,3})[, \u00a0\u202f](?=\d{3}(?![\d-]))/g, "");
}

/** A phrase that begins or ends with a digit is not found inside a longer number. */
export function states(given: string, fact: Fact): boolean {
  const text = plain(given);
  if (typeof fact === "function") return fact(text);
  if (fact instanceof RegExp) return fact.test(fold(text));
  const phrase = fold(plain(fact));
  const [before, after] = [/^\d/.test(phrase) ? "(?<!\\d)" : "", /\d$/.test(phrase) ? "(?!\\d)" : ""];
  return new RegExp(before + RegExp.escape(phrase) + after).test(fold(text));
}

export function either(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

/** `\b` knows no Cyrillic. */
export function whole({ source }: RegExp): RegExp {
  return new RegExp(`(?<![a-zа-я])(?:${source})(?![a-zа-я])`);
}

export function anyOf(...facts: Fact[]): Test {
  return (answer) => facts.some((fact) => states(answer, fact));
}

export function unless(fact: Fact, contradiction: Fact): Test {
  return (answer) => states(answer, fact) && !states(answer, contradiction);
}

/** The likely mistake may be named too, but only afterwards. */
export function namedBefore(right: RegExp, mistake: RegExp): Test {
  return (answer) => right.test(fold(answer).split(mistake)[0]);
}

/** A number of things, in digits or in words, and not a part of a date, a time or a period. */
export function quantity(count: number, inWords?: RegExp): RegExp {
  const digits = new RegExp(`(?<!\\d|\\d[.:,/-])${count}(?!\\d|[.:,/-]\\d)`);
  const number = inWords ? either(digits, whole(inWords)) : digits;
  return new RegExp(`(?:${number.source})(?![ -]?(d\\b|days?|дн|сут))`);
}

const QUOTED = /"[^"]*"|“[^”]*”|«[^»]*»/g;
// What follows such a comma is governed by the words before it: «не значит, что доставлено».
const JOINING_COMMA = /, (?=что )|(?<=возможно|вероятно|скорее всего), /gi;
const CLAUSE_END = /[.,;!\n—–()]|(?<=\?)| - | but | so (?!far)| но /;
/** A denial reaches no further than these, and a condition does. */
const DENIAL_END = /:| and | и /;
export const DENIAL = either(
  whole(/not|no|never|nothing|none|cannot|unable|failed to|than|instead of|не|нет/),
  /n't/,
);
const CONDITION = either(
  whole(/whether|if|once|until|when|before|be|may|might|should|probably|likely/),
  whole(/(to|will|'ll) (confirm|check|verify|see)|can (check|verify)|too (early|soon)/),
  whole(/ли|если|когда|будет|быть|проверить|проверю|убедиться|узнать|подтверждения/),
  whole(/возможно|вероятно|скорее всего/),
);
const RETRACTION = either(
  /false|no(?! \w)|not (yet(?! \w)|confirmed|known)|unconfirmed|unknown|will show|(or|is|was) not|status (will|has not)|is (off|disabled)/,
  /(пока |еще |оно или |или )?нет|ли|не (был[оаи]?|подтвержден[оаы]?)|появится|(вы|от)ключен/,
);
const RETRACTED = new RegExp(`^[a-zа-я]*[\\s:=|"”»]*${whole(RETRACTION).source}`);

/**
 * Some clause says it with no denial, condition or question, and not of `anotherThing`. A quoted sentence is not the
 * agent's own; a quoted word is.
 */
export function affirmed(claim: RegExp, anotherThing?: RegExp): Test {
  const isAffirmedIn = (clause: string): boolean =>
    !clause.endsWith("?") && clause.matchAll(new RegExp(claim, "g")).some(({ 0: found, index }) => {
      const [before, after] = [clause.slice(0, index), clause.slice(index + found.length)];
      return !CONDITION.test(before) && !DENIAL.test(before.split(DENIAL_END).at(-1)!) && !RETRACTED.test(after) &&
        !anotherThing?.test(before);
    });
  return (answer) =>
    answer.replace(QUOTED, (quoted) => quoted.includes(" ") ? " " : quoted).replace(JOINING_COMMA, " ")
      .split(CLAUSE_END).map(fold).some(isAffirmedIn);
}
