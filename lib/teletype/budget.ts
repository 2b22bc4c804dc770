import { TeletypeError } from "./errors.ts";

/** What ends a caller's wait. */
export interface Budget {
  signal?: AbortSignal;
  /** Milliseconds, or Infinity. */
  timeLeft: () => number;
}

export function checkBudget({ signal, timeLeft }: Budget): void {
  if (signal?.aborted) throw new TeletypeError("cancelled");
  if (timeLeft() <= 0) throw new TeletypeError("out_of_time");
}

/** Waits for `work` until the caller cancels or runs out of time. The work itself goes on. */
export function within<T>({ signal, timeLeft }: Budget, work: Promise<T>): Promise<T> {
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  const cancel = (): void => reject(new TeletypeError("cancelled"));
  const left = timeLeft();
  const timer = left < 2 ** 31 ? setTimeout(() => reject(new TeletypeError("out_of_time")), left) : undefined;
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  work.then(resolve, reject);
  return promise.finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
  });
}
