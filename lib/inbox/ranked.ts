// Paging over rows that are at hand, sorted, and read anew by each call.
import type { TeletypeApi } from "../teletype/mod.ts";
import { type CursorParts, decodeCursor, encodeCursor, markOf } from "./cursor.ts";
import type { Slice, Wanted } from "./paging.ts";
import { Trail } from "./trail.ts";

/** Ranks above every time. */
export const AFTER_ANY_TIME = 2 ** 46;
/** The length of what `placeAfter` gives. */
export const PLACE_PARTS = 5;

export interface Ranking<T> {
  keyOf(row: T): string;
  /** A whole number. The rows stand highest first. */
  rankOf(row: T): number;
  /** When a new message last moved the row. */
  movedAt?(row: T): number | undefined;
  /** Rows never move, so whatever turns up behind a cursor is new, and no part of this listing. */
  isFixed?: boolean;
}

interface Rest<T> {
  /** The rows that are still to be listed. */
  due: T[];
  placeAfter(count: number): CursorParts;
  mayRepeat: boolean;
}

/** If the row that a cursor names has left, those of its very rank come again rather than be lost. */
function countBehind<T>(rows: readonly T[], { keyOf, rankOf }: Ranking<T>, rank?: number, mark?: number): number {
  if (rank === undefined) return 0;
  const same = rows.findIndex((row) => rankOf(row) === rank && markOf(keyOf(row)) === mark);
  return (same >= 0 ? same : rows.findLastIndex((row) => rankOf(row) > rank)) + 1;
}

/** Goes on from a cursor's place, or else after so many rows. Rows that got behind the cursor unlisted come first. */
export function resume<T>(
  api: TeletypeApi,
  rows: readonly T[],
  order: Ranking<T>,
  from: CursorParts | number,
): Rest<T> {
  const [trailMark, rank, mark, seenUpTo = Infinity, changedBefore] = typeof from === "number" ? [] : from;
  const skip = typeof from === "number" ? from : 0;
  const trail = new Trail(api, trailMark);
  const movedAt = (row: T): number => order.movedAt?.(row) ?? 0;
  const hasMoved = (row: T): boolean => movedAt(row) > seenUpTo;
  const isUnlisted = (row: T): boolean => !trail.has(order.keyOf(row));
  const behind = countBehind(rows, order, rank, mark);
  const missed = rows.slice(0, order.isFixed ? 0 : behind).filter(isUnlisted)
    .filter((row) => trail.isWhole || hasMoved(row));
  const pending = [...missed, ...rows.slice(behind).filter(isUnlisted)];
  const changed = changedBefore !== undefined || rows.some(hasMoved);
  const newest = order.movedAt && rows.reduce((time, row) => Math.max(time, movedAt(row)), 0);
  return {
    due: pending.slice(skip),
    mayRepeat: changed && !trail.isWhole,
    placeAfter(count): CursorParts {
      const done = pending.slice(0, skip + count);
      const last = done.length === missed.length ? undefined : done.at(-1);
      const anchor = last === undefined ? [rank, mark] : [order.rankOf(last), markOf(order.keyOf(last))];
      return [trail.extend(done.map(order.keyOf)), ...anchor, newest, changed ? 1 : undefined];
    },
  };
}

export function sliceOf<T>(
  api: TeletypeApi,
  rows: readonly T[],
  order: Ranking<T> & { scope: unknown },
  { limit, page = 1, cursor }: Wanted,
): Omit<Slice<T>, "first"> {
  const from = cursor ? decodeCursor(order.scope, cursor) : (page - 1) * limit;
  const { due, placeAfter, mayRepeat } = resume(api, rows, order, from);
  return {
    rows: due.slice(0, limit),
    mayRepeat: mayRepeat && due.length > 0,
    cursorAfter: (count) => count < due.length ? encodeCursor(order.scope, placeAfter(count)) : undefined,
  };
}
