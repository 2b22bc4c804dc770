// A space joins the word after it, but not a number.
const PIECE = /(?: (?=\d))?[\w-]+|[\u0400-\u04FF]+|\s+|[^]/g;
const WORDS = /^[A-Z]?[a-z]+(?:_[a-z]+)*$/;

function tokensIn(piece: string): number {
  const first = piece.charCodeAt(0);
  if (first <= 0x20 && piece.trim() === "") return piece === " " ? 0 : Math.ceil(piece.length / 4);
  if (first >= 0x400 && first <= 0x4ff) return Math.max(1, piece.length / (piece.length > 16 ? 1.3 : 2.6));
  if (first > 0x7f) return 1.5;
  // Ids, numbers and encoded data split into far shorter tokens than words do.
  if (WORDS.test(piece) && piece.length < 30) return Math.max(1, piece.length / 4);
  return piece.length <= 2 ? piece.length : piece.length * 0.76;
}

/** A token count that errs on the high side for English, Russian, JSON and ids, without a tokenizer's tables. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const piece of text.match(PIECE) ?? []) tokens += tokensIn(piece);
  return Math.ceil(tokens);
}

export function fitsIn(text: string, tokens: number): boolean {
  // Most results are too short to need counting, and a huge one too long.
  if (text.length * 1.5 <= tokens) return true;
  return text.length <= tokens * 6 && estimateTokens(text) <= tokens;
}
