import type { Runtime } from "../../runtime.ts";

/**
 * The id of the project that a token opens right now.
 * @throws {TeletypeError}
 */
export async function projectOf(
  runtime: Runtime,
  token: string,
  withinMs: number,
  signal: AbortSignal,
): Promise<string> {
  const { teletype, observer, clock } = runtime;
  const deadline = clock.now() + withinMs;
  const api = teletype.forCall(token, { observer, signal, timeLeft: () => deadline - clock.now() });
  return (await api.project({ fresh: true })).id;
}
