// Earlier passes, and what each was for.
import * as z from "zod";
import { DAY } from "../clock.ts";
import { Records, type Store } from "../store/mod.ts";
import { fingerprint } from "../text/digest.ts";
import { stemsOf } from "./words.ts";

export const MEMORY_TTL_MS = 90 * DAY;
const MOST_KEPT = 200;
const MOST_RECALLED = 5;
const WEAKEST_MATCH = 0.3;

const passSchema = z.object({
  playbook: z.string(),
  purpose: z.string(),
  memoryType: z.string(),
  input: z.record(z.string(), z.unknown()),
  scores: z.record(z.string(), z.number().nullable()),
  rounds: z.number(),
  passedAt: z.number(),
});

export type Pass = z.infer<typeof passSchema>;

export interface Wish {
  goal: string;
  /** Where the goal routes, if that is clear. Passes of other playbooks are then no match. */
  playbook?: string;
  memoryType?: string;
}

export class Memory {
  readonly #records: Records<{ format: 1; passes: Pass[] }>;

  constructor(store: Store, projectId: string) {
    const schema = z.object({ format: z.literal(1), passes: z.array(passSchema) });
    this.#records = new Records(store, `playbook_memory:${projectId}:`, schema);
  }

  /** It replaces an earlier pass of the same job with the same purpose. */
  async remember(pass: Pass): Promise<void> {
    const identity = ({ playbook, purpose, memoryType, input }: Pass): string =>
      fingerprint([playbook, purpose, memoryType, input]);
    const replaced = identity(pass);
    await this.#records.update("passes", (kept) => {
      const others = (kept?.passes ?? []).filter((old) =>
        old.passedAt > pass.passedAt - MEMORY_TTL_MS && identity(old) !== replaced
      );
      return { format: 1 as const, passes: [pass, ...others].slice(0, MOST_KEPT) };
    }, { ttlMs: MEMORY_TTL_MS });
  }

  /** The best matches first, and of equal ones the latest. */
  async recall({ goal, playbook, memoryType }: Wish, now: number): Promise<(Pass & { match: number })[]> {
    const wanted = new Set(stemsOf(goal));
    const matchOf = (pass: Pass): number => {
      const words = new Set(stemsOf(pass.purpose));
      const shared = 2 * words.intersection(wanted).size / Math.max(1, words.size + wanted.size);
      return Math.round(100 * (pass.playbook === playbook ? 0.6 + 0.4 * shared : shared)) / 100;
    };
    const { passes = [] } = await this.#records.get("passes") ?? {};
    return passes
      .filter((pass) => pass.passedAt > now - MEMORY_TTL_MS && (memoryType ?? pass.memoryType) === pass.memoryType)
      .filter((pass) => (playbook ?? pass.playbook) === pass.playbook)
      .map((pass) => ({ ...pass, match: matchOf(pass) }))
      .filter(({ match }) => match >= WEAKEST_MATCH)
      .sort((a, b) => b.match - a.match)
      .slice(0, MOST_RECALLED);
  }
}
