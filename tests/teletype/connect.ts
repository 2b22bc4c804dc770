import { createFakeTeletype } from "../../evals/fake/mod.ts";
import { seedProject } from "../../evals/projects/mod.ts";
import { silentObserver } from "../../lib/telemetry/observer.ts";
import { createTeletype } from "../../lib/teletype/mod.ts";
import { TEST_NOW, testClock } from "../support/clock.ts";

const BASE_URL = "http://127.0.0.1/public/api/v1";

/** A client of the fake, or of `fetch`. Each `call()` is the API as one tool call has it. */
export function connect(
  { clock = testClock(), fetch, requestTimeoutMs = 60_000, maxResponseBytes = 5e6, ...rest } = {},
) {
  const project = rest.project ?? seedProject("demo", { now: TEST_NOW });
  const fake = createFakeTeletype({ clock, ...rest, project });
  const teletype = createTeletype({
    baseUrl: BASE_URL,
    fetch: fetch ?? fake.fetch,
    clock,
    requestTimeoutMs,
    maxResponseBytes,
  });
  const call = ({ token = project.token, ...options } = {}) =>
    teletype.forCall(token, { timeLeft: () => 45_000, observer: silentObserver, ...options });
  return { project, fake, clock, teletype, call, api: call() };
}

/** Holds back the fake's matching answers until `open()`. */
export function gate(fake, match) {
  const { promise, resolve } = Promise.withResolvers();
  const remove = fake.after(match, () => promise);
  return () => {
    remove();
    resolve();
  };
}
