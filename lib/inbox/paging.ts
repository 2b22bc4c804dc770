// One page of a result out of a list that Teletype pages by plain offsets, and whose rows shift between calls.
import type { ExplainedError } from "../i18n/explained_error.ts";
import { type Prose, sentences } from "../i18n/prose.ts";
import { type Page, PAGE_SIZE, type Paging, type Scan, scan, type TeletypeApi } from "../teletype/mod.ts";
import { type Anchor, anchorAt, decodePlace, encodePlace, Picker, type Place, type Selection } from "./place.ts";
import { Trail } from "./trail.ts";

const MOST_PAGES = 500;

export interface Source<T, P> extends Selection<T> {
  /** Names the list and its filters, for cursors. */
  scope: unknown;
  read(api: TeletypeApi, paging: Paging): Promise<P & Page<T>>;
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
  /** Rows left the list meanwhile, so others may have slipped between the pages that were read. */
  shrank?: boolean;
}

export interface Slice<T, P = Page<T>> {
  rows: T[];
  /** The cursor that goes on after the first `count` rows, or undefined if nothing follows them. */
  cursorAfter(count: number): string | undefined;
  /** The search ended early, so that later rows may match. */
  truncated?: Truncation;
  /** An earlier page may have had some of these rows. */
  mayRepeat: boolean;
  first: P;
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
  // Without a filter, the pages that hold the rows are known beforehand.
  const jumps = !source.matches && !from.after;
  for (let startPage = Math.floor((jumps ? from.skip : from.offset) / PAGE_SIZE) + 1, step = 1;; step *= 2) {
    const skip = from.skip - (jumps ? (startPage - 1) * PAGE_SIZE : 0);
    const needed = skip + count;
    const pages = Math.ceil((from.offset % PAGE_SIZE + (from.after ? 1 : 0) + needed) / PAGE_SIZE);
    let picker = new Picker(source, from);
    const missed = (): boolean => picker.overshot && startPage > 1;
    const list = await scan<T, P>(api, source.read, {
      startPage,
      maxPages: MOST_PAGES,
      speculate: source.matches ? 1 : Math.min(pages || 1, 3),
      width: source.width ?? (source.matches ? undefined : 1),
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
    const misjumped = jumps && startPage > 1 && first.pageSize !== PAGE_SIZE;
    if (missed() || misjumped) {
      startPage = misjumped ? 1 : Math.max(1, startPage - step);
      continue;
    }
    const head = from.top || !source.rowsRise ? [] : startPage === 1 ? rows : (await source.read(api, {})).items;
    const top = from.top ?? (head.length > 0 ? anchorAt(source, head, 0) : undefined);
    const rewound = from.rewound || picker.rewound;
    const placeOf = (index: number, skip = 0): Place => {
      const offset = (startPage - 1) * first.pageSize + index;
      return { skip, after: anchorAt(source, rows, index), offset, top, floor: from.floor, rewound };
    };
    const found = picker.picked.slice(skip, needed).map((index) => ({ row: rows[index], place: placeOf(index) }));
    if (picker.picked.length > needed) return { found, rest: found.at(-1)?.place ?? from, top, list };
    if (picker.finished || ended) return { found, top, list };
    const left = Math.max(0, skip - picker.picked.length);
    return { found, rest: picker.start === undefined ? from : placeOf(rows.length - 1, left), top, list };
  }
}

/** Up to `limit` matching rows. Following the cursors gives every matching row, however the list changes meanwhile. */
export async function readSlice<T extends { id: string }, P extends Page<T> = Page<T>>(
  api: TeletypeApi,
  whole: Source<T, P>,
  { limit, page = 1, cursor }: Wanted,
): Promise<Slice<T, P>> {
  const from = cursor ? decodePlace(whole.scope, cursor) : { skip: (page - 1) * limit, offset: 0 };
  const trail = new Trail(api, from.trail);
  const source = { ...whole, wasListed: ({ id }: T) => trail.has(id) };
  // Under a filter, only one more match proves that there is more.
  const count = source.matches ? limit + 1 : limit;
  let pass = await readPass(api, source, from, count);
  const { found, list: { first } } = pass;
  if (!pass.rest && from.top?.at !== undefined) {
    const listed = new Set(found.map(({ row }) => row.id));
    pass = await readPass(api, source, { skip: 0, offset: 0, floor: from.top, rewound: true }, count - found.length);
    found.push(...pass.found.filter(({ row }) => !listed.has(row.id)));
  }
  const { rest, list } = pass;
  const rows = found.slice(0, limit).map(({ row }) => row);
  const truncated = list.stop === "shifting" || (rest && found.length < count && list.stop !== "satisfied");
  const searched = (list.first.page - 1) * list.first.pageSize + list.rows.length;
  const shrank = list.stop !== "shifting" && (list.total ?? 0) < (list.first.total ?? 0);
  return {
    rows,
    first,
    mayRepeat: !trail.isWhole && found.slice(0, limit).some(({ place }) => place.rewound),
    truncated: truncated ? { searched, total: list.total, error: list.error, shrank } : undefined,
    cursorAfter(count: number): string | undefined {
      const place = count < found.length ? found[count - 1]?.place ?? from : rest;
      return place &&
        encodePlace(source.scope, { ...place, trail: trail.extend(rows.slice(0, count).map(({ id }) => id)) });
    },
  };
}

export function explainTruncation({ searched, total = searched, error, shrank }: Truncation): Prose {
  const seen = {
    en: `Incomplete: ${searched} of ${total} rows were read.`,
    ru: `Неполный результат: прочитано строк — ${searched} из ${total}.`,
  };
  const slipped = {
    en: "The list changed meanwhile, so a few of those may have been missed.",
    ru: "За это время список изменился, поэтому часть строк могла быть пропущена.",
  };
  return sentences(seen, error?.prose, shrank && slipped);
}
