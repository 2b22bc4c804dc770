// A cursor is too short to name every row listed so far, so the server remembers them. Cursors work without that
// memory, as in another process: a row that has moved may then come twice, and the result says so.
import { HOUR } from "../clock.ts";
import type { Prose } from "../i18n/prose.ts";
import type { TeletypeApi } from "../teletype/mod.ts";
import { markOf } from "./cursor.ts";

export const MAY_REPEAT: Prose = {
  en: "The list has changed since its first page, so a row may be shown a second time.",
  ru: "После первой страницы список изменился, поэтому строки могут повторяться.",
};

/** One page's rows, and the mark of the page before. */
interface Link {
  keys: string[];
  previous?: number;
}

export class Trail {
  /** Every earlier page is remembered. */
  readonly isWhole: boolean;
  readonly #listed = new Set<string>();

  /** @param mark From a cursor. A first page has none. */
  constructor(private readonly api: TeletypeApi, private readonly mark: number | undefined) {
    while (mark !== undefined) {
      const link = api.peek<Link>(`listed:${mark}`);
      if (!link) break;
      for (const key of link.keys) this.#listed.add(key);
      mark = link.previous;
    }
    this.isWhole = mark === undefined;
  }

  has(key: string): boolean {
    return this.#listed.has(key);
  }

  /** The mark for the cursor that follows these rows. */
  extend(keys: string[]): number | undefined {
    if (keys.length === 0) return this.mark;
    const mark = markOf([this.mark, ...keys].join());
    this.api.remember(`listed:${mark}`, { keys, previous: this.mark } satisfies Link, HOUR);
    return mark;
  }
}
