import * as z from "zod";
import { ExplainedError } from "../../lib/i18n/explained_error.ts";
import { describeClient } from "../../lib/inbox/clients.ts";
import { UNTRUSTED } from "../../lib/inbox/message_row.ts";
import { explainTruncation, readSlice } from "../../lib/inbox/paging.ts";
import { phoneNeedle } from "../../lib/inbox/phone.ts";
import { MAY_REPEAT } from "../../lib/inbox/trail.ts";
import { defineTool, Rows, type Tool } from "../../lib/mcp/define_tool.ts";
import { cursor, limit, page, param } from "../../lib/mcp/params.ts";
import type { Client } from "../../lib/teletype/mod.ts";
import { columns, lines } from "../../lib/text/lines.ts";
import { quote, shorten } from "../../lib/text/quote.ts";

/** Teletype drops whatever is no digit, so a name given as a phone would list every client. */
function digitsToFind(phone: string): string {
  if (/\d/.test(phone) && !/[\p{L}@]/u.test(phone)) return phoneNeedle(phone);
  const typed = quote(shorten(phone, 100));
  throw new ExplainedError({ en: `${typed} is not a phone number.`, ru: `${typed} — не номер телефона.` }, {
    hint: {
      en: "lookup_client_profile finds a client by name or e-mail.",
      ru: "По имени или e-mail клиента найдёт lookup_client_profile.",
    },
  });
}

export const listClients: Tool = defineTool({
  name: "list_clients",
  toolset: "conversations",
  title: { en: "List clients", ru: "Список клиентов" },
  description: {
    en: "Page through clients, or find whose a phone number is. Creates nothing. " +
      "For a name or e-mail use lookup_client_profile.",
    ru: "Постраничный список клиентов или поиск владельца номера телефона. Ничего не создаёт. " +
      "По имени или e-mail ищет lookup_client_profile.",
  },
  input: {
    phone: param(z.string().max(100).optional(), { en: "Whole or part", ru: "Целиком или часть" }),
    page,
    limit: limit(20, 100),
    cursor,
  },
  output: z.object({
    untrusted_text: z.string(),
    clients: z.array(z.object({
      client_id: z.string(),
      name: z.string().nullable(),
      phone: z.string().nullable(),
      email: z.string().nullable(),
    })),
    total_returned: z.number(),
    total_items: z.number().nullable(),
    page: z.number(),
    has_more: z.boolean(),
    next_page: z.number().nullable(),
    next_cursor: z.string().nullable(),
    notices: z.array(z.string()).optional(),
  }),

  async run(args, { api, say }) {
    const phone = args.phone && digitsToFind(args.phone);
    const { rows, first, truncated, mayRepeat, cursorAfter } = await readSlice<Client>(api, {
      scope: ["clients", phone],
      read: (api, paging) => api.listClients({ phone, ...paging }),
    }, args);
    const notices = [truncated && explainTruncation(truncated), mayRepeat && MAY_REPEAT].flatMap((note) =>
      note ? say(note) : []
    );
    const field = (text: string | undefined): string | null => text ? shorten(text, 320) : null;
    return new Rows(rows.length, (kept) => {
      const next = cursorAfter(kept) ?? null;
      return {
        untrusted_text: say(UNTRUSTED),
        clients: rows.slice(0, kept).map(({ id, name, phone, email }) => (
          { client_id: id, name: field(name), phone: field(phone), email: field(email) }
        )),
        total_returned: kept,
        total_items: first.total ?? null,
        page: args.page,
        has_more: next !== null,
        // After a short page, the next page number would skip rows.
        next_page: next && !args.cursor && kept === args.limit ? args.page + 1 : null,
        next_cursor: next,
        notices: notices.length > 0 ? notices : undefined,
      };
    });
  },

  render({ clients, total_items: total, next_cursor: next, notices = [], untrusted_text }, { say }) {
    const count = total === null ? clients.length : `${clients.length}/${total}`;
    return lines(
      say({ en: `Clients: ${count}.`, ru: `Клиентов: ${count}.` }),
      ...notices,
      clients.length > 0 && untrusted_text,
      ...clients.map((client) => `- ${columns(describeClient(client), `client_id ${client.client_id}`)}`),
      next && say({ en: `To go on, pass cursor: ${next}`, ru: `Чтобы продолжить, передайте cursor: ${next}` }),
    );
  },
});
