// Light to import: SQLite is loaded with the first use.
import type { Clock } from "../clock.ts";
import type { TeletypeApi } from "../teletype/mod.ts";
import type { Coverage } from "./coverage.ts";
import { hasHistory } from "./files.ts";
import type { Mirror, UpdateOptions } from "./mirror.ts";

export type { Coverage, Gap } from "./coverage.ts";
export type { MessageSelection } from "./message_table.ts";
export type { Mirror, UpdateOptions } from "./mirror.ts";

export interface MirrorOptions {
  clock: Clock;
  /** Where `sync` keeps its copies. Without it, everything stays in memory. */
  dataDir?: string;
  /** Copy each project's history to disk in the background, from its first use on. */
  keepHistory?: boolean;
  /** For all copies in memory together. */
  maxMemoryBytes?: number;
}

export interface SyncOptions extends Pick<UpdateOptions, "onProgress"> {
  /** Read everything again, to find old edits and deletions. */
  full?: boolean;
}

/** The copies of all projects. */
export interface Mirrors {
  /** Lends the caller's project's copy: the file if `sync` has made one, and otherwise the one in memory. */
  use<T>(api: TeletypeApi, work: (mirror: Mirror) => Promise<T>): Promise<T>;
  /** The same, but only if there is a file. */
  useSynced<T>(api: TeletypeApi, work: (mirror: Mirror) => Promise<T>): Promise<T | undefined>;
  /** Copies the whole history to disk, or goes on with that. It has no time limit. */
  sync(api: TeletypeApi, options?: SyncOptions): Promise<Coverage & { path: string }>;
  /** With `keepHistory`, starts that in the background unless it has been started. Never rejects. */
  keep(api: TeletypeApi): Promise<void>;
  /** Stops background work and frees the memory. */
  close(): Promise<void>;
}

export function createMirrors(options: MirrorOptions): Mirrors {
  let loaded: Promise<Mirrors> | undefined;
  const load = (): Promise<Mirrors> => loaded ??= import("./shelf.ts").then(({ Shelf }) => new Shelf(options));
  return {
    use: async (api, work) => (await load()).use(api, work),
    useSynced: async (api, work) =>
      options.dataDir !== undefined && hasHistory(options.dataDir) ? (await load()).useSynced(api, work) : undefined,
    sync: async (api, syncOptions) => (await load()).sync(api, syncOptions),
    keep: async (api) => options.keepHistory ? await (await load()).keep(api) : undefined,
    close: async () => await (await loaded)?.close(),
  };
}
