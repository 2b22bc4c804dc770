import { MINUTE } from "../clock.ts";
import type { Observer } from "../telemetry/observer.ts";
import type { Budget } from "./budget.ts";
import type { Cache, Sources } from "./cache.ts";
import { CACHE_KEYS, Endpoints } from "./endpoints.ts";
import type {
  Category,
  Channel,
  ChannelRow,
  Group,
  Operator,
  Project,
  Tag,
  Template,
  TemplateDirectory,
} from "./model.ts";
import { scanAll } from "./scan.ts";
import type { ApiRequest, Caller, Transport } from "./transport.ts";

export interface Freshness {
  /**
   * True reads anew and false accepts anything cached. By default a live call accepts only what was read since the
   * call began, and any other call anything.
   */
  fresh?: boolean;
}

interface CachedOptions<T> extends Freshness {
  /** Whether the value may be stored. Say no to a partial one. */
  keep?: (value: T) => boolean;
}

/** One project's API for the length of one call. */
export class TeletypeApi extends Endpoints {
  readonly #transport: Transport;
  readonly #cache: Cache;
  readonly #caller: Caller;
  readonly #began: number;
  readonly #sources?: Sources;

  constructor(transport: Transport, cache: Cache, caller: Caller, began: number = cache.tick(), sources?: Sources) {
    super();
    this.#transport = transport;
    this.#cache = cache;
    this.#caller = caller;
    this.#began = began;
    this.#sources = sources;
  }

  get tokenHash(): string {
    return this.#caller.tokenHash;
  }

  get live(): boolean {
    return this.#caller.live;
  }

  get signal(): AbortSignal | undefined {
    return this.#caller.signal;
  }

  get observer(): Observer {
    return this.#caller.observer;
  }

  /** Requests sent for this call so far, retries included. */
  get requestCount(): number {
    return this.#caller.tally.requests;
  }

  timeLeft(): number {
    return this.#caller.timeLeft();
  }

  /** The same call on other terms. `scanning` puts its reads at the back of the queue. */
  with(terms: Partial<Budget & Pick<Caller, "live" | "scanning">>): TeletypeApi {
    return new TeletypeApi(this.#transport, this.#cache, { ...this.#caller, ...terms }, this.#began, this.#sources);
  }

  /** For finding out what became of a write, even if the caller has left. */
  uncancellable(): TeletypeApi {
    return this.with({ signal: undefined, live: true });
  }

  protected read(request: ApiRequest): Promise<unknown> {
    // An answer that is not a cache entry can never be shown to be current.
    this.#sources?.set(request.path, undefined);
    return this.#transport.read(this.#caller, request);
  }

  protected async write(request: ApiRequest, outdates?: string): Promise<unknown> {
    try {
      return await this.#transport.write(this.#caller, request);
    } finally {
      if (outdates) this.forget(outdates);
    }
  }

  /** A key is a fixed word, which labels a metric, and then optionally `:` and anything. */
  cached<T>(key: string, ttlMs: number, load: () => Promise<T>, { fresh, keep }: CachedOptions<T> = {}): Promise<T> {
    const since = fresh ? this.#cache.tick() : fresh === undefined && this.live ? this.#began : 0;
    return this.#cache.load(this.#caller, key, load, { ttlMs, since, keep, sources: this.#sources });
  }

  /** For a value that `make` computes from cached lists alone. It is kept until one of them expires or is outdated. */
  derived<T>(key: string, make: (api: TeletypeApi) => Promise<T>): Promise<T> {
    const watched = (sources: Sources): TeletypeApi =>
      new TeletypeApi(this.#transport, this.#cache, this.#caller, this.#began, sources);
    return this.#cache.derive(this.#caller, key, (sources) => make(watched(sources)));
  }

  peek<T>(key: string): T | undefined {
    return this.#cache.peek(this.tokenHash, key) as T | undefined;
  }

  /** Only for what Teletype has answered, so that an invalid token takes up no room. */
  remember(key: string, value: unknown, ttlMs: number): void {
    this.#cache.remember(this.tokenHash, key, value, ttlMs);
  }

  forget(key: string): void {
    this.#cache.forget(this.tokenHash, key);
  }

  /** Inactive ones too. */
  channels(freshness?: Freshness): Promise<Channel[]> {
    return this.cached("channels", MINUTE, async () => {
      const list = (onlyActive: boolean): Promise<ChannelRow[]> =>
        scanAll(this, (api, paging) => api.listChannels({ onlyActive, ...paging }));
      const all = await list(false);
      const active = all.some((channel) => channel.active === undefined) ? await list(true) : [];
      return all.map((channel) => ({
        ...channel,
        active: channel.active ?? active.some(({ id }) => id === channel.id),
      }));
    }, freshness);
  }

  tags(freshness?: Freshness): Promise<Tag[]> {
    return this.cached("tags", MINUTE, () => this.listTags(), freshness);
  }

  categories(freshness?: Freshness): Promise<Category[]> {
    return this.cached("categories", MINUTE, () => this.listCategories(), freshness);
  }

  operators(freshness?: Freshness): Promise<Operator[]> {
    return this.cached("operators", MINUTE, () => this.listOperators(), freshness);
  }

  groups(freshness?: Freshness): Promise<Group[]> {
    return this.cached(CACHE_KEYS.groups, MINUTE, () => this.listGroups(), freshness);
  }

  templates(freshness?: Freshness): Promise<Template[]> {
    return this.cached("templates", MINUTE, () => this.listTemplates(), freshness);
  }

  templateDirectories(freshness?: Freshness): Promise<TemplateDirectory[]> {
    return this.cached("template_directories", MINUTE, () => this.listTemplateDirectories(), freshness);
  }

  /** Cached for live calls too: no write's target depends on it. */
  project({ fresh = false }: Freshness = {}): Promise<Project> {
    return this.cached("project", 10 * MINUTE, () => this.getProject(), { fresh });
  }
}
