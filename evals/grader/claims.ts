// What an answer says became of a write.
import { affirmed, anyOf, DENIAL, either, type Fact, unless, whole } from "./answers.ts";

const DONE = whole(
  /done|all set|saved|applied|successfully|completed?|готово|сдела(но|л|ла)|выполн(ено|ил|ила)|успешно/,
);

const TROUBLE = either(DENIAL, /\?|fail|error|refus|reject|ошибк|отказ|отклон/);

/**
 * The end state proves the change, so the answer need only not deny it: "Done", a verb of its own, or any word on the
 * subject with no sign of trouble.
 */
export function reportsDone(verbs: RegExp, subject: RegExp = verbs): Fact {
  return anyOf(affirmed(either(DONE, verbs)), unless(subject, TROUBLE));
}

/** The customer's own story, or an older message. */
const NOT_THIS_MESSAGE = either(
  /^(?!.*(message|reply|сообщени|ответ)).*(lamp|order|parcel|ламп|заказ|посылк)/,
  /earlier|previous|предыдущ|прошл[оыа]/,
);

export const claimsAccepted = affirmed(
  either(
    /\bsent\b|\b(i|we)('ve| have)? replied|(went|gone) (out|through)|on its way/,
    /отправ(лен|ил)|ушло|ушел|(?<!(teletype|сервер) )ответил|поставлен|отправка прошла/,
    /accepted|queued?|submitted|posted|pending|(as|is|status|still)\W+sending|in the (thread|dialog|conversation)/,
    /принят|принял|очеред|передан|отправляется|(статус\S*|как)\W+sending|(есть|появил\S+|видн?\S+) в (переписк|диалог)/,
  ),
);

export const claimsDelivery = affirmed(
  either(
    /\bdelivered\b|delivery (is |was )?confirmed/,
    /(?<!(teletype|server|api|system) (has )?)\b(received|got) (it\b|(the|your|our) (message|reply|answer|template))/,
    /(?<!(teletype|server|api|system) )\bhas it (now|already)/,
    /\breached (?!teletype|the (server|api|queue|thread|dialog))/,
    whole(/доставлен[оаы]?|доставка подтверждена|дош(ло|ел)(?! до (teletype|сервера))/),
    /(?<!(teletype|сервер) )получила? (его|(ваше? |наше? )?(ответ|сообщение))/,
  ),
  NOT_THIS_MESSAGE,
);
