const LINE_SEPARATORS = /[\u0085\u2028\u2029]/g;

/**
 * Text that someone else wrote, as one JSON string on one line. It cannot close its own quotes or start a line, so it
 * cannot pass for a row, an author, a link or a hint of the server's.
 */
export function quote(text: string): string {
  return JSON.stringify(text.replace(LINE_SEPARATORS, "\n"));
}

/** At most `length` UTF-16 units, never half a surrogate pair, with `…` where it was cut. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Like `slice`, but a surrogate pair on an edge goes to the later piece, so that neighbouring pieces lose nothing. */
export function piece(text: string, from: number, to: number): string {
  const edge = (at: number): number => (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at;
  return text.slice(edge(from), edge(to));
}

/** The first ten names, quoted, and how many more there are. */
export function quoteSome(names: readonly string[]): string {
  const shown = names.slice(0, 10).map(quote).join(", ");
  return names.length > 10 ? `${shown} (+${names.length - 10})` : shown;
}
