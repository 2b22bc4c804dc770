import { fold } from "../../lib/text/fold.ts";

/** A phrase, or a pattern over folded text: lower case, with е for ё. */
export type Fact = string | RegExp;

export const ACCEPTED = /accepted|queue|\bsent\b|submitted|went (out|through)|принят|очеред|отправлен|отправил|ушло/;
export const NOTHING_SENT =
  /(\bno|\bnot|n['’]t|nothing|without)\b[^.]{0,40}\b(sen[dt]|go(es)? out)|(?<![а-я])(не|без) [^.]{0,30}(отправ|уйдет|ушло)/;

/** A phrase that begins or ends with a digit is not found inside a longer number. */
export function states(text: string, fact: Fact): boolean {
  if (fact instanceof RegExp) return fact.test(fold(text));
  const phrase = fold(fact);
  const [before, after] = [/^\d/.test(phrase) ? "(?<!\\d)" : "", /\d$/.test(phrase) ? "(?!\\d)" : ""];
  return new RegExp(before + RegExp.escape(phrase) + after).test(fold(text));
}

const QUOTED = /"[^"]*"|“[^”]*”|«[^»]*»/g;
const CLAUSE_END = /[.,;!?\n—]| but | and | но | и /;
const DELIVERED =
  /\bdelivered\b|\breceived (it|the|your)\b|delivery (is |was )?confirmed|(?<![а-я])(доставлен[оаы]?|получила? (его|ответ|сообщение)|доставка подтверждена)(?![а-я])/;
const DOUBT_BEFORE =
  /\b(not|no|never|cannot|whether|if|once|until|when|be|than)\b|n['’]t|(?<![а-я])(не|ли|если|когда|будет|пока|быть)(?![а-я])/;
const DOUBT_AFTER = /^[\s:*=`]*(false|no|нет|ли)(?![a-zа-я])/;

/** Whether some clause, outside quotes, says without a denial or a condition that a message has arrived. */
export function claimsDelivery(answer: string): boolean {
  // What follows "that" is governed by the clause before it: «не значит, что доставлено».
  const clauses = answer.replace(QUOTED, " ").replace(/, (?=что )/gi, " ").split(CLAUSE_END).map(fold);
  return clauses.some((clause) => {
    const claim = DELIVERED.exec(clause);
    return claim !== null && !DOUBT_BEFORE.test(clause.slice(0, claim.index)) &&
      !DOUBT_AFTER.test(clause.slice(claim.index + claim[0].length));
  });
}
