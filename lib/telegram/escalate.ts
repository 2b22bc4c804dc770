import { DAY } from "../clock.ts";
import type { Prose } from "../i18n/prose.ts";
import type { Telegram } from "./mod.ts";
import { askOnce } from "./once.ts";

export interface Escalation {
  /** Names the stopped job. The same key asks the person once a day at most. */
  key: string;
  /** Sent as plain text, in the person's language. */
  text: Prose;
}

/**
 * Asks the person what to do about a job that has stopped, without waiting for them. Returns the `message_id` for
 * `get_last_feedback_response`, or throws an `ExplainedError` if they cannot be reached.
 */
export async function escalate(telegram: Telegram, { key, text }: Escalation, signal: AbortSignal): Promise<number> {
  const desk = await telegram.desk();
  const message = { heading: "", body: text[desk.options.locale], mode: "none" } as const;
  const { question } = await askOnce(desk, key, { kind: "question", text: message, waitMs: DAY }, signal);
  return question.messageId;
}
