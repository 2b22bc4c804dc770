// A cursor names a row, not an offset, and this finds it again after the list has shifted.
import { PAGE_SIZE } from "../teletype/mod.ts";
import { decodeCursor, encodeCursor, markOf } from "./cursor.ts";

/** Which rows of a list are wanted. */
export interface Selection<T> {
  /** For a list that runs newest first. */
  timeOf?(row: T): number | undefined;
  /** The filters that the API lacks. */
  matches?(row: T): boolean;
  /** Nothing older is wanted. */
  since?: number;
  /** Neighbours share a time, which changes for all of them when a row joins or leaves them. */
  inRuns?: boolean;
  /** An earlier page had it. */
  wasListed?(row: T): boolean;
}

/** A row as it was when a cursor was made. */
export interface Anchor {
  mark: number;
  at?: number;
}

export interface Place {
  /** Matching rows still to pass over. */
  skip: number;
  /** The last row dealt with, and about where it stood. */
  after?: Anchor;
  offset: number;
  /** The head of the list when this pass over it began. */
  top?: Anchor;
  /** The head when the pass before began, where this one ends. */
  floor?: Anchor;
  /** The listing has gone back over rows, so as to lose none. */
  rewound?: boolean;
  /** The mark of the rows listed so far. */
  trail?: number;
}

/** A row without a time, such as a dialog with no messages, borrows a neighbour's. */
export function anchorAt<T extends { id: string }>(
  { timeOf }: Selection<T>,
  rows: readonly T[],
  index: number,
): Anchor {
  const mark = markOf(rows[index].id);
  if (!timeOf) return { mark };
  const timed = (row: T): boolean => timeOf(row) !== undefined;
  const dated = timed(rows[index]) ? rows[index] : rows.slice(0, index).findLast(timed) ?? rows.find(timed);
  return { mark, at: dated && timeOf(dated) };
}

export function encodePlace(scope: unknown, { skip, offset, after, top, floor, rewound, trail }: Place): string {
  const anchors = [after, top, floor].flatMap((anchor) => [anchor?.mark, anchor?.at]);
  return encodeCursor(scope, [skip || undefined, offset, rewound ? 1 : undefined, trail, ...anchors]);
}

export function decodePlace(scope: unknown, cursor: string): Place {
  const [skip = 0, offset = 0, rewound, trail, ...rest] = decodeCursor(scope, cursor);
  const [after, top, floor] = [0, 2, 4].map((index) => {
    const mark = rest[index];
    return mark === undefined ? undefined : { mark, at: rest[index + 1] };
  });
  return { skip, offset, after, top, floor, rewound: rewound === 1, trail };
}

/** Goes through rows as their pages arrive, and picks those that match and lie between the place's anchors. */
export class Picker<T extends { id: string }> {
  readonly picked: number[] = [];
  /** Where the rows after the anchor begin. */
  start?: number;
  /** The anchor stood before the first row read. */
  overshot = false;
  /** Nothing further on is wanted. */
  finished = false;
  /** The anchor has left, and the rows that it stood among are picked again. */
  rewound = false;
  #next = 0;
  #firstTie?: number;

  constructor(private readonly source: Selection<T>, private readonly place: Place) {
    if (!place.after) this.start = 0;
  }

  take(rows: readonly T[], isAll: boolean): this {
    if (this.start === undefined) this.#seek(rows, isAll);
    for (; this.start !== undefined && !this.finished && this.#next < rows.length; this.#next++) {
      const row = rows[this.#next];
      if (this.#reaches(row, this.place.floor)) this.finished = true;
      else if (!this.source.wasListed?.(row) && (this.source.matches?.(row) ?? true)) this.picked.push(this.#next);
    }
    this.finished ||= this.start !== undefined && this.#isPastSince(rows.slice(-PAGE_SIZE));
    return this;
  }

  #seek(rows: readonly T[], isAll: boolean): void {
    const [after, { timeOf, inRuns }] = [this.place.after!, this.source];
    for (; this.#next < rows.length; this.#next++) {
      const row = rows[this.#next];
      if (this.#is(row, after)) return void (this.start = ++this.#next);
      if (this.#reaches(row, after)) break;
      const time = timeOf?.(row);
      if (inRuns && (this.#next === 0 || time !== timeOf?.(rows[this.#next - 1]))) this.#firstTie = this.#next;
      else if (after.at !== undefined && time === after.at) this.#firstTie ??= this.#next;
    }
    if (this.#next === rows.length && !isAll) return;
    // The anchor has left. Rows of its very second, or the last run passed, are listed again rather than lost.
    this.rewound = after.at === undefined || this.#firstTie !== undefined;
    this.start = this.#next = after.at === undefined ? 0 : this.#firstTie ?? this.#next;
    this.overshot = this.start === 0;
  }

  #is(row: T, { mark, at }: Anchor): boolean {
    return (this.source.timeOf?.(row) ?? at) === at && markOf(row.id) === mark;
  }

  #reaches(row: T, anchor: Anchor | undefined): boolean {
    if (!anchor) return false;
    return (this.source.timeOf?.(row) ?? Infinity) < (anchor.at ?? -Infinity) || this.#is(row, anchor);
  }

  /** The API promises no order, so it is relied on only where a whole page shows it. */
  #isPastSince(rows: readonly T[]): boolean {
    const { since, timeOf } = this.source;
    if (since === undefined) return false;
    const times = rows.flatMap((row) => timeOf?.(row) ?? []);
    return times.at(-1)! < since && times.every((time, index) => index === 0 || time <= times[index - 1]);
  }
}
