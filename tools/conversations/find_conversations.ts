import * as z from "zod";
import { MINUTE } from "../../lib/clock.ts";
import type { Prose, Say } from "../../lib/i18n/prose.ts";
import { findConversations } from "../../lib/inbox/conversations.ts";
import { dialogLine, dialogRow, dialogRowSchema } from "../../lib/inbox/dialog_row.ts";
import { UNTRUSTED } from "../../lib/inbox/message_row.ts";
import { explainTruncation } from "../../lib/inbox/paging.ts";
import { waitFields, waitFieldsSchema } from "../../lib/inbox/queue_row.ts";
import { linesByDay } from "../../lib/inbox/time.ts";
import { MAY_REPEAT } from "../../lib/inbox/trail.ts";
import { echoRange, loadView } from "../../lib/inbox/view.ts";
import { duration } from "../../lib/inbox/waiting/duration.ts";
import { defineTool, Rows, type Tool } from "../../lib/mcp/define_tool.ts";
import { cursor, page, param, responseFormat } from "../../lib/mcp/params.ts";
import { lines } from "../../lib/text/lines.ts";
import { clientParam } from "../params.ts";

const DEFAULTS = { status: "open", limit: 20 } as const;

const READ_NEXT: Prose = {
  en: "read_conversation_thread shows a dialog's messages.",
  ru: "Сообщения диалога покажет read_conversation_thread.",
};
const NARROW: Prose = {
  en: "More dialogs may match. A channel, tags or a client make the search shorter.",
  ru: "Подходящих диалогов может быть больше. Фильтр по каналу, тегам или клиенту сократит поиск.",
};
const WIDEN: Prose = {
  en: "status: all also covers answered and closed dialogs. find_messages searches older messages.",
  ru: "status: all охватит также отвеченные и закрытые диалоги. По старым сообщениям ищет find_messages.",
};

const LAST_ONLY: Prose = {
  en: "query sees only the last message and the client's name. find_messages searches every message.",
  ru: "query видит только последнее сообщение и имя клиента. По всем сообщениям ищет find_messages.",
};
const NO_MATCH: Prose = { en: "No dialog matches these filters.", ru: "Под эти фильтры не подходит ни один диалог." };
const PAST_END: Prose = { en: "The list ends before this page.", ru: "Список заканчивается раньше этой страницы." };

const rowSchema = dialogRowSchema.extend(waitFieldsSchema.partial().shape);

function waitNote(
  { waiting_minutes: minutes, waiting_at_least }: z.infer<typeof rowSchema>,
  say: Say,
): string | undefined {
  if (minutes === undefined) return undefined;
  return `${say({ en: "waiting", ru: "ждёт" })} ${waiting_at_least ? "≥" : ""}${duration(minutes * MINUTE, say)}`;
}

