import { fold } from "../text/fold.ts";

const PHONE = /^\(?\+?[\d ().\u2010-\u2015-]+$/;
const FEWEST_DIGITS = 7;

export function digitsOf(text: string): string {
  return text.replace(/\D/g, "");
}

/** Nothing but a number of 7 digits or more, in any usual spelling. It may still be only a part of a phone. */
export function looksLikePhone(text: string): boolean {
  return PHONE.test(fold(text)) && digitsOf(text).length >= FEWEST_DIGITS;
}

/** The digits with the country code first: Russia's domestic 8 becomes 7. */
export function normalisePhone(text: string): string {
  const digits = digitsOf(text);
  return !text.includes("+") && /^8\d{10}$/.test(digits) ? `7${digits.slice(1)}` : digits;
}

export function samePhone(a: string | undefined, b: string | undefined): boolean {
  if (!a || !b || !digitsOf(a)) return false;
  return digitsOf(a) === digitsOf(b) || normalisePhone(a) === normalisePhone(b);
}

/** What to search for: the digits that every spelling of the number contains. */
export function phoneNeedle(text: string): string {
  const digits = digitsOf(text);
  const beginsRussian = /^\W*?(\+ ?7|8[ (-]+9)/.test(text) && digits.length > 3 && digits.length < 11;
  return beginsRussian || /^7\d{10}$/.test(normalisePhone(text)) ? digits.slice(1) : digits;
}
