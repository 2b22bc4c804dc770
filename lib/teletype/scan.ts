import { SECOND } from "../clock.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import type { TeletypeApi } from "./api.ts";
import { isRequestFailure } from "./errors.ts";
import type { Page, Paging } from "./model.ts";
import { PARALLEL_REQUESTS } from "./scheduler.ts";

const PASSES = 3;

/** `(api, paging) => api.listDialogs({ status: "open", ...paging })`. It must use the `api` that it is given. */
type ReadPage<P> = (api: TeletypeApi, paging: Paging) => Promise<P>;

interface PagesOptions {
  startPage?: number;
  /** How many pages to ask for at once before the list's length is known. Above 1 it can save a round trip. */
  speculate?: number;
  /** How many pages to ask for at once after that. */
  width?: number;
  maxPages?: number;
  /** How much of the call's time to leave for what comes after. 5 seconds by default. */
  reserveMs?: number;
}

export interface ScanOptions<T> extends PagesOptions {
  /** Asked after each page, in order, with all rows so far and that page's rows. True ends the scan. */
  until?: (rows: readonly T[], latest: readonly T[]) => boolean;
  onProgress?: (rowsRead: number, total: number | undefined) => void;
}

export interface Scan<T, P = Page<T>> {
  /** In the list's order, each once, with no page left out between them. */
  rows: T[];
  /** Every row from `startPage` to the end of the list is here. */
  complete: boolean;
  /** `satisfied`: by `until`. `shifting`: the rows did not add up to the API's total, even when read again. */
  stop: "end" | "satisfied" | "pages" | "time" | "failure" | "shifting";
  /** The cause, when the stop is `time`, `failure` or `shifting`. */
  error?: ExplainedError;
  /** The API's count of the whole list. */
  total?: number;
  pagesRead: number;
  /** The `startPage` that goes on from here. */
  nextPage?: number;
  first: P;
}

/** A list's pages in order, read ahead in parallel. Leaving the loop stops the requests that are under way. */
export async function* readPages<P extends Page<unknown>>(
  api: TeletypeApi,
  read: ReadPage<P>,
  options: PagesOptions = {},
): AsyncGenerator<P> {
  const { startPage = 1, speculate = 1, width = PARALLEL_REQUESTS, maxPages = Infinity } = options;
  const { reserveMs = 5 * SECOND } = options;
  const stop = new AbortController();
  const signal = AbortSignal.any(api.signal ? [api.signal, stop.signal] : [stop.signal]);
  const scanning = api.with({ signal, scanning: true, timeLeft: () => api.timeLeft() - reserveMs });
  const ahead: Promise<P>[] = [];
  let next = startPage;
  const askUpTo = (last: number): void => {
    for (; next <= Math.min(last, startPage + maxPages - 1); next++) {
      // The first page is an ordinary read: most lists have no other.
      const page = read(next === startPage ? api : scanning, { page: next });
      page.catch(() => {});
      ahead.push(page);
    }
  };
  try {
    askUpTo(startPage + speculate - 1);
    while (ahead.length > 0) {
      const page = await ahead.shift()!;
      yield page;
      if (!page.hasMore) return;
      askUpTo(Math.min(page.page + width, page.totalPages ?? page.page + 1));
    }
  } finally {
    if (ahead.length > 0) stop.abort();
  }
}

interface Pass<T, P> extends Scan<T, P> {
  served: number;
  /** A row left the list, so those behind it moved up and one of them may have slipped between two pages. */
  shrank: boolean;
}

