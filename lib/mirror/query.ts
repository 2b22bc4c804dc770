import { stemmer as english } from "@orama/stemmers/english";
import { stemmer as russian } from "@orama/stemmers/russian";
import type { Message } from "../teletype/mod.ts";
import { fold } from "../text/fold.ts";

export interface Query {
  /** The searchable text of every match contains all of these. */
  needles: string[];
  /** Where the message's searchable text matches, if it does. */
  find(message: Message): number | undefined;
}

interface Term {
  needle: string;
  find(text: string): number | undefined;
}

const WORD = /[\p{L}\p{N}]+/gu;
const SPACED_NUMBER = /\d(?:[ ().\u2010-\u2015-]{0,3}\d){3,}/g;
const NUMBER_ONLY = /^[+#№(]?[\d ().\u2010-\u2015-]+$/;
const PUNCTUATION_AROUND = /^["'«„“‘(#№]{1,3}|["'»“”’),.?!:;]{1,3}$/g;

function digitsOf(text: string): string {
  return text.replace(/\D/g, "");
}

function foldedText({ text, attachments }: Message): string {
  return fold([text, ...attachments.map(({ name }) => name ?? "")].join(" "));
}

/** The text and the names of its files, folded, and then each spaced-out number as bare digits. */
export function searchableText(message: Message): string {
  const text = foldedText(message);
  return [text, ...(text.match(SPACED_NUMBER) ?? []).filter((number) => /\D/.test(number)).map(digitsOf)].join("\n");
}

function indexOf(text: string, part: string): number | undefined {
  const index = text.indexOf(part);
  return index < 0 ? undefined : index;
}

function findPiece(text: string, pattern: RegExp, matches: (piece: string) => boolean): number | undefined {
  return text.matchAll(pattern).find(([piece]) => matches(piece))?.index;
}

function searchStemOf(word: string): string {
  // Snowball keeps the fleeting vowel of "посылок", which "посылка" lacks.
  return /[а-я]/.test(word) ? russian(word).replace(/(?<=...)[ое]([кц])$/, "$1") : english(word);
}

function numberTerm(typed: string): Term | undefined {
  const all = digitsOf(typed);
  if (!NUMBER_ONLY.test(typed) || all.length < 4) return undefined;
  // +7 and 8 begin the same Russian phone number.
  const digits = /^[78]\d{10}$/.test(all) ? all.slice(1) : all;
  return { needle: digits, find: (text) => findPiece(text, SPACED_NUMBER, (run) => digitsOf(run).includes(digits)) };
}

function wordTerm(word: string): Term {
  const stem = searchStemOf(word);
  let shared = 0;
  while (shared < stem.length && stem[shared] === word[shared]) shared++;
  // What every form begins with: "deliver" for "delivery" and "deliveries", "посыл" for "посылка" and "посылок".
  const needle = word.slice(0, shared).replace(/(?<=..)[iy]$|(?<=...)[ое]?[кц]$/, "");
  const isForm = (other: string): boolean =>
    other.length <= 60 && other.startsWith(needle) && (other === stem || searchStemOf(other) === stem);
  return { needle, find: (text) => indexOf(text, word) ?? findPiece(text, WORD, isForm) };
}

function termOf(typed: string): Term {
  const bare = typed.replace(PUNCTUATION_AROUND, "") || typed;
  if (/^(?:[a-z]{3,40}|[а-я]{3,40})$/.test(bare)) return wordTerm(bare);
  // Inside other words, one or two letters are found everywhere.
  if (/^[\p{L}\p{N}]{1,2}$/u.test(bare)) {
    return { needle: bare, find: (text) => findPiece(text, WORD, (word) => word === bare) };
  }
  return numberTerm(bare) ?? { needle: bare, find: (text) => indexOf(text, bare) };
}

/**
 * A message matches if it contains the query as typed, or else every word of it in any form and order. A number
 * matches however it is spaced. Undefined for a blank query.
 */
export function parseQuery(typed: string): Query | undefined {
  const phrase = fold(typed.toWellFormed());
  if (phrase === "") return undefined;
  const number = numberTerm(phrase);
  const terms = number ? [number] : [...new Set(phrase.split(" "))].map(termOf);
  // A number typed with wide gaps is in the text as typed, and not among its bare numbers.
  const indexed = !number || number.find(phrase) !== undefined;
  return {
    needles: indexed ? terms.map(({ needle }) => needle).filter(Boolean) : [phrase],
    find(message: Message): number | undefined {
      const text = foldedText(message);
      const exact = indexOf(text, phrase);
      if (exact !== undefined || !indexed) return exact;
      const places = terms.map((term) => term.find(text));
      return places.includes(undefined) ? undefined : Math.min(...places as number[]);
    },
  };
}
