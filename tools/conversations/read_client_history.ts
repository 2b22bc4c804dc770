import * as z from "zod";
import { type Prose, sentences } from "../../lib/i18n/prose.ts";
import { type ClientThread, dialogOfThread, readClientThreads } from "../../lib/inbox/client_dialogs.ts";
import { clientName, findClientToRead } from "../../lib/inbox/clients.ts";
import { dialogStatusSchema, label, statusOf, statusWord } from "../../lib/inbox/dialog_row.ts";
import { messageLines, messageRow, messageRowSchema, UNTRUSTED } from "../../lib/inbox/message_row.ts";
import { explainTruncation } from "../../lib/inbox/paging.ts";
import { Parts } from "../../lib/inbox/parts.ts";
import { AFTER_ANY_TIME, type Ranking, sliceOf } from "../../lib/inbox/ranked.ts";
import { READ_WHOLE } from "../../lib/inbox/thread_page.ts";
import { MAY_REPEAT } from "../../lib/inbox/trail.ts";
import { loadView } from "../../lib/inbox/view.ts";
import { defineTool, Rows, type Tool } from "../../lib/mcp/define_tool.ts";
import { cursor, limit, param, responseFormat } from "../../lib/mcp/params.ts";
import { columns, lines } from "../../lib/text/lines.ts";
import { quote } from "../../lib/text/quote.ts";
import { clientParam } from "../params.ts";

const TEXT_LENGTH = 1000;

const READ_ON: Prose = {
  en: "read_conversation_thread reads a dialog back to its first message.",
  ru: "Диалог до самого первого сообщения покажет read_conversation_thread.",
};

const LATEST_FIRST: Ranking<ClientThread> = {
  keyOf: ({ dialogId }) => dialogId,
  rankOf: ({ messages: [last] }) => last ? last.createdAt ?? 0 : AFTER_ANY_TIME,
  movedAt: ({ messages }) => messages.at(0)?.createdAt,
};

export const readClientHistory: Tool = defineTool({
  name: "read_client_history",
  toolset: "conversations",
  title: { en: "Read a client's history", ru: "История клиента" },
  description: {
    en: "The last messages of one client's dialogs in all channels, however old. " +
      "For one dialog in full use read_conversation_thread.",
    ru: "Последние сообщения в диалогах одного клиента во всех каналах, любой давности. " +
      "Один диалог целиком покажет read_conversation_thread.",
  },
  input: {
    client: clientParam(z.string()),
    dialogs_limit: limit(3, 5),
    messages_per_dialog: limit(10, 20),
    page: param(z.int().min(1).default(1), { en: "Higher: older dialogs", ru: "Чем больше, тем старше диалоги" }),
    cursor,
    response_format: responseFormat,
  },
  output: z.object({
    untrusted_text: z.string(),
    client_id: z.string(),
    client_name: z.string(),
    dialogs_returned: z.number(),
    dialogs_total: z.number(),
    has_more: z.boolean(),
    next_cursor: z.string().optional(),
    partial_errors: z.array(z.string()),
    dialogs: z.array(z.object({
      link_to_dialog: z.string().optional(),
      dialog_id: z.string(),
      appeal_id: z.string(),
      status: dialogStatusSchema.optional(),
      is_unanswered: z.boolean().optional(),
      last_message_at: z.string().optional(),
      channel: z.string(),
      messages_count: z.number(),
      messages_total: z.number(),
      messages: z.array(messageRowSchema),
    })),
    hint: z.string(),
  }),

  async run({ client: input, dialogs_limit: size, messages_per_dialog: perDialog, page, cursor }, ctx) {
    const { api, say } = ctx;
    const viewing = loadView(ctx);
    viewing.catch(() => {});
    const client = await findClientToRead(ctx, input);
    const { threads, truncated } = await readClientThreads(api, client.id);
    const order = { ...LATEST_FIRST, scope: ["history", client.id] };
    const { rows: shown, cursorAfter, mayRepeat } = sliceOf(api, threads, order, { limit: size, page, cursor });
    const parts = new Parts();
    const [view, details] = await Promise.all([
      viewing,
      Promise.all(shown.map((thread, index) => parts.read(`dialogs[${index}].status`, dialogOfThread(api, thread)))),
    ]);

    // To fit, dialogs are left for the next call. Only a dialog that is too large alone loses its older messages.
    return new Rows(perDialog + Math.max(0, shown.length - 1), (room) => {
      const kept = Math.min(room, perDialog);
      const dialogs = shown.slice(0, room - kept + 1).map(({ dialogId, messages }, index) => {
        const [dialog, last] = [details[index], messages.at(0)];
        const appealId = dialog?.appealId ?? last?.sessionId ?? dialogId;
        const channel = dialog?.channel ?? last?.channel;
        const rows = messages.slice(0, kept).map((message) => messageRow(message, view, appealId, TEXT_LENGTH));
        return {
          link_to_dialog: view.dialogLink(appealId),
          dialog_id: dialogId,
          appeal_id: appealId,
          status: dialog && statusOf(dialog),
          is_unanswered: dialog && dialog.isOpen && dialog.isUnanswered,
          last_message_at: view.time(last?.createdAt),
          channel: channel?.name ?? channel?.id ?? "",
          messages_count: rows.length,
          messages_total: messages.length,
          messages: rows.reverse(),
        };
      });
      const next = cursorAfter(dialogs.length);
      const hint = sentences(
        client.doubt,
        mayRepeat && MAY_REPEAT,
        kept < perDialog &&
          { en: "Older messages were left out to fit.", ru: "Более ранние сообщения не поместились." },
        READ_ON,
        dialogs.some(({ messages }) => messages.some((message) => message.full_text_length)) && READ_WHOLE,
        next &&
          { en: `For older dialogs pass cursor: ${next}`, ru: `Для более ранних диалогов передайте cursor: ${next}` },
      );
      return {
        untrusted_text: say(UNTRUSTED),
        client_id: client.id,
        client_name: clientName(client),
        dialogs_returned: dialogs.length,
        dialogs_total: threads.length,
        has_more: next !== undefined,
        next_cursor: next,
        partial_errors: [...truncated ? [say(explainTruncation(truncated))] : [], ...parts.explain(say)],
        dialogs,
        hint: say(hint),
      };
    });
  },

  render(result, { say, detailed }) {
    const count = `${result.dialogs_returned}/${result.dialogs_total}`;
    return lines(
      result.untrusted_text,
      columns(
        quote(result.client_name),
        say({ en: `dialogs: ${count}`, ru: `диалогов: ${count}` }),
        detailed && `client_id ${result.client_id}`,
      ),
      ...result.partial_errors,
      ...result.dialogs.flatMap((dialog) => [
        `\n## ${
          columns(
            label(dialog.channel),
            dialog.status && statusWord(dialog.status, dialog.is_unanswered, say),
            `${say({ en: "messages", ru: "сообщений" })}: ${dialog.messages_count}/${dialog.messages_total}`,
            `dialog_id ${dialog.dialog_id}`,
            dialog.link_to_dialog,
          )
        }`,
        ...messageLines(dialog.messages, say, detailed),
      ]),
    );
  },
});
