import type { Message } from "../../teletype/mod.ts";
import { fold } from "../../text/fold.ts";

const LONGEST = 200;
const THANKS =
  /^(спасиб(о+|очки|ки|а)?|спс|пасиб[оа]?|благодар(ю|им|ен|на|ны)|мерси|thanks+|thank|thankyou|thx|tnx|ty|cheers)$/;
/** Words that may stand beside thanks. Alone, an "ok" can be the go-ahead that an operator asked for. */
const COMPANY = new RegExp(`^(${
  [
    "большое|огромное|вам|тебе|вас|очень|еще|раз|за|помощь|ответ|информацию|быстрый|оперативность|и|все|всего",
    "доброго|хорошего|дня|вечера|до|свидания|ок|окей|хорошо|отлично|супер|класс|понятно|ясно|понял|поняла",
    "you|u|so|very|much|many|a|lot|again|for|the|your|help|reply|info|quick|and|have|nice|good|day|bye",
    "ok|okay|great|perfect|cool|awesome|got|it",
  ].join("|")
})$`);
const EMOJI = /\p{Extended_Pictographic}/u;
/** A question, an alarm or anger wants an answer, however it is written. */
const CALL = /[?？¿❓❔⁉❗‼🆘🚨😡😠🤬😤👎🖕]/u;

/** Whether a customer's message is nothing but thanks or emoji. In doubt it is not. */
export function isOnlyThanks({ text, attachments }: Pick<Message, "text" | "attachments">): boolean {
  if (attachments.length > 0 || text.length > LONGEST || CALL.test(text)) return false;
  const words = fold(text).match(/[\p{L}\p{N}]+/gu) ?? [];
  if (words.length === 0) return EMOJI.test(text);
  return words.some((word) => THANKS.test(word)) && words.every((word) => THANKS.test(word) || COMPANY.test(word));
}
