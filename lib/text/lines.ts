type Piece = string | false | 0 | null | undefined;

/** The pieces that are there, one to a line. */
export function lines(...pieces: Piece[]): string {
  return pieces.filter(Boolean).join("\n");
}

/** The pieces that are there, as the columns of one line. */
export function columns(...pieces: Piece[]): string {
  return pieces.filter(Boolean).join(" | ");
}
