// The addresses by which a dialog can be started.
import type { Address, ChannelRef } from "../../teletype/mod.ts";
import { fold } from "../../text/fold.ts";
import { stripInvisible } from "../../text/invisible.ts";
import { digitsOf, looksLikePhone, normalisePhone } from "../phone.ts";

const PHONE_CHANNELS = ["whatsapp_teletype", "whatsapp_edna", "max", "sms_plusofon", "kakao", "telegram", "vk_direct"];
const WITHOUT_USERNAMES = /^(email|web_widget|whatsapp|sms)/;
const EMAIL = /^[^\s@,;:<>()"]{1,64}@(?:[\p{L}\p{N}-]{1,63}\.){1,8}[\p{L}\p{N}-]{2,63}$/u;
const USERNAME = /^@[\w.]{3,64}$/;

/** In international form. Without a plus, ten digits could be a number that lacks its country code. */
function wholePhone(text: string): string | undefined {
  if (!looksLikePhone(text)) return undefined;
  // The 0 of +44 (0)20… is dialled only at home.
  // Stryker disable next-line StringLiteral: letters in its place would be dropped too.
  const digits = normalisePhone(text.replace("(0)", ""));
  // Without a plus, 84912345678 is in Ryazan or in Vietnam. Only before a mobile code is the 8 surely Russia's.
  if (digits.startsWith("7") && /^8[^79]/.test(digitsOf(text))) return undefined;
  const fewest = text.includes("+") ? 8 : 11;
  const isWhole = /^[17]/.test(digits) ? digits.length === 11 : digits.length >= fewest && digits.length <= 15;
  return isWhole && !/^(0|89)/.test(digits) ? `+${digits}` : undefined;
}

/** A well-formed phone, e-mail or `@username`, in the one spelling that all its spellings share. */
export function parseAddress(input: string): Address | undefined {
  const text = stripInvisible(input).trim();
  if (USERNAME.test(text)) return { username: fold(text.slice(1)) };
  if (EMAIL.test(text)) return { email: text.toLowerCase() };
  const phone = wholePhone(text);
  return phone ? { phone } : undefined;
}

/** The one of a contact's addresses that the channel can use. */
export function addressIn(
  // Stryker disable next-line StringLiteral: any text that is no channel type does the same.
  { type = "" }: ChannelRef,
  // Stryker disable next-line StringLiteral: any text that is no address does the same.
  { phone = "", email = "", username }: Address,
): Address | undefined {
  if (username) return WITHOUT_USERNAMES.test(type) ? undefined : { username };
  if (type === "email") return EMAIL.test(email.trim()) ? parseAddress(email) : undefined;
  return PHONE_CHANNELS.includes(type) && looksLikePhone(phone) ? parseAddress(phone) : undefined;
}

export function spellAddress({ phone, email, username }: Address): string {
  return phone ?? email ?? `@${username}`;
}
