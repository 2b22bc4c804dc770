import { Api, GrammyError, HttpError } from "grammy/web";
import { type Clock, MINUTE, SECOND } from "../clock.ts";
import type { TelegramBot } from "../config/telegram.ts";
import type { Fetch } from "../fetch.ts";
import { refusal, unreachable } from "./errors.ts";

// Above the longest poll that Telegram allows.
const REQUEST_TIMEOUT_SECONDS = 70;
const MOST_RATE_LIMIT_WAITS = 5;
const LONGEST_RATE_LIMIT_WAIT_MS = MINUTE;

/** grammY declares the signal of a polyfill, and uses the standard one. */
export type GrammySignal = NonNullable<Parameters<Api["getMe"]>[0]>;

export interface BotOptions {
  fetch: Fetch;
  clock: Clock;
  /** Ends every request. */
  signal: AbortSignal;
}

/**
 * The one path to the Bot API. Its URLs hold the token, so no error from below gets out, not even as a cause. Only a
 * request that Telegram turned away with 429 is repeated: any other might have been carried out.
 */
export class Bot {
  readonly #api: Api;
  readonly #bot: TelegramBot;
  readonly #options: BotOptions;

  constructor(bot: TelegramBot, options: BotOptions) {
    this.#bot = bot;
    this.#options = options;
    this.#api = new Api(bot.token, {
      apiRoot: bot.apiRoot,
      timeoutSeconds: REQUEST_TIMEOUT_SECONDS,
      fetch: (url: string | URL | Request, init?: RequestInit) => options.fetch(new Request(url, init)),
    });
  }

  async call<T>(request: (api: Api, signal: GrammySignal) => Promise<T>, cancel?: AbortSignal): Promise<T> {
    const signal = cancel ? AbortSignal.any([cancel, this.#options.signal]) : this.#options.signal;
    for (let waits = 0;; waits++) {
      signal.throwIfAborted();
      try {
        return await request(this.#api, signal as unknown as GrammySignal);
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof HttpError) throw unreachable();
        if (!(error instanceof GrammyError)) throw error;
        const pause = (error.parameters.retry_after ?? Infinity) * SECOND;
        if (pause > LONGEST_RATE_LIMIT_WAIT_MS || waits === MOST_RATE_LIMIT_WAITS) {
          throw refusal(error.error_code, String(error.description).replaceAll(this.#bot.token, "…"));
        }
        await this.#options.clock.sleep(pause, signal);
      }
    }
  }

  async download(fileId: string, cancel: AbortSignal): Promise<Uint8Array> {
    const file = await this.call((api, signal) => api.getFile(fileId, signal), cancel);
    const url = `${this.#bot.apiRoot}/file/bot${this.#bot.token}/${file.file_path}`;
    const signal = AbortSignal.any([cancel, AbortSignal.timeout(REQUEST_TIMEOUT_SECONDS * SECOND)]);
    try {
      const response = await this.#options.fetch(new Request(url, { signal }));
      const bytes = await response.bytes();
      if (response.ok) return bytes;
    } catch {
      cancel.throwIfAborted();
    }
    throw unreachable();
  }
}
