import { ExplainedError } from "../../i18n/explained_error.ts";
import type { Runtime } from "../../runtime.ts";
import type { ToolContext } from "../context.ts";

const MOST_WAITS = 64;
const DEFAULT_HEARTBEAT_MS = 5000;

const waitsIn = new WeakMap<Runtime, { count: number }>();

/**
 * Runs `work`, which asks a person and waits for them, outside the call's deadline and slots and under a cap of its
 * own. Heartbeats meanwhile keep the clients that heed them from giving up.
 */
export async function attend<T>(context: ToolContext, work: () => Promise<T>): Promise<T> {
  const waits = waitsIn.getOrInsert(context.runtime, { count: 0 });
  if (waits.count >= MOST_WAITS) {
    throw new ExplainedError({
      en: `${MOST_WAITS} calls are already waiting for a person, so nobody was asked and nothing was changed.`,
      ru: `Ответа человека уже ждут ${MOST_WAITS} вызова, поэтому вопрос не задан и ничего не изменено.`,
    }, { hint: { en: "Try again when some have been answered.", ru: "Повторите, когда на часть из них ответят." } });
  }
  waits.count++;
  const heartbeat = setInterval(
    () => context.progress({ en: "Waiting for the person's answer", ru: "Ждём ответа человека" }),
    context.config.telegram?.heartbeatMs ?? DEFAULT_HEARTBEAT_MS,
  );
  try {
    return await context.waitForPerson(work);
  } finally {
    clearInterval(heartbeat);
    waits.count--;
  }
}
