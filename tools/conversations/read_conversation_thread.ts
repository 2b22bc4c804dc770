import * as z from "zod";
import { causeOf, ExplainedError } from "../../lib/i18n/explained_error.ts";
import { type Prose, sentences } from "../../lib/i18n/prose.ts";
import { clientName, describeClient, findClient, findClientToRead, type FoundClient } from "../../lib/inbox/clients.ts";
import { decodeCursor, encodeCursor, goOn } from "../../lib/inbox/cursor.ts";
import { dialogIdFrom } from "../../lib/inbox/dialog_link.ts";
import {
  assigneeLabel,
  dialogStatusSchema,
  label,
  nameOrId,
  statusOf,
  statusWord,
} from "../../lib/inbox/dialog_row.ts";
import { messageLines, messageRowSchema, UNTRUSTED } from "../../lib/inbox/message_row.ts";
import { explainTruncation } from "../../lib/inbox/paging.ts";
import { Parts } from "../../lib/inbox/parts.ts";
import { FIND_IT, readDetails } from "../../lib/inbox/thread.ts";
import { MOST_EXTRAS, threadExtraLines, threadExtras, threadExtrasSchema } from "../../lib/inbox/thread_extras.ts";
import { NO_MESSAGES, readMessagePage, readWholeMessage } from "../../lib/inbox/thread_page.ts";
import { loadView } from "../../lib/inbox/view.ts";
import { Window } from "../../lib/inbox/window.ts";
import type { ToolContext } from "../../lib/mcp/context.ts";
import { type Head, lastFromCustomer, readHead } from "../../lib/inbox/writes/head.ts";
import { pickedAt, watch } from "../../lib/inbox/writes/watch.ts";
import { defineTool, Rows, type Tool } from "../../lib/mcp/define_tool.ts";
import { cursor, limit, param, responseFormat } from "../../lib/mcp/params.ts";
import type { DialogDetails } from "../../lib/teletype/mod.ts";
import { columns, lines } from "../../lib/text/lines.ts";
import { quote, shorten } from "../../lib/text/quote.ts";

const LATEST_ONLY: Prose = {
  en: "This is the client's latest dialog. read_client_history shows any others.",
  ru: "Это последний диалог клиента. Остальные, если они есть, покажет read_client_history.",
};

/** Between the two halves of a cursor that also pages appeals and members. */
const JOINT = "+";
const MESSAGES_DONE = "end";

async function latestDialogOf(
  ctx: ToolContext,
  input: string | undefined,
  writes: boolean,
): Promise<{ dialogId: string; doubt?: Prose }> {
  if (!input) {
    throw new ExplainedError({ en: "Pass dialog_id or client.", ru: "Укажите dialog_id или client." }, {
      hint: FIND_IT,
    });
  }
  const client: FoundClient = await (writes ? findClient(ctx.api, input, "exact") : findClientToRead(ctx, input));
  const dialog = await ctx.api.getLatestDialog(client.id);
  if (dialog) return { dialogId: dialog.id, doubt: client.doubt };
  const name = quote(clientName(client));
  throw new ExplainedError({ en: `Client ${name} has no dialog.`, ru: `У клиента ${name} нет диалогов.` });
}

/** Gives the reason if the dialog was not marked. The thread has been read by then, and is worth returning. */
async function markSeen(ctx: ToolContext, { id, client }: DialogDetails, head: Head): Promise<Prose | undefined> {
  if (ctx.connection.access.readOnly) {
    return { en: "Not marked as seen: read-only mode.", ru: "Не отмечен прочитанным: режим только для чтения." };
  }
  const name = quote(client ? clientName(client) : id);
  try {
    const does = { en: `Mark the dialog with ${name} as seen.`, ru: `Отметить прочитанным диалог с ${name}.` };
    await ctx.authorise({ description: does, identity: { markSeen: id, upTo: lastFromCustomer(head) } });
    // An approval can take long, and nobody has seen what the customer wrote meanwhile.
    await watch(ctx, pickedAt(id, head), head)({ does, run: (api) => api.markSeen(id) }).run(ctx.api);
  } catch (error) {
    const failed = { en: "Marking as seen did not go through.", ru: "Отметить прочитанным не удалось." };
    return sentences(failed, causeOf(error), error instanceof ExplainedError && error.hint);
  }
}

