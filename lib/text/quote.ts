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
