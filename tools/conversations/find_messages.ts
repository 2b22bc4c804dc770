import * as z from "zod";
import { type Prose, type Say, sentences } from "../../lib/i18n/prose.ts";
import { clientName, findClientToRead, looksLikeId } from "../../lib/inbox/clients.ts";
import { coverageSchema, describeCoverage, renderCoverage } from "../../lib/inbox/coverage.ts";
import { label, preview } from "../../lib/inbox/dialog_row.ts";
import { channelsLeftOut, findChannel } from "../../lib/inbox/lookup.ts";
import {
  authorOf,
  messageNotes,
  messageRow,
  messageRowSchema,
  UNTRUSTED,
  withNotes,
} from "../../lib/inbox/message_row.ts";
import { type Hit, searchMessages } from "../../lib/inbox/search.ts";
import { briefTime } from "../../lib/inbox/time.ts";
import { MAY_REPEAT } from "../../lib/inbox/trail.ts";
import { echoRange, loadView, readRange, type View } from "../../lib/inbox/view.ts";
import { defineTool, Rows, type Tool } from "../../lib/mcp/define_tool.ts";
import { cursor, limit, page, param, responseFormat } from "../../lib/mcp/params.ts";
import { fold } from "../../lib/text/fold.ts";
import { columns, lines } from "../../lib/text/lines.ts";
import { quote } from "../../lib/text/quote.ts";

const CONCISE_LENGTH = 240;

const rowSchema = messageRowSchema.pick({
  author: true,
  author_name: true,
  text: true,
  full_text_length: true,
  attachments_total: true,
}).extend({
  message_id: z.string(),
  dialog_id: z.string().nullable(),
  client_id: z.string().nullable(),
  client_name: z.string().optional(),
  link_to_message: z.string().nullable(),
  snippet: z.string().optional(),
  created_at: z.string().nullable(),
  status: z.number().nullable(),
  delivery: z.enum(["sending", "failed", "delivered", "unknown"]).optional(),
  attachments: z.array(z.looseObject(messageRowSchema.shape.attachments.element.shape)),
  unverified: z.boolean().optional(),
});

const scopeSchema = z.enum(["none", "dialog", "client", "project"]);

type Row = z.output<typeof rowSchema>;

function rowOf({ message, client, snippet, unverified }: Hit, view: View): Row {
  const row = messageRow(message, view);
  return {
    ...row,
    dialog_id: message.dialogId ?? null,
    client_id: client?.id ?? null,
    client_name: client && clientName(client),
    link_to_message: row.link_to_message ?? null,
    snippet,
    created_at: row.created_at ?? null,
    status: message.statusCode ?? null,
    delivery: message.author === "operator" ? message.status : undefined,
    attachments: row.attachments.map((attachment, index) => ({ ...message.attachments[index].raw, ...attachment })),
    unverified,
  };
}

function lineOf(row: Row, say: Say, detailed: boolean): string {
  const words = detailed ? row.text : row.snippet ?? preview(row.text, CONCISE_LENGTH);
  const notes = messageNotes({ ...row, status: row.delivery }, say, detailed);
  const isCut = words.startsWith("…") || words.endsWith("…");
  if (detailed || isCut || notes.length > 0) notes.push(`message_id ${row.message_id}`);
  if (row.link_to_message) notes.push(row.link_to_message);
  const body = row.unverified
    ? say({ en: "(text withheld: it could not be checked live)", ru: "(текст не показан: не удалось его проверить)" })
    : quote(words);
  const who = [row.created_at && briefTime(row.created_at), authorOf(row, say)].filter(Boolean).join(" ");
  return withNotes(`- ${who}: ${body}`, notes);
}

/** Each dialog is named once, above its messages. */
function linesOf(rows: Row[], say: Say, detailed: boolean): string[] {
  return [...Map.groupBy(rows, ({ dialog_id }) => dialog_id)].flatMap(([dialogId, group]) => {
    const { client_name: name, client_id: clientId } = group.find(({ client_id }) => client_id) ?? group[0];
    const heading = columns(
      name && quote(name),
      `dialog_id ${dialogId}`,
      detailed && clientId && `client_id ${clientId}`,
    );
    return [heading, ...group.map((row) => lineOf(row, say, detailed))];
  });
}

const WHERE: Record<"dialog" | "client" | "project", Prose> = {
  dialog: { en: "this dialog", ru: "этот диалог" },
  client: { en: "this client's dialogs", ru: "диалоги этого клиента" },
  project: { en: "the whole project", ru: "весь проект" },
};
const FEWER_WORDS: Prose = {
  en: "A message must have every word. Synonyms and misspellings do not match, so try fewer or other words. " +
    "Clients' names and phones are not searched: give those as client_id.",
  ru: "В сообщении должны быть все слова. Синонимы и опечатки не учитываются: попробуйте меньше слов или другие. " +
    "Имя или телефон клиента передавайте в client_id.",
};

