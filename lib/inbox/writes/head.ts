import { type Clock, SECOND } from "../../clock.ts";
import type { Message } from "../../teletype/mod.ts";
import type { InboxContext } from "../context.ts";

const HEAD_LENGTH = 30;
const FRESH_SINCE_ASKED_MS = 2 * SECOND;
const FRESH_SINCE_ANSWERED_MS = SECOND / 2;

/** A dialog's latest messages, newest first. */
export interface Head {
  messages: Message[];
  askedAt: number;
  answeredAt: number;
}

export async function readHead({ api, clock }: Pick<InboxContext, "api" | "clock">, dialogId: string): Promise<Head> {
  const askedAt = clock.now();
  const { items } = await api.listMessages({ dialogId, pageSize: HEAD_LENGTH });
  return { messages: items, askedAt, answeredAt: clock.now() };
}

/** Whether it has only just arrived, so that another read would leave about as long a gap before the write. */
export function isFresh({ askedAt, answeredAt }: Head, clock: Clock): boolean {
  return clock.now() < Math.min(askedAt + FRESH_SINCE_ASKED_MS, answeredAt + FRESH_SINCE_ANSWERED_MS);
}

export function lastFromCustomer(head: Head | undefined): string | undefined {
  return head?.messages.find(({ author }) => author === "client")?.id;
}
