// What a draft holds that may not be meant for the customer.
import { placeholdersIn } from "../../inbox/writes/placeholders.ts";
import { fold } from "../../text/fold.ts";

const NAME = String.raw`\p{L}[\p{L}\d_ .'’/-]{1,40}`;
/** How people and models mark a gap, beside Teletype's own `{{name}}`. Links, tags and masked numbers are none. */
const BLANK = new RegExp(
  [
    String.raw`\[${NAME}\](?!\()`,
    String.raw`(?<!\{)\{${NAME}\}`,
    String.raw`<(?!(?:br|hr) ?/?>)(${NAME})>(?![^]*</\1>)`,
    String.raw`(?<![\p{L}\d/=])%\p{L}[\p{L}_]{2,40}%`,
    String.raw`(?<![\p{L}\d]|\d[ -]|[XХ][ -])(?:[XХ]{3,}|_{3,8}|TODO|TBD)(?![\p{L}\d_]|[ -][\dXХ])`,
  ].join("|"),
  "gu",
);

const EMAIL = /(?<![\p{L}\p{N}._%+-])[\p{L}\p{N}._%+-]{1,64}@[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63}){1,8}/gu;
const NUMBER = /\d(?:[ ()./\u2010-\u2015\u2212-]{0,3}\d)*/g;
/** What all spellings of a phone end with, whether or not they have the country code. */
const NATIONAL_DIGITS = 10;
const MOST_DIGITS = 13;

export function blanksIn(text: string): string[] {
  const own = placeholdersIn(text).map((name) => `{{${name}}}`);
  return [...new Set([...own, ...text.match(BLANK) ?? []])];
}

/** Every stretch of a number that could be a whole phone, as other figures may stand right beside one. */
function phonesIn(number: string): string[] {
  const groups = number.match(/\d+/g) ?? [];
  return groups.flatMap((_, start) =>
    groups.slice(start, start + MOST_DIGITS).map((_, index, rest) => rest.slice(0, index + 1).join(""))
      .filter(({ length }) => length >= NATIONAL_DIGITS && length <= MOST_DIGITS)
      .map((phone) => phone.slice(-NATIONAL_DIGITS))
  );
}

/** E-mails, and the last ten digits of whatever could be a phone. */
export function contactsIn(draft: string): string[] {
  const text = fold(draft);
  return [...new Set([...text.match(EMAIL) ?? [], ...(text.match(NUMBER) ?? []).flatMap(phonesIn)])];
}
