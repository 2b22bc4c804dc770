// The whole server on a fresh fake project. Nothing of the real environment gets in, so nothing real can be reached.
import type { AppOptions } from "../lib/app/mod.ts";
import type { Clock } from "../lib/clock.ts";
import { type Environment, readConfig } from "../lib/config/mod.ts";
import type { Locale } from "../lib/i18n/prose.ts";
import { createFakeTeletype, type FakeTeletype } from "./fake/mod.ts";
import { FakeTelegram } from "./fake_telegram/mod.ts";
import { hastyClock } from "./hasty_clock.ts";
import { type FakeProject, seedProject } from "./projects/mod.ts";

/** Every case starts at this moment, a Thursday noon in Moscow, so that two runs can be compared. */
export const START = "2026-03-12T12:00:00+03:00";

export interface Stage {
  project: FakeProject;
  fake: FakeTeletype;
  telegram: FakeTelegram;
  clock: Clock;
}

export function createStage(): Stage {
  const project = seedProject("reference", { now: Date.parse(START) });
  const clock = hastyClock(project.now);
  // A sent message stays in the queue, so to say that it was delivered is false.
  const fake = createFakeTeletype({ project, clock, sentStatus: "sending", pairLimit: false });
  return { project, fake, telegram: new FakeTelegram(clock), clock };
}

export function appOptions({ project, fake, telegram, clock }: Stage, locale: Locale, env?: Environment): AppOptions {
  return {
    config: readConfig({
      LOG_LEVEL: "error",
      ...env,
      TELETYPE_MCP_LOCALE: locale,
      TELETYPE_API_TOKEN: project.token,
      TELETYPE_API_BASE: "https://eval.teletype.invalid/public/api/v1",
      TELETYPE_MCP_DATA_DIR: ":memory:",
    }),
    fetch: (request) => (request.url.startsWith(telegram.env.TELEGRAM_API_ROOT) ? telegram : fake).fetch(request),
    clock,
  };
}