async function readOnce<T extends { id: string }, P extends Page<T>>(
  api: TeletypeApi,
  read: ReadPage<P>,
  options: ScanOptions<T>,
): Promise<Pass<T, P>> {
  const seen = new Set<string>();
  let pass: Pass<T, P> | undefined;
  try {
    for await (const page of readPages(api, read, options)) {
      pass ??= { rows: [], complete: false, stop: "pages", pagesRead: 0, first: page, served: 0, shrank: false };
      const added = page.items.filter(({ id }) => !seen.has(id) && seen.add(id));
      pass.rows.push(...added);
      pass.served += page.items.length;
      pass.shrank ||= (page.total ?? 0) < (pass.total ?? 0);
      pass.total = page.total;
      pass.pagesRead++;
      pass.nextPage = page.hasMore ? page.page + 1 : undefined;
      options.onProgress?.(pass.rows.length, page.total);
      const satisfied = pass.rows.length > 0 && options.until?.(pass.rows, added);
      if (!page.hasMore) return { ...pass, stop: "end" };
      if (satisfied) return { ...pass, stop: "satisfied" };
      // With no counters, a server that repeats its last page would be read for ever.
      if (added.length === 0 && page.totalPages === undefined) return { ...pass, stop: "end", nextPage: undefined };
    }
  } catch (error) {
    if (!pass || !isRequestFailure(error)) throw error;
    return { ...pass, stop: error.code === "out_of_time" ? "time" : "failure", error };
  }
  if (!pass) throw new RangeError("A scan needs at least one page");
  return pass;
}

function addsUp({ rows, total, first, shrank }: Pass<unknown, Page<unknown>>): boolean {
  return !shrank && (total === undefined || rows.length >= total - (first.page - 1) * first.pageSize);
}

/** The API counts rows that it does not serve: two readings agree, and neither repeats a row. */
function isSteady<T extends { id: string }>(a: Pass<T, unknown>, b: Pass<T, unknown>): boolean {
  return !b.shrank && a.total === b.total && b.served === b.rows.length && a.rows.length === b.rows.length &&
    a.rows.every((row, index) => row.id === b.rows[index].id);
}

function union<T extends { id: string }>(newer: T[], older: T[]): T[] {
  const ids = new Set(newer.map(({ id }) => id));
  return [...newer, ...older.filter(({ id }) => !ids.has(id))];
}

/**
 * Reads a paged list, whose rows may shift meanwhile. It throws if the first page fails or the call is cancelled; a
 * later failure gives an incomplete result. After a shift the list is read again, and `until` is asked anew.
 */
export async function scan<T extends { id: string }, P extends Page<T> = Page<T>>(
  api: TeletypeApi,
  read: ReadPage<P & Page<T>>,
  options: ScanOptions<T> = {},
): Promise<Scan<T, P>> {
  let pass = await readOnce<T, P>(api, read, options);
  try {
    for (let passes = 1;; passes++) {
      if (pass.stop === "end" && addsUp(pass)) return { ...pass, complete: true };
      if (pass.stop !== "end" && (!pass.shrank || pass.error)) return pass;
      if (pass.stop === "end" && !pass.shrank && pass.pagesRead > 1) {
        // The usual shift: rows arrived at the head, or moved there, after it was read.
        const head = await read(api, { page: pass.first.page });
        const mended = { ...pass, rows: union(head.items, pass.rows), total: head.total, first: head };
        if ((head.total ?? 0) >= (pass.total ?? 0) && addsUp(mended)) return { ...mended, complete: true };
      }
      if (passes === PASSES) break;
      const again = await readOnce<T, P>(api, read, { ...options, speculate: Math.min(pass.pagesRead, 8) });
      if (again.error) throw again.error;
      if (again.stop === "end" && isSteady(pass, again)) return { ...again, complete: true };
      pass = again;
    }
  } catch (error) {
    if (!isRequestFailure(error)) throw error;
  }
  const error = new ExplainedError({
    en: "The list kept changing while it was read, so some rows may be missing.",
    ru: "Список менялся во время чтения, поэтому часть строк могла быть пропущена.",
  }, { hint: { en: "Repeat the call.", ru: "Повторите вызов." } });
  return { ...pass, stop: "shifting", error };
}

/** Every row of a list, or the failure that prevented it. */
export async function scanAll<T extends { id: string }>(
  api: TeletypeApi,
  read: ReadPage<Page<T>>,
  options: Pick<ScanOptions<T>, "speculate" | "reserveMs" | "onProgress"> = {},
): Promise<T[]> {
  const { rows, error } = await scan<T>(api, read, options);
  if (error) throw error;
  return rows;
}
