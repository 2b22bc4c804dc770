import type { Prose } from "../i18n/prose.ts";
import { isRequest, type Message } from "./messages.ts";

export const CANCELLED: Prose = {
  en: "The request was cancelled. If it was a change, read the current state before trying again.",
  ru: "Запрос отменён. Если это было изменение, прочитайте текущее состояние, прежде чем повторять.",
};

export const WAIT_CUT_SHORT: Prose = {
  en: "The server is shutting down, and stopped waiting for an answer. Call again to go on.",
  ru: "Сервер завершает работу и перестал ждать ответа. Повторите вызов, чтобы продолжить.",
};

export interface RunningCall {
  /** Who may cancel it. */
  sender: string;
  messages: Message[];
  /** How many people it is waiting for. */
  waits: number;
  stop(reason: Prose): void;
}

/** The calls under way. A 2025 client cancels one in a request of its own, which a stateless server must match up. */
export class RunningCalls {
  readonly #calls = new Set<RunningCall>();
  #idle?: PromiseWithResolvers<void>;

  add(call: RunningCall): void {
    this.#calls.add(call);
  }

  delete(call: RunningCall): void {
    this.#calls.delete(call);
    if (this.#calls.size === 0) this.#idle?.resolve();
  }

  /**
   * Teammates share a token and every client counts its ids from the same start. So when an id fits two calls, both
   * go on, and so does a batch, which cannot be stopped in part.
   */
  cancel(sender: string, id: unknown): void {
    const named = [...this.#calls].filter((call) =>
      call.sender === sender && call.messages.some((message) => isRequest(message) && message.id === id)
    );
    if (named.length === 1 && named[0].messages.length === 1) named[0].stop(CANCELLED);
  }

  /** Resolves once nothing is running. A person may take days to answer, so those waits are cut short. */
  async drain(): Promise<void> {
    for (const call of this.#calls) if (call.waits > 0) call.stop(WAIT_CUT_SHORT);
    if (this.#calls.size > 0) await (this.#idle ??= Promise.withResolvers()).promise;
  }
}
