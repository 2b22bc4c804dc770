// One result's share of several lists, which are laid end to end so that a single number says where to go on.
import { ExplainedError } from "../i18n/explained_error.ts";
import { piece } from "../text/quote.ts";
import { decodeCursor, encodeCursor } from "./cursor.ts";

/** A long text counts as a row for each so many characters, and can be divided between results. */
const PIECE_LENGTH = 2000;

export class Window {
  /** The rows met so far, inside the window or not. */
  passed = 0;

  constructor(private readonly from: number, private readonly to: number) {}

  /** The next list's rows that lie inside. */
  rows<T>(rows: readonly T[]): T[] {
    const start = this.passed;
    this.passed += rows.length;
    return rows.slice(Math.max(0, this.from - start), Math.max(0, this.to - start));
  }

  list<T>(rows: readonly T[] | undefined): T[] | undefined {
    return unlessOutside(rows, this.rows(rows ?? []));
  }

  /** Like `rows`, for rows that each have a text. Gives the part of it that lies inside, with `…` where it is divided. */
  texts<T>(rows: readonly T[], textOf: (row: T) => string): [T, string][] {
    return rows.flatMap((row): [T, string][] => {
      const text = textOf(row);
      const count = Math.max(1, Math.ceil(text.length / PIECE_LENGTH));
      const starts = this.rows(Array.from({ length: count }, (_, index) => index * PIECE_LENGTH));
      if (starts.length === 0) return [];
      const [from, to] = [starts[0], starts.at(-1)! + PIECE_LENGTH];
      return [[row, (from > 0 ? "…" : "") + piece(text, from, to) + (to < text.length ? "…" : "")]];
    });
  }
}

/** A list that lies wholly outside the window is left out, so that it cannot pass for an empty one. */
export function unlessOutside<T>(whole: readonly unknown[] | undefined, inside: T[]): T[] | undefined {
  return whole && (inside.length > 0 || whole.length === 0) ? inside : undefined;
}

/** Where a cursor stands in the lists that `layOut` goes through. It holds only while they keep their total length. */
export function placeIn(
  name: unknown,
  layOut: (window: Window) => unknown,
  cursor: string | undefined,
): { from: number; left: number; cursorAfter(kept: number): string | undefined } {
  const whole = new Window(0, 0);
  layOut(whole);
  const [from = 0, total = whole.passed] = cursor ? decodeCursor(name, cursor) : [];
  if (total !== whole.passed) {
    throw new ExplainedError({
      en: "The lists have changed since this cursor was made, or one of them could not be read.",
      ru: "После получения курсора списки изменились, или один из них не удалось прочитать.",
    }, { hint: { en: "Start again without a cursor.", ru: "Начните заново без курсора." } });
  }
  const left = total - from;
  return { from, left, cursorAfter: (kept) => kept < left ? encodeCursor(name, [from + kept, total]) : undefined };
}
