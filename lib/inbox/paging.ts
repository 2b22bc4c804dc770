// One page of a result out of a list that Teletype pages by plain offsets, and whose rows shift between calls.
import type { ExplainedError } from "../i18n/explained_error.ts";
import { compose, type Prose } from "../i18n/prose.ts";
import { type Page, PAGE_SIZE, type Paging, type Scan, scan, type TeletypeApi } from "../teletype/mod.ts";
import { decodeCursor, encodeCursor, markOf } from "./cursor.ts";

const MOST_PAGES = 500;

export interface Source<T, P> {
  /** Names the list and its filters, for cursors. */
  scope: unknown;
  read(api: TeletypeApi, paging: Paging): Promise<P & Page<T>>;
  /** For a list that runs newest first. */
  timeOf?(row: T): number | undefined;
  /** The filters that the API lacks. */
  matches?(row: T): boolean;
  /** Nothing older is wanted. */
  since?: number;
  /** New activity moves a row to the head. Rows that did so behind a cursor's back are listed after the rest. */
  rowsRise?: boolean;
  /** How many pages to read at once. */
  width?: number;
  onProgress?(rowsRead: number, total: number | undefined): void;
}

export interface Wanted {
  limit: number;
  page?: number;
  /** Wins over `page`. */
  cursor?: string;
}

export interface Truncation {
  searched: number;
  total?: number;
  error?: ExplainedError;
}

export interface Slice<T, P = Page<T>> {
  rows: T[];
  /** The cursor that goes on after the first `count` rows, or undefined if nothing follows them. */
  cursorAfter(count: number): string | undefined;
  /** The search ended early, so that later rows may match. */
  truncated?: Truncation;
  first: P;
}

/** A row as it was when a cursor was made. */
interface Anchor {
  mark: number;
  at?: number;
}

interface Place {
  /** Matching rows still to pass over. */
  skip: number;
  /** The last row dealt with, and about where it stood. */
  after?: Anchor;
  offset: number;
  /** The head of the list when this pass over it began. */
  top?: Anchor;
  /** The head when the pass before began, where this one ends. */
  floor?: Anchor;
}

function encodePlace(scope: unknown, { skip, offset, after, top, floor }: Place): string {
  const anchors = [after, top, floor].flatMap((anchor) => [anchor?.mark, anchor?.at]);
  return encodeCursor(scope, [skip || undefined, offset, ...anchors]);
}

function decodePlace(scope: unknown, cursor: string): Place {
  const [skip = 0, offset = 0, ...rest] = decodeCursor(scope, cursor);
  const [after, top, floor] = [0, 2, 4].map((index) => {
    const mark = rest[index];
    return mark === undefined ? undefined : { mark, at: rest[index + 1] };
  });
  return { skip, offset, after, top, floor };
}

/** Goes through rows as their pages arrive, and picks those that match and lie between the place's anchors. */
class Picker<T extends { id: string }> {
  readonly picked: number[] = [];
  /** Where the rows after the anchor begin. */
  start?: number;
  /** The anchor stood before the first row read. */
  overshot = false;
  /** Nothing further on is wanted. */
  finished = false;
  #next = 0;
  #firstTie?: number;

  constructor(private readonly source: Source<T, unknown>, private readonly place: Place) {
    if (!place.after) this.start = 0;
  }

