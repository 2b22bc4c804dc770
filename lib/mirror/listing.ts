import { type Dialog, PAGE_SIZE, type Scan, scan, type TeletypeApi } from "../teletype/mod.ts";
import { BEGINNING, NEVER, type State } from "./database.ts";
import { saveDialogs } from "./dialog_table.ts";
import { noteFailure, type Run } from "./run.ts";

/** Rows are stored after this many pages, so that memory stays flat and a kill loses little. */
const PAGES_AT_ONCE = 24;

type Listing = NonNullable<State["listing"]>;

/** The oldest time in rows that stand newest first. In any other order they say nothing of the rows behind them. */
function reach(rows: readonly Dialog[]): number {
  let oldest = NEVER;
  for (const { lastMessageAt } of rows) {
    if (lastMessageAt === undefined) continue;
    if (lastMessageAt > oldest) return NEVER;
    oldest = lastMessageAt;
  }
  return oldest;
}

async function listBackTo(run: Run, api: TeletypeApi, startPage: number, time: number): Promise<Scan<Dialog>> {
  const listedAt = run.clock.now();
  const result = await scan<Dialog>(api, (api, paging) => api.listDialogs(paging), {
    startPage,
    maxPages: PAGES_AT_ONCE,
    reserveMs: 0,
    until: (rows) => reach(rows) < time || time === NEVER,
  });
  run.db.write(() => saveDialogs(run.db, result.rows, listedAt));
  return result;
}

function placeAfter({ rows, stop, total = 0, nextPage = 1, first }: Scan<Dialog>): Omit<Listing, "newest"> {
  if (stop === "end") return { from: BEGINNING, left: 0 };
  if (stop === "shifting") return { from: NEVER, left: total };
  return { from: Math.min(reach(rows), NEVER - 1) + 1, left: total - (nextPage - 1) * first.pageSize };
}

/** Reads the dialog list from its head down to the rows that were there the last time. Gives the list's length. */
async function listChanges(run: Run): Promise<number> {
  const known = run.db.state.listing;
  const result = await listBackTo(run, run.api, 1, known?.newest ?? NEVER);
  const newest = result.rows.reduce((time, row) => Math.max(time, row.lastMessageAt ?? BEGINNING), BEGINNING);
  const place = placeAfter(result);
  run.db.write((state) => {
    const joins = state.listing && result.stop === "satisfied" && place.from <= state.listing.newest;
    const further = joins && state.listing!.from < place.from ? state.listing! : place;
    state.listing = { ...further, newest };
  });
  return result.total ?? 0;
}

/** `listChanges` beside another read. Both end before a failure is thrown, so that neither outlives the database. */
export async function listChangesBeside<T>(run: Run, reading: Promise<T>): Promise<[read: T, dialogCount: number]> {
  const both = [reading, listChanges(run)] as const;
  await Promise.allSettled(both);
  return await Promise.all(both);
}

/** Goes on down the dialog list until it has passed `since`. */
export async function listOlder(run: Run, total: number, since: number, api: TeletypeApi = run.api): Promise<void> {
  let startPage: number | undefined;
  try {
    while (!run.isFull()) {
      const known = run.db.state.listing;
      if (!known || known.from <= since) return;
      startPage ??= Math.floor(Math.max(0, total - known.left) / PAGE_SIZE) + 1;
      const result = await listBackTo(run, api, startPage, since);
      run.db.write((state) => {
        // Another call may have started the listing afresh meanwhile.
        if (!state.listing || state.listing.left > known.left) return;
        const place = placeAfter(result);
        if (place.from <= state.listing.from) Object.assign(state.listing, place);
      });
      if (result.stop === "shifting") run.failure ??= result.error;
      else if (result.error) throw result.error;
      if (result.nextPage === undefined) return;
      startPage = result.nextPage;
    }
  } catch (error) {
    noteFailure(run, error);
  }
}
