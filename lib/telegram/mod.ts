import type { Desk, DeskOptions } from "./desk.ts";
import { Ledger } from "./ledger.ts";

/** The chat with the team's person. It costs nothing until it is used. */
export interface Telegram {
  desk(): Promise<Desk>;
  /** Goes on listening for the questions that an earlier run left open. Never throws. */
  resume(): Promise<void>;
  close(): Promise<void>;
}

export function createTelegram(options: DeskOptions): Telegram {
  let loaded: Promise<Desk> | undefined;
  let isClosed = false;
  const desk = (): Promise<Desk> => loaded ??= import("./desk.ts").then(({ Desk }) => new Desk(options));
  return {
    desk,
    async resume(): Promise<void> {
      try {
        if (await new Ledger(options.store, options.config).countOpen() > 0 && !isClosed) (await desk()).listen();
      } catch {
        options.observer.log("warn", "telegram_resume_failed");
      }
    },
    async close(): Promise<void> {
      isClosed = true;
      await (await loaded)?.close();
    },
  };
}
