import { existsSync } from "node:fs";
import { LRUCache } from "lru-cache";
import { HOUR, SECOND } from "../clock.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { failedWith, type TeletypeApi } from "../teletype/mod.ts";
import { type Coverage, UNLISTED } from "./coverage.ts";
import { Database } from "./database.ts";
import { explainFileFailure, hasHistory, historyPath } from "./files.ts";
import { Mirror } from "./mirror.ts";
import type { MirrorOptions, Mirrors, SyncOptions } from "./mod.ts";

const MAX_MEMORY_BYTES = 256 * 2 ** 20;
/** One project may fill this share of the memory with history. The rest is for its new messages, and for others. */
const PROJECT_SHARE = 0.75;
const SYNC_ATTEMPTS = 4;

interface Copy {
  db: Database;
  /** The calls that are using it, and the shelf while it is kept. */
  holders: number;
}

export class Shelf implements Mirrors {
  readonly #options: MirrorOptions;
  /** The copies in memory, and those of them that are kept between calls. */
  readonly #open = new Map<string, Copy>();
  readonly #inMemory: LRUCache<string, Copy>;
  readonly #lastKept = new LRUCache<string, number>({ max: 10_000 });
  readonly #background = new Map<string, Promise<void>>();
  readonly #closing = new AbortController();

  constructor(options: MirrorOptions) {
    this.#options = options;
    this.#inMemory = new LRUCache({
      maxSize: options.maxMemoryBytes ?? MAX_MEMORY_BYTES,
      dispose: (copy, tokenHash) => this.#release(copy, tokenHash),
    });
  }

  async use<T>(api: TeletypeApi, work: (mirror: Mirror) => Promise<T>): Promise<T> {
    const { dataDir, keepHistory } = this.#options;
    if (dataDir !== undefined && (keepHistory || hasHistory(dataDir))) {
      const path = historyPath(dataDir, (await api.project()).id);
      if (keepHistory || existsSync(path)) {
        this.#inMemory.delete(api.tokenHash);
        return await this.#useFile(path, api, work).finally(() => void this.keep(api));
      }
    }
    return await this.#useMemory(api, work);
  }

  async useSynced<T>(api: TeletypeApi, work: (mirror: Mirror) => Promise<T>): Promise<T | undefined> {
    const path = historyPath(this.#options.dataDir!, (await api.project()).id);
    return existsSync(path) ? await this.#useFile(path, api, work) : undefined;
  }

  async sync(caller: TeletypeApi, { full, onProgress }: SyncOptions = {}): Promise<Coverage & { path: string }> {
    const { dataDir, clock } = this.#options;
    if (dataDir === undefined) {
      throw new ExplainedError({
        en: "There is no data folder to copy the history to.",
        ru: "Нет папки данных, в которую можно скопировать историю.",
      }, { hint: { en: "Name one in TELETYPE_MCP_DATA_DIR.", ru: "Укажите её в TELETYPE_MCP_DATA_DIR." } });
    }
    const api = caller.with({ timeLeft: () => Infinity, live: false });
    const path = historyPath(dataDir, (await api.project()).id);
    return await this.#useFile(path, api, async (mirror) => {
      if (full) mirror.distrust();
      const copy = async (): Promise<Coverage> => {
        const coverage = await mirror.update({ budgetMs: Infinity, skipFailed: true, onProgress });
        if (coverage.complete) await mirror.copyClients();
        return coverage;
      };
      let held = -1;
      for (let attempt = 1;; attempt++) {
        const coverage = await copy().catch((error) => {
          const mayPass = failedWith(error, "network", "timeout", "server_error", "rate_limited", "unreadable");
          if (!mayPass || attempt === SYNC_ATTEMPTS) throw error;
        });
        if (coverage) {
          if (coverage.messages > held) attempt = 1;
          if (coverage.complete || coverage.gap === UNLISTED || attempt === SYNC_ATTEMPTS) return { ...coverage, path };
          held = coverage.messages;
        }
        await clock.sleep(attempt * SECOND, api.signal);
      }
    });
  }

  keep(api: TeletypeApi): Promise<void> {
    const { clock, keepHistory } = this.#options;
    const { tokenHash, observer } = api;
    const isDue = (this.#lastKept.get(tokenHash) ?? -Infinity) < clock.now() - HOUR;
    if (keepHistory && isDue && !this.#background.has(tokenHash) && !this.#closing.signal.aborted) {
      const done = this.sync(api.with({ signal: this.#closing.signal })).then(({ complete, messages }) => {
        if (complete) this.#lastKept.set(tokenHash, clock.now());
        observer.log(complete ? "info" : "warn", "history_synced", { complete, messages });
      }, (error) => {
        if (!this.#closing.signal.aborted) {
          observer.log("warn", "history_sync_failed", { cause: error.code ?? error.name });
        }
      });
      this.#background.set(tokenHash, done.finally(() => this.#background.delete(tokenHash)));
    }
    return this.#background.get(tokenHash) ?? Promise.resolve();
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#background.values());
    this.#inMemory.clear();
  }

  /** The file is open only while it is used, so that `sync --delete` takes effect in a running server. */
  async #useFile<T>(path: string, api: TeletypeApi, work: (mirror: Mirror) => Promise<T>): Promise<T> {
    let db: Database | undefined;
    try {
      db = new Database(path);
      return await work(new Mirror(db, api, this.#options.clock, Infinity));
    } catch (error) {
      throw explainFileFailure(path, error);
    } finally {
      db?.close();
    }
  }

  async #useMemory<T>(api: TeletypeApi, work: (mirror: Mirror) => Promise<T>): Promise<T> {
    const copy = this.#open.get(api.tokenHash) ?? { db: new Database(), holders: 0 };
    this.#open.set(api.tokenHash, copy);
    copy.holders++;
    try {
      return await work(new Mirror(copy.db, api, this.#options.clock, this.#inMemory.maxSize * PROJECT_SHARE));
    } finally {
      this.#shelve(api.tokenHash, copy);
      this.#release(copy, api.tokenHash);
    }
  }

  #release(copy: Copy, tokenHash: string): void {
    if (--copy.holders > 0) return;
    this.#open.delete(tokenHash);
    copy.db.close();
  }

  /** An invalid token's copy is empty and pushes nothing out. One that has outgrown the memory starts afresh. */
  #shelve(tokenHash: string, copy: Copy): void {
    const size = copy.db.bytes;
    if (copy.db.state.messages === 0 || this.#closing.signal.aborted) return;
    this.#inMemory.delete(tokenHash);
    if (size > this.#inMemory.maxSize) return;
    copy.holders++;
    this.#inMemory.set(tokenHash, copy, { size });
  }
}
