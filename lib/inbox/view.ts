import { countdown, HOUR, SECOND } from "../clock.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { sentences } from "../i18n/prose.ts";
import { isRequestFailure, type Message } from "../teletype/mod.ts";
import type { InboxContext } from "./context.ts";
import { formatTime, inZone, parseRange, type TimeRange } from "./time.ts";

const SUBDOMAIN = /^[a-z0-9-]+$/i;
/** The zone and the links only dress a result, which must not wait long for them. */
const PATIENCE_MS = 5 * SECOND;

/** How one project's times and links are written. */
export interface View {
  zone: string;
  /** With its offset. */
  time(time: number | undefined): string | undefined;
  /** Undefined when the panel's address is unknown. */
  dialogLink(appealId: string): string | undefined;
  /** Into the message's own appeal, or else the one given. */
  messageLink(message: Pick<Message, "sessionId" | "position" | "dialogId">, appealId?: string): string | undefined;
}

function knownZone(zone: string | undefined): string {
  try {
    return inZone(0, zone ?? "UTC").timeZoneId;
  } catch {
    return "UTC";
  }
}

/** The configured zone, else the project owner's. Kept far longer than the operators, whose list is rate-limited. */
export async function teamZone({ api, config }: Pick<InboxContext, "api" | "config">): Promise<string> {
  return config.timezone ?? await api.cached("timezone", 6 * HOUR, async () => {
    const [{ ownerId }, operators] = await Promise.all([api.project(), api.operators({ fresh: false })]);
    const owner = operators.find(({ id }) => id === ownerId) ?? operators.find(({ roles }) => roles.includes("owner"));
    return knownZone(owner?.timezone);
  }, { fresh: false });
}

function withoutIt(error: unknown): undefined {
  if (!isRequestFailure(error)) throw error;
}

/** Start it together with the call's first requests. If Teletype fails, times are in UTC and links are left out. */
export async function loadView({ api, config }: Pick<InboxContext, "api" | "config">): Promise<View> {
  const patienceLeft = countdown(PATIENCE_MS);
  const hurried = api.with({ timeLeft: () => Math.min(api.timeLeft(), patienceLeft()) });
  const [project, zone = "UTC"] = await Promise.all([
    hurried.project().catch(withoutIt),
    teamZone({ api: hurried, config }).catch(withoutIt),
  ]);
  const domain = project?.domain;
  const panel = domain && SUBDOMAIN.test(domain) ? `https://${domain}.${config.panelHost}` : undefined;
  const dialogLink = (appealId: string | undefined): string | undefined =>
    panel && appealId && `${panel}/conversations/all/all?appealId=${encodeURIComponent(appealId.toWellFormed())}`;
  return {
    zone,
    time: (time) => time === undefined ? undefined : formatTime(time, zone),
    dialogLink,
    messageLink({ sessionId, dialogId, position }, appealId): string | undefined {
      const link = dialogLink(sessionId ?? appealId ?? dialogId);
      return link && position !== undefined ? `${link}&position=${position}` : link;
    },
  };
}

/** `since` and `until` in the team's zone. Unlike a view, it fails when the zone is unknown: the days would be wrong. */
export async function readRange(ctx: InboxContext, typed: { since?: string; until?: string }): Promise<TimeRange> {
  if (typed.since === undefined && typed.until === undefined) return {};
  const zone = await teamZone(ctx).catch((error) => {
    if (!isRequestFailure(error) || error.code === "unauthorized") throw error;
    const cause = {
      en: "Dates cannot be read without the team's time zone.",
      ru: "Без часового пояса команды даты определить нельзя.",
    };
    throw new ExplainedError(sentences(cause, error.prose), {
      hint: {
        en: "Try again, or set TELETYPE_MCP_TIMEZONE.",
        ru: "Повторите вызов или задайте TELETYPE_MCP_TIMEZONE.",
      },
    });
  });
  return parseRange(typed, zone, ctx.clock.now());
}

/** The range as it was understood, for a result. Its `until` is the last second inside it. */
export function echoRange({ since, until }: TimeRange, view: View): { since?: string; until?: string } {
  return { since: view.time(since), until: view.time(until === undefined ? undefined : until - 1) };
}