export const findMessages: Tool = defineTool({
  name: "find_messages",
  toolset: "conversations",
  title: { en: "Search messages", ru: "Поиск сообщений" },
  description: {
    en: "Search all messages by words, order or phone number, date or delivery status. " +
      "To read a dialog, use read_conversation_thread.",
    ru: "Поиск по всем сообщениям: слова, номер заказа или телефона, дата, статус доставки. " +
      "Чтобы прочитать диалог, есть read_conversation_thread.",
  },
  input: {
    query: param(z.string().max(500).optional(), {
      en: "All words must occur, in any form. No operators",
      ru: "Нужны все слова, в любой форме. Операторов нет",
    }),
    dialog_id: z.string().optional(),
    client_id: param(z.string().optional(), { en: "Or name, phone", ru: "Или имя, телефон" }),
    channel: param(z.string().optional(), { en: "Name, type or id", ru: "Название, тип или id" }),
    only_active: param(z.boolean().default(false), { en: "Active channels only", ru: "Только активные каналы" }),
    since: param(z.string().optional(), { en: "Date, today, yesterday, 24h", ru: "Дата, today, yesterday, 24h" }),
    until: param(z.string().optional(), { en: "As since; inclusive", ru: "Как since; включительно" }),
    author: param(z.enum(["client", "operator"]).optional(), undefined, { aliases: { customer: "client" } }),
    status: z.enum(["failed", "sending", "delivered"]).optional(),
    limit: limit(50, 100),
    page,
    cursor,
    response_format: responseFormat,
  },
  output: z.object({
    messages: z.array(rowSchema),
    total_returned: z.number(),
    total_matches: z.number().optional(),
    total_api_items: z.number().nullable(),
    page: z.number(),
    has_more: z.boolean(),
    next_page: z.number().nullable(),
    next_cursor: z.string().nullable(),
    search_scope: scopeSchema,
    /** The place and the filters as they were understood. */
    searched: z.string(),
    since: z.string().optional(),
    until: z.string().optional(),
    coverage: coverageSchema,
    untrusted_text: z.string(),
    hint: z.string().optional(),
  }),

  async run(args, context) {
    const { dialog_id: dialogId, client_id: who, only_active: onlyActive, author, status } = args;
    const text = fold(args.query ?? "") || undefined;
    const found = Promise.all([
      readRange(context, args),
      args.channel === undefined ? undefined : findChannel(context.api, args.channel),
      who === undefined || looksLikeId(who) ? undefined : findClientToRead(context, who),
    ]).then(async ([range, channel, client]) => {
      const clientId = client?.id ?? who;
      const leftOut = channel && await channelsLeftOut(context.api, args.channel!, channel);
      const filters = { text, dialogId, clientId, channelId: channel?.id, onlyActive, author, status };
      // The dates count as typed, since "24h" names another moment in each call.
      const scope = ["messages", filters, args.since, args.until];
      return {
        range,
        channel,
        client,
        leftOut,
        ...await searchMessages(context, { ...filters, ...range, scope }, args),
      };
    });
    const [view, { range, channel, client, leftOut, hits, cursorAfter, mayRepeat, matches, total, coverage }] =
      await Promise.all([
        loadView(context),
        found,
      ]);
    const { say } = context;
    const where: keyof typeof WHERE = dialogId ? "dialog" : who ? "client" : "project";
    const period = echoRange(range, view);
    const searched = [
      !channel || where !== "project" ? say(WHERE[where]) : undefined,
      dialogId && who && say({ en: "if it is this client's", ru: "если он принадлежит этому клиенту" }),
      client && quote(clientName(client)),
      channel && `${say({ en: "channel", ru: "канал" })} ${label(channel.name)}`,
      onlyActive && !channel && say({ en: "active channels", ru: "активные каналы" }),
      text && `query ${quote(args.query!.trim())}`,
      author && `author ${author}`,
      status && `status ${status}`,
      period.since && `${say({ en: "from", ru: "с" })} ${briefTime(period.since)}`,
      period.until && `${say({ en: "to", ru: "по" })} ${briefTime(period.until)}`,
      !period.since && !period.until && say({ en: "all dates", ru: "за всё время" }),
    ].filter(Boolean).join(", ");
    const isFirst = args.page === 1 && !args.cursor;
    const hint = sentences(
      client?.doubt,
      leftOut,
      mayRepeat && MAY_REPEAT,
      text && hits.length === 0 && isFirst && coverage.complete && FEWER_WORDS,
    );
    const rows = hits.map((hit) => rowOf(hit, view));
    return new Rows(rows.length, (kept) => {
      const next = cursorAfter(kept);
      return {
        messages: rows.slice(0, kept),
        total_returned: kept,
        total_matches: matches,
        total_api_items: total ?? null,
        page: args.page,
        has_more: next !== undefined,
        next_page: next !== undefined && kept === args.limit && !args.cursor ? args.page + 1 : null,
        next_cursor: next ?? null,
        search_scope: text ? where : "none" as const,
        searched,
        ...period,
        coverage: describeCoverage(coverage, view.zone, say),
        untrusted_text: say(UNTRUSTED),
        hint: say(hint) || undefined,
      };
    });
  },

  render({ messages, total_matches: matches, next_cursor: next, searched, coverage }, { args, say, detailed }) {
    const count = `${messages.length}${matches !== undefined && matches > messages.length ? ` / ${matches}` : ""}`;
    const none = !coverage.complete
      ? { en: "No messages found in the part that was searched.", ru: "В просмотренной части сообщений не найдено." }
      : args.cursor || args.page > 1
      ? { en: "The results end before this page.", ru: "Результаты заканчиваются раньше этой страницы." }
      : { en: "No messages found.", ru: "Сообщений не найдено." };
    return lines(
      messages.length > 0 ? `${say({ en: "Messages", ru: "Сообщений" })}: ${count}. ${say(UNTRUSTED)}` : say(none),
      `${say({ en: "Searched", ru: "Поиск" })}: ${searched}.`,
      renderCoverage(coverage, say),
      ...linesOf(messages, say, detailed),
      next && `${say({ en: "There is more", ru: "Есть ещё" })}: cursor ${next}`,
    );
  },
});
