import { Buffer } from "node:buffer";

// A space joins the word after it, but not a number or a rare character.
const PIECE = /(?: (?=\d))?[\w-]+|[А-яЁё]+| [^\p{ASCII}А-яЁё]|[ \t\n\r]+|[^]/gu;
const WORDS = /^[A-Z]?[a-z]+(?:_[a-z]+)*$/;
const RUSSIAN_WORD = /^[А-ЯЁ]?[а-яё]{0,16}$/;
const USUAL_MARK = /[«»–—…№“”’]/;
/** Each consonant that follows two others. Words have few; a text typed in the wrong keyboard layout has many. */
const CLUSTERED = /(?<=[^aeiou_аеиоуыя]{2})[^aeiou_аеиоуыя]/gi;

function clusters(word: string): number {
  return word.match(CLUSTERED)?.length ?? 0;
}

function tokensIn(piece: string): number {
  if (/^[ \t\n\r]+$/.test(piece)) return piece === " " ? 0 : Math.ceil(piece.length / 4);
  if (/^[А-яЁё]/.test(piece)) {
    return RUSSIAN_WORD.test(piece) ? Math.max(1, piece.length / 3) + 1.5 * clusters(piece) : piece.length;
  }
  // A rare character takes a token for each of its bytes.
  if (/\P{ASCII}/u.test(piece)) return USUAL_MARK.test(piece) ? 1.5 : Buffer.byteLength(piece);
  // Ids, numbers and encoded data split into far shorter tokens than words do.
  if (WORDS.test(piece) && piece.length < 30) return Math.max(1, piece.length / 4) + clusters(piece);
  return piece.length <= 2 ? piece.length : piece.length * 0.76;
}

/** A token count that errs on the high side, without a tokenizer's tables. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const piece of text.match(PIECE) ?? []) tokens += tokensIn(piece);
  return Math.ceil(tokens);
}

export function fitsIn(text: string, tokens: number): boolean {
  // A token is at least a byte, so most results are too short to need counting. A huge one is too long.
  if (Buffer.byteLength(text) <= tokens) return true;
  return text.length <= tokens * 6 && estimateTokens(text) <= tokens;
}