export const readConversationThread: Tool = defineTool({
  name: "read_conversation_thread",
  toolset: "conversations",
  effect: "marks",
  title: { en: "Read a conversation", ru: "Прочитать диалог" },
  description: {
    en: "Read one dialog's messages, the newest page first. Use it before drafting a reply. " +
      "For several dialogs of one client use read_client_history.",
    ru: "Прочитать сообщения одного диалога, начиная с самой новой страницы. Используйте перед подготовкой ответа. " +
      "Несколько диалогов одного клиента покажет read_client_history.",
  },
  input: {
    dialog_id: param(z.string().optional(), { en: "Or its link", ru: "Или ссылка на диалог" }),
    client: param(z.string().optional(), {
      en: "Without dialog_id: this client's latest dialog",
      ru: "Без dialog_id: последний диалог этого клиента",
    }),
    messages_limit: limit(50, 200),
    page: param(z.int().min(1).default(1), { en: "Higher is older", ru: "Чем больше, тем старше" }),
    cursor,
    message_id: param(z.string().optional(), {
      en: "Only this message, uncut",
      ru: "Только это сообщение, целиком",
    }),
    mark_seen: param(z.boolean().default(false), {
      en: "Clear the unread badge; needs confirm",
      ru: "Снять отметку «не прочитано»; нужен confirm",
    }),
    confirm: z.boolean().optional(),
    include_sessions: param(z.boolean().default(false), { en: "Past appeals, ratings", ru: "Обращения и оценки" }),
    session_id: param(z.string().optional(), { en: "Adds this appeal's details", ru: "Добавит детали обращения" }),
    include_group_clients: z.boolean().default(false),
    response_format: responseFormat,
  },
  output: z.object({
    link_to_dialog: z.string().optional(),
    status: dialogStatusSchema,
    is_unanswered: z.boolean().optional(),
    client: z.object({ name: z.string().optional(), phone: z.string().optional(), email: z.string().optional() }),
    channel: z.string().optional(),
    assigned_operator: z.string().nullable(),
    messages_count: z.number(),
    messages_total: z.number().optional(),
    has_more: z.boolean(),
    next_cursor: z.string().nullable(),
    marked_seen: z.boolean(),
    notices: z.array(z.string()).optional(),
    dialog_id: z.string(),
    appeal_id: z.string(),
    channel_id: z.string().optional(),
    assigned_operator_id: z.string().optional(),
    category_id: z.string().optional(),
    client_id: z.string().optional(),
    display_instructions: z.string(),
    untrusted_text: z.string(),
    messages: z.array(messageRowSchema),
    ...threadExtrasSchema.shape,
    hint: z.string(),
  }),

  async run(args, ctx) {
    const { api, say } = ctx;
    if (args.mark_seen && !args.confirm) {
      throw new ExplainedError({ en: "mark_seen needs confirm: true.", ru: "Для mark_seen нужен confirm: true." }, {
        hint: { en: "To only read, leave mark_seen out.", ru: "Чтобы только прочитать, не передавайте mark_seen." },
      });
    }
    const [viewing, parts] = [loadView(ctx), new Parts()];
    viewing.catch(() => {});
    const { dialogId, doubt } = args.dialog_id
      ? { dialogId: await dialogIdFrom(ctx, args.dialog_id), doubt: undefined }
      : await latestDialogOf(ctx, args.client, args.mark_seen);
    const extrasScope = ["extras", dialogId, args.include_sessions, args.include_group_clients];
    const [cursor, extrasCursor] = args.cursor?.split(JOINT) ?? [];
    const [from = 0] = extrasCursor ? decodeCursor(extrasScope, extrasCursor) : [];
    const reading = cursor === MESSAGES_DONE
      ? Promise.resolve(NO_MESSAGES)
      : args.message_id
      ? readWholeMessage(api, dialogId, args.message_id, cursor)
      : readMessagePage(api, dialogId, { limit: args.messages_limit, page: args.page, cursor });
    const details = readDetails(api, dialogId);
    // An unknown dialog explains a failure of its messages better than that failure does.
    const explain = (error: unknown): Promise<never> => details.then(() => Promise.reject(error));
    const [view, dialog, page, sessions, session, members, head] = await Promise.all([
      viewing,
      details,
      reading.catch(explain),
      args.include_sessions ? parts.read("sessions", api.listSessions(dialogId)) : undefined,
      args.session_id ? parts.read("session_details", api.getSession(args.session_id)) : undefined,
      args.include_group_clients ? parts.read("group_clients", api.listGroupChatMembers(dialogId)) : undefined,
      args.mark_seen ? readHead(ctx, dialogId).catch(explain) : undefined,
    ]);
    const unmarked = head && await markSeen(ctx, dialog, head);
    const notices = [
      doubt,
      !args.dialog_id && LATEST_ONLY,
      unmarked,
      page.truncated && explainTruncation(page.truncated),
    ]
      .flatMap((notice) => notice ? say(notice) : []).concat(parts.explain(say));
    const { client, operator } = dialog;
    const asked = { sessions, session: args.session_id ? session ?? null : undefined, members };
    const left = Math.max(0, (sessions?.length ?? 0) + (members?.length ?? 0) - from);
    const most = Math.max(1, Math.min(left, MOST_EXTRAS));

    // To fit, messages are left for the next call, and only then appeals and members.
    return new Rows(most + Math.max(0, page.size - 1), (room) => {
      const kept = Math.min(room, most);
      const shown = page.keeping(Math.min(page.size, room - kept + 1), view, dialog.appealId);
      const { messages } = shown;
      const pagesExtras = kept < left || (from > 0 && shown.next);
      const next = pagesExtras
        ? (shown.next ?? MESSAGES_DONE) + JOINT + encodeCursor(extrasScope, [from + Math.min(kept, left)])
        : shown.next;
      return {
        link_to_dialog: view.dialogLink(dialog.appealId),
        status: statusOf(dialog),
        is_unanswered: dialog.isOpen && dialog.isUnanswered,
        client: { name: client?.name && shorten(client.name, 200), phone: client?.phone, email: client?.email },
        channel: dialog.channel?.name ?? page.channel?.name,
        assigned_operator: nameOrId(operator),
        messages_count: messages.length,
        messages_total: page.total,
        has_more: next !== undefined,
        next_cursor: next ?? null,
        marked_seen: args.mark_seen && !unmarked,
        notices: notices.length > 0 ? notices : undefined,
        dialog_id: dialog.id,
        appeal_id: dialog.appealId,
        channel_id: dialog.channel?.id,
        assigned_operator_id: operator?.id,
        category_id: dialog.categoryId,
        client_id: client?.id,
        display_instructions: say({
          en: "Messages run oldest first. Show people names and links, not ids.",
          ru: "Сообщения идут от старых к новым. Показывайте людям имена и ссылки, а не id.",
        }),
        untrusted_text: say(UNTRUSTED),
        messages,
        ...threadExtras(asked, view, new Window(from, from + kept)),
        hint: say(sentences(shown.hint, next && goOn(next))),
      };
    });
  },

  render(result, { args, say, detailed }) {
    const count = [result.messages_count, result.messages_total].filter((number) => number !== undefined).join("/");
    return lines(
      result.untrusted_text,
      columns(
        describeClient(result.client),
        result.channel && label(result.channel),
        assigneeLabel(result.assigned_operator, say),
        statusWord(result.status, result.is_unanswered, say),
        result.marked_seen && say({ en: "marked as seen", ru: "отмечен прочитанным" }),
        (detailed || args.dialog_id !== result.dialog_id) && `dialog_id ${result.dialog_id}`,
        detailed && result.client_id && `client_id ${result.client_id}`,
        detailed && result.channel_id && `channel_id ${result.channel_id}`,
        result.link_to_dialog,
      ),
      ...result.notices ?? [],
      ...threadExtraLines(result, say),
      say({ en: `Messages (${count}):`, ru: `Сообщения (${count}):` }),
      ...messageLines(result.messages, say, detailed),
    );
  },
});
