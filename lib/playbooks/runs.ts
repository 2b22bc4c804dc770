// Run records. Each belongs to one project, and a run is alive only while its process renews a lease.
import * as z from "zod";
import { type Clock, HOUR, SECOND } from "../clock.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import type { Prose } from "../i18n/prose.ts";
import { acquireLease, Records, type Store, withLock } from "../store/mod.ts";
import { sha256 } from "../text/digest.ts";
import { snapshotSchema } from "./delta.ts";
import type { JobResult } from "./results.ts";

export const RUN_TTL_MS = HOUR;
const LEASE_MS = 30 * SECOND;

/** What a later round needs in order to repeat a run's checks. */
const termsSchema = z.object({
  workflowId: z.string(),
  input: z.record(z.string(), z.unknown()),
  /** The id of the loop's first run. */
  loopId: z.string(),
  profileId: z.string(),
  purpose: z.string().optional(),
  capture: z.boolean(),
  memoryType: z.string(),
  acceptance: z.array(z.string()).optional(),
});

export type Terms = z.infer<typeof termsSchema>;

const runSchema = z.object({
  format: z.literal(1),
  runId: z.string(),
  /** The tool that began it. */
  kind: z.string(),
  status: z.enum(["running", "completed", "partial", "error"]),
  createdAt: z.number(),
  updatedAt: z.number(),
  terms: termsSchema,
  snapshot: snapshotSchema.optional(),
  result: z.custom<JobResult>().optional(),
  error: z.object({ en: z.string(), ru: z.string() }).optional(),
});

export type Run = z.infer<typeof runSchema>;
type Ending = Pick<Run, "status" | "snapshot" | "result" | "error">;

/** Records how the run ended. */
export type Finish = (ending: Ending) => Promise<void>;

export const INTERRUPTED: Prose = {
  en: "The server stopped before the run finished. Start it again.",
  ru: "Сервер остановился раньше, чем запуск завершился. Запустите его заново.",
};

export class Runs {
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #projectId: string;
  readonly #runs: Records<Run>;
  readonly #keys: Records<{ format: 1; runId: string; request: string }>;

  constructor(store: Store, clock: Clock, projectId: string) {
    this.#store = store;
    this.#clock = clock;
    this.#projectId = projectId;
    this.#runs = new Records(store, `playbook_run:${projectId}:`, runSchema);
    const key = z.object({ format: z.literal(1), runId: z.string(), request: z.string() });
    this.#keys = new Records(store, `playbook_key:${projectId}:`, key);
  }

  async get(runId: string): Promise<Run | undefined> {
    const run = await this.#runs.get(runId);
    if (run?.status !== "running" || await this.isAlive(runId)) return run;
    // It may have finished between the two reads.
    const latest = await this.#runs.get(runId);
    return latest?.status === "running" ? { ...latest, status: "error", error: INTERRUPTED } : latest;
  }

  async isAlive(runId: string): Promise<boolean> {
    return await this.#store.get(this.#leaseKey(runId)) !== undefined;
  }

  async countAlive(): Promise<number> {
    return (await this.#store.list(this.#leaseKey("run_"))).size;
  }

  /** The run once it has finished, or its process has died. */
  async awaitEnd(runId: string, signal: AbortSignal): Promise<Run | undefined> {
    const holder = await this.#store.get(this.#leaseKey(runId));
    if (holder !== undefined) await this.#store.waitForChange(this.#leaseKey(runId), holder, signal);
    return await this.get(runId);
  }

  async begin(start: Pick<Run, "runId" | "kind" | "terms">): Promise<Finish> {
    const [clock, lifetime] = [this.#clock, { ttlMs: RUN_TTL_MS }];
    const lease = await acquireLease(this.#store, this.#leaseKey(start.runId), { clock, ttlMs: LEASE_MS });
    const run: Run = { format: 1, ...start, status: "running", createdAt: clock.now(), updatedAt: clock.now() };
    try {
      await this.#runs.put(run.runId, run, lifetime);
    } catch (error) {
      await lease.release();
      throw error;
    }
    return (ending) =>
      this.#runs.put(run.runId, { ...run, ...ending, updatedAt: clock.now() }, lifetime).finally(lease.release);
  }

  /** Begins the run, unless the key names an earlier one: then it gives that. One that ended in an error frees its key. */
  beginOnce(key: string, request: string, start: Pick<Run, "runId" | "kind" | "terms">): Promise<Finish | Run> {
    const id = sha256(key);
    return withLock(this.#store, this.#leaseKey(id), { clock: this.#clock }, async () => {
      const claim = await this.#keys.get(id);
      const earlier = claim && await this.get(claim.runId);
      if (!earlier || earlier.status === "error") {
        await this.#keys.put(id, { format: 1, runId: start.runId, request }, { ttlMs: 2 * RUN_TTL_MS });
        return await this.begin(start);
      }
      if (claim.request === request) return earlier;
      throw new ExplainedError({
        en: `This idempotencyKey belongs to ${earlier.runId}, which was a different request.`,
        ru: `Этот idempotencyKey уже использован для другого запроса: ${earlier.runId}.`,
      }, { hint: { en: "Use a new key for each request.", ru: "Для каждого запроса нужен новый ключ." } });
    });
  }

  #leaseKey(id: string): string {
    return `playbook_lease:${this.#projectId}:${id}`;
  }
}