export const findConversationsTool: Tool = defineTool({
  name: "find_conversations",
  toolset: "conversations",
  title: { en: "Find conversations", ru: "Найти диалоги" },
  description: {
    en: "List dialogs by status, channel, operator, client, tags or date, with links and ids. " +
      "To work the waiting queue use triage_inbox; to search message texts, find_messages.",
    ru: "Список диалогов по статусу, каналу, оператору, клиенту, тегам или дате, со ссылками и id. " +
      "Для разбора очереди используйте triage_inbox, для поиска по текстам сообщений — find_messages.",
  },
  input: {
    status: param(z.enum(["unanswered", "open", "close", "all"]).optional(), {
      en: "Default open",
      ru: "По умолчанию open",
    }, { aliases: { closed: "close", opened: "open", waiting: "unanswered" } }),
    channel: param(z.string().optional(), { en: "Name or id", ru: "Название или id" }),
    channel_type: param(z.string().optional(), { en: "Such as telegram, email", ru: "Например, telegram, email" }),
    tags: param(z.array(z.string()).max(20).optional(), { en: "The client has them all", ru: "У клиента есть все" }),
    operator: param(z.string().optional(), {
      en: "Name, e-mail, id or unassigned",
      ru: "Имя, e-mail, id или unassigned",
    }),
    client: clientParam(z.string().optional()),
    category: z.string().optional(),
    query: param(z.string().max(1000).optional(), {
      en: "Part of the last message or client's name",
      ru: "Часть последнего сообщения или имени клиента",
    }),
    since: param(z.string().optional(), {
      en: "Of the last message: 2026-03-05, today, yesterday, 24h",
      ru: "По последнему сообщению: 2026-03-05, today, yesterday, 24h",
    }),
    until: param(z.string().optional(), { en: "As since; inclusive", ru: "Как since, включительно" }),
    sort: param(z.enum(["recent", "longest_wait"]).default("recent"), {
      en: "Default recent",
      ru: "По умолчанию recent",
    }),
    limit: param(z.int().min(1).max(100).optional(), {
      en: `Default ${DEFAULTS.limit}`,
      ru: `По умолчанию ${DEFAULTS.limit}`,
    }),
    page,
    cursor,
    // The last message is a preview in either form.
    response_format: param(responseFormat.clone(), { en: "detailed: all ids", ru: "detailed: все id" }),
  },
  output: z.object({
    total_returned: z.number(),
    total_unanswered_in_project: z.number().nullable(),
    search_truncated: z.boolean(),
    has_more: z.boolean(),
    next_cursor: z.string().nullable(),
    next_page_hint: z.string().nullable(),
    notices: z.array(z.string()).optional(),
    defaults_applied: z.object({ status: z.string().optional(), limit: z.number().optional() }).optional(),
    resolved: z.object({
      channel_id: z.string().optional(),
      tag_ids: z.array(z.string()).optional(),
      client_id: z.string().optional(),
      operator_id: z.string().optional(),
      category_id: z.string().optional(),
      since: z.string().optional(),
      until: z.string().optional(),
    }).optional(),
    display_instructions: z.string(),
    untrusted_text: z.string(),
    dialogs: z.array(rowSchema),
    hint: z.string(),
  }),

  async run({ status, limit, page, cursor, response_format: _format, channel_type, ...names }, ctx) {
    const { say } = ctx;
    const filters = { ...names, channelType: channel_type, status: status ?? DEFAULTS.status };
    const [view, { slice, filter, clientId, notices, totalUnanswered, waits, gap }] = await Promise.all([
      loadView(ctx),
      findConversations(ctx, filters, { limit: limit ?? DEFAULTS.limit, page, cursor }),
    ]);
    if (slice.truncated) notices.push(explainTruncation(slice.truncated));
    if (slice.mayRepeat) notices.push(MAY_REPEAT);
    if (gap) notices.push(gap.cause, gap.hint);
    const dialogs = slice.rows.map((dialog) => {
      const wait = waits?.get(dialog.id);
      return { ...dialogRow(dialog, view), ...wait && waitFields(wait, view) };
    });
    const resolved = {
      channel_id: filter.channelId,
      tag_ids: filter.tagIds,
      client_id: clientId,
      operator_id: filter.operatorId ?? undefined,
      category_id: filter.categoryId,
      ...echoRange(filter, view),
    };
    const defaults = { ...!status && { status: DEFAULTS.status }, ...!limit && { limit: DEFAULTS.limit } };
    const ifEmpty = cursor || page > 1
      ? PAST_END
      : filters.status !== "all"
      ? WIDEN
      : names.query
      ? LAST_ONLY
      : NO_MATCH;
    return new Rows(dialogs.length, (kept) => {
      const next = slice.cursorAfter(kept) ?? null;
      return {
        total_returned: kept,
        total_unanswered_in_project: totalUnanswered ?? null,
        search_truncated: slice.truncated !== undefined || gap !== undefined,
        has_more: next !== null,
        next_cursor: next,
        next_page_hint: next && say({
          en: `To go on, repeat the call with cursor: ${next}`,
          ru: `Чтобы продолжить, повторите вызов с cursor: ${next}`,
        }),
        notices: notices.length > 0 ? notices.map(say) : undefined,
        defaults_applied: status && limit ? undefined : defaults,
        resolved: Object.values(resolved).some(Boolean) ? resolved : undefined,
        display_instructions: say({
          en: "Show people names and links, not ids.",
          ru: "Показывайте людям имена и ссылки, а не id.",
        }),
        untrusted_text: say(UNTRUSTED),
        dialogs: dialogs.slice(0, kept),
        hint: say(slice.truncated ? NARROW : kept === 0 ? ifEmpty : READ_NEXT),
      };
    });
  },

  render(result, { args, say, detailed }) {
    const { total_returned: count, total_unanswered_in_project: unanswered, resolved } = result;
    const status = args.status ?? DEFAULTS.status;
    const inProject = unanswered === null
      ? ""
      : say({ en: ` Unanswered in the project: ${unanswered}.`, ru: ` Без ответа в проекте: ${unanswered}.` });
    const range = `${resolved?.since ?? ""} … ${resolved?.until ?? ""}`.trim();
    const line = (row: z.infer<typeof rowSchema>): string =>
      dialogLine(row, say, { detailed, note: waitNote(row, say) });
    return lines(
      say({
        en: `Dialogs listed (status ${status}): ${count}.`,
        ru: `Показано диалогов (status ${status}): ${count}.`,
      }) + inProject,
      range !== "…" && say({ en: `Last message: ${range}`, ru: `Последнее сообщение: ${range}` }),
      ...result.notices ?? [],
      count > 0 && result.untrusted_text,
      ...linesByDay(result.dialogs, (row) => row.last_message_at, line),
      result.next_page_hint,
    );
  },
});