  take(rows: readonly T[], isAll: boolean): this {
    if (this.start === undefined) this.#seek(rows, isAll);
    for (; this.start !== undefined && !this.finished && this.#next < rows.length; this.#next++) {
      const row = rows[this.#next];
      if (this.#reaches(row, this.place.floor)) this.finished = true;
      else if (this.source.matches?.(row) ?? true) this.picked.push(this.#next);
    }
    this.finished ||= this.start !== undefined && this.#isPastSince(rows.slice(-PAGE_SIZE));
    return this;
  }

  #seek(rows: readonly T[], isAll: boolean): void {
    const after = this.place.after!;
    for (; this.#next < rows.length; this.#next++) {
      const row = rows[this.#next];
      if (this.#is(row, after)) return void (this.start = ++this.#next);
      if (this.#reaches(row, after)) break;
      if (after.at !== undefined && this.source.timeOf?.(row) === after.at) this.#firstTie ??= this.#next;
    }
    if (this.#next === rows.length && !isAll) return;
    // The anchor has left. Rows of its very second are listed again rather than lost.
    this.start = this.#next = after.at === undefined ? 0 : this.#firstTie ?? this.#next;
    this.overshot = this.start === 0;
  }

  #is(row: T, { mark, at }: Anchor): boolean {
    return this.source.timeOf?.(row) === at && markOf(row.id) === mark;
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

interface Pass<T, P> {
  found: { row: T; place: Place }[];
  /** Where to go on, if the pass did not get to its end. */
  rest?: Place;
  top?: Anchor;
  list: Scan<T, P>;
}

async function readPass<T extends { id: string }, P extends Page<T>>(
  api: TeletypeApi,
  source: Source<T, P>,
  from: Place,
  count: number,
): Promise<Pass<T, P>> {
  const anchorOf = (row: T): Anchor => ({ mark: markOf(row.id), at: source.timeOf?.(row) });
  const needed = from.skip + count;
  for (let startPage = Math.floor(from.offset / PAGE_SIZE) + 1, step = 1;; step *= 2) {
    let picker = new Picker(source, from);
    const missed = (): boolean => picker.overshot && startPage > 1;
    const list = await scan<T, P>(api, source.read, {
      startPage,
      maxPages: MOST_PAGES,
      // Without a filter, the pages that hold the rows are known beforehand.
      speculate: source.matches ? 1 : Math.min(Math.ceil(needed / PAGE_SIZE) || 1, 3),
      width: source.width ?? (source.matches || needed > 3 * PAGE_SIZE ? undefined : 1),
      onProgress: source.onProgress,
      until(rows, latest): boolean {
        if (rows.length === latest.length) picker = new Picker(source, from);
        picker.take(rows, false);
        return missed() || picker.finished || (picker.start !== undefined && picker.picked.length >= needed);
      },
    });
    const { rows, first } = list;
    const ended = list.nextPage === undefined;
    picker = new Picker(source, from).take(rows, ended);
    if (missed()) {
      startPage = Math.max(1, startPage - step);
      continue;
    }
    const top = from.top ?? (source.rowsRise && startPage === 1 && rows[0] ? anchorOf(rows[0]) : undefined);
    const placeOf = (index: number, skip = 0): Place => {
      const offset = (startPage - 1) * first.pageSize + index;
      return { skip, after: anchorOf(rows[index]), offset, top, floor: from.floor };
    };
    const found = picker.picked.slice(from.skip, needed).map((index) => ({ row: rows[index], place: placeOf(index) }));
    if (picker.picked.length > needed) return { found, rest: found.at(-1)?.place ?? from, top, list };
    if (picker.finished || ended) return { found, top, list };
    const skip = Math.max(0, from.skip - picker.picked.length);
    return { found, rest: picker.start === undefined ? from : placeOf(rows.length - 1, skip), top, list };
  }
}

/** Up to `limit` matching rows. Following the cursors gives every matching row, however the list changes meanwhile. */
export async function readSlice<T extends { id: string }, P extends Page<T> = Page<T>>(
  api: TeletypeApi,
  source: Source<T, P>,
  { limit, page = 1, cursor }: Wanted,
): Promise<Slice<T, P>> {
  const from = cursor ? decodePlace(source.scope, cursor) : { skip: (page - 1) * limit, offset: 0 };
  // Under a filter, only one more match proves that there is more.
  const count = source.matches ? limit + 1 : limit;
  let pass = await readPass(api, source, from, count);
  const { found, list: { first } } = pass;
  if (!pass.rest && from.top?.at !== undefined) {
    const listed = new Set(found.map(({ row }) => row.id));
    pass = await readPass(api, source, { skip: 0, offset: 0, floor: from.top }, count - found.length);
    found.push(...pass.found.filter(({ row }) => !listed.has(row.id)));
  }
  const { rest, list } = pass;
  const rows = found.slice(0, limit).map(({ row }) => row);
  const truncated = list.stop === "shifting" || (rest && found.length < count && list.stop !== "satisfied");
  const searched = (list.first.page - 1) * list.first.pageSize + list.rows.length;
  return {
    rows,
    first,
    truncated: truncated ? { searched, total: list.total, error: list.error } : undefined,
    cursorAfter(count: number): string | undefined {
      const place = count < found.length ? found[count - 1]?.place ?? from : rest;
      return place && encodePlace(source.scope, place);
    },
  };
}

export function explainTruncation({ searched, total = searched, error }: Truncation): Prose {
  const seen = {
    en: `Incomplete: ${searched} of ${total} rows were read.`,
    ru: `Неполный результат: прочитано строк — ${searched} из ${total}.`,
  };
  return compose((say) => error ? `${say(seen)} ${say(error.prose)}` : say(seen));
}
