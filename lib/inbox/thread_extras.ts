// What can be asked for beside a thread's messages: its appeals, one appeal in full, a group chat's members.
import * as z from "zod";
import type { Say } from "../i18n/prose.ts";
import type { GroupChatMember, Session } from "../teletype/mod.ts";
import { columns } from "../text/lines.ts";
import { quote } from "../text/quote.ts";
import { dialogStatusSchema, label, statusOf, statusWord } from "./dialog_row.ts";
import { briefTime } from "./time.ts";
import type { View } from "./view.ts";
import type { Window } from "./window.ts";

/** Of appeals and members on one page: more would leave the messages no room. */
export const MOST_EXTRAS = 60;

const rawSchema = z.record(z.string(), z.unknown());

export const threadExtrasSchema = z.object({
  sessions: z.array(z.object({
    id: z.string(),
    operator: z.string().optional(),
    status: dialogStatusSchema,
    created_at: z.string().optional(),
    closed_at: z.string().optional(),
    category: z.string().optional(),
    rate: z.number().optional(),
  })).optional(),
  sessions_total: z.number().optional(),
  session_details: rawSchema.nullable().optional(),
  group_clients: z.array(rawSchema).optional(),
  group_clients_total: z.number().optional(),
});

type ThreadExtras = z.infer<typeof threadExtrasSchema>;

export function threadExtras(
  { sessions, session, members }: { sessions?: Session[]; session?: Session | null; members?: GroupChatMember[] },
  view: View,
  window: Window,
): ThreadExtras {
  const latest = sessions && window.rows(sessions.toSorted((a, b) => (b.createdAt ?? 0) - (a.createdAt ?? 0)));
  return {
    sessions: latest?.map((each) => ({
      id: each.id,
      operator: each.operator?.name ?? each.operator?.id,
      status: statusOf(each),
      created_at: view.time(each.createdAt),
      closed_at: view.time(each.closedAt),
      category: each.category?.name,
      rate: each.rate,
    })),
    sessions_total: sessions?.length,
    session_details: session && session.raw,
    group_clients: members && window.rows(members).map(({ raw }) => raw),
    group_clients_total: members?.length,
  };
}

export function threadExtraLines(extras: ThreadExtras, say: Say): string[] {
  const { sessions, session_details: details, group_clients: members } = extras;
  const text: string[] = [];
  if (sessions) {
    const count = `${sessions.length}/${extras.sessions_total}`;
    text.push(say({ en: `Appeals, latest first (${count}):`, ru: `Обращения, новые сверху (${count}):` }));
    for (const { id, operator, status, created_at, closed_at, category, rate } of sessions) {
      text.push(`- ${
        columns(
          statusWord(status, false, say),
          [created_at, closed_at].flatMap((time) => time ? briefTime(time) : []).join(" … "),
          operator && label(operator),
          category && label(category),
          rate !== undefined && say({ en: `rated ${rate}`, ru: `оценка ${rate}` }),
          `session_id ${id}`,
        )
      }`);
    }
  }
  if (details) text.push(`session_details: ${quoteValue(details)}`);
  if (members) {
    const count = `${members.length}/${extras.group_clients_total}`;
    text.push(say({ en: `Members (${count}):`, ru: `Участники (${count}):` }));
    for (const { id, name, phone } of members) {
      text.push(`- ${columns(!!name && quoteValue(name), !!phone && quoteValue(phone), `client_id ${id}`)}`);
    }
  }
  return text;
}

export function textOfValue(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? null);
}

/** Any JSON that others wrote, on one line. */
export function quoteValue(value: unknown): string {
  return quote(textOfValue(value));
}
