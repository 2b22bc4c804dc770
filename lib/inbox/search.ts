import type { MessageSelection, Mirror } from "../mirror/mod.ts";
import type { Query } from "../mirror/query.ts";
import { type ClientRef, type Message, type MessageFilter, scan, type TeletypeApi, timeOf } from "../teletype/mod.ts";
import { stripInvisible } from "../text/invisible.ts";
import { shorten } from "../text/quote.ts";
import { findClient } from "./clients.ts";
import type { InboxContext } from "./context.ts";
import { type AnyCoverage, copyingProgress, deliveryCaveat } from "./coverage.ts";
import { decodeCursor, encodeCursor, markOf } from "./cursor.ts";
import { projectMessages } from "./message_list.ts";
import { readSlice, type Slice, type Wanted } from "./paging.ts";
import { sliceOf } from "./ranked.ts";
import { readDetails } from "./thread.ts";
import { isWithin, type TimeRange } from "./time.ts";

const MOST_COUNTED = 1000;
const MOST_RECHECKED = 250;
/** A check can remove a hit, and the one that takes its place needs checking too. */
const CHECK_ROUNDS = 4;
const SNIPPET_LENGTH = 200;
const SNIPPET_LEAD = 60;

interface MessageSearch extends MessageFilter, TimeRange, Pick<MessageSelection, "author" | "status"> {
  text?: string;
  /** Names the search, for cursors. */
  scope: unknown;
}

export interface Hit {
  message: Message;
  client?: ClientRef;
  snippet?: string;
  /** It could not be read live, so it may have been edited or deleted. */
  unverified?: boolean;
}

interface Hits {
  hits: Hit[];
  cursorAfter(count: number): string | undefined;
  mayRepeat?: boolean;
  /** How many match in all. Given on a first page, if it is known and not very large. */
  matches?: number;
  /** Messages in the list that was searched. */
  total?: number;
  coverage: AnyCoverage;
}

function snippetOf(message: Message, query: Query | undefined): string | undefined {
  if (!query) return undefined;
  // Spaced as the searched text is, so that the place of the match carries over.
  const text = stripInvisible(message.text).normalize("NFC").replace(/\s+/g, " ").trim();
  const from = Math.min((query.find(message) ?? 0) - SNIPPET_LEAD, text.length - SNIPPET_LENGTH);
  if (from <= 0) return shorten(text, SNIPPET_LENGTH);
  return `…${shorten(text.slice(from).replace(/^\S{0,20} |^[\udc00-\udfff]/, ""), SNIPPET_LENGTH)}`;
}

function isFiltered({ text, since, until, author, status }: MessageSearch): boolean {
  return [text, since, until, author, status].some((filter) => filter !== undefined);
}

type Matches = (message: Message) => boolean;

/** The API may group a client's messages by dialog, so all are read and put in the order of time. */
async function sliceOfClient(
  api: TeletypeApi,
  filter: MessageFilter,
  { scope, matches }: { scope: unknown; matches: Matches },
  wanted: Wanted,
): Promise<Slice<Message>> {
  const { rows, first, total, complete, error } = await scan<Message>(
    api,
    (api, paging) => api.listMessages({ ...filter, ...paging }),
  );
  const found = rows.filter(matches).sort((a, b) => timeOf(b) - timeOf(a));
  const slice = sliceOf(api, found, { scope, keyOf: ({ id }) => id, rankOf: timeOf, isFixed: true }, wanted);
  return { ...slice, first, truncated: complete ? undefined : { searched: rows.length, total, error } };
}

function sliceLive(api: TeletypeApi, search: MessageSearch, wanted: Wanted, query?: Query): Promise<Slice<Message>> {
  const { dialogId, clientId, channelId, onlyActive, author, status, scope, since } = search;
  const filter = { dialogId, clientId, channelId, onlyActive };
  const matches: Matches = (message) =>
    isWithin(message.createdAt, search) && message.author === (author ?? message.author) &&
    message.status === (status ?? message.status) && (!query || query.find(message) !== undefined);
  if (dialogId !== undefined) {
    return readSlice<Message>(api, {
      scope,
      read: (api, paging) => api.listMessages({ ...filter, ...paging }),
      matches: isFiltered(search) ? matches : undefined,
      timeOf: ({ createdAt }) => createdAt,
      since,
    }, wanted);
  }
  if (clientId !== undefined) return sliceOfClient(api, filter, { scope, matches }, wanted);
  return readSlice(api, projectMessages(filter, scope), wanted);
}

/** One dialog, one client or a plain listing: the API serves these itself, with nothing to copy first. */
async function searchLive(context: InboxContext, search: MessageSearch, wanted: Wanted, query?: Query): Promise<Hits> {
  const { dialogId, clientId } = search;
  const verifiedAt = context.clock.now();
  const { rows, cursorAfter, first, truncated, mayRepeat } = await sliceLive(context.api, search, wanted, query);
  // The API lists no messages for an id that it does not know, and that must not read as "nothing found".
  if (first.total === 0) {
    await Promise.all([dialogId && readDetails(context.api, dialogId), clientId && findClient(context.api, clientId)]);
  }
  const clients = new Map(
    [...first.items, ...rows].flatMap(({ dialogId, client, isGroupChat }) =>
      client && !isGroupChat ? [[dialogId, client]] : []
    ),
  );
  const gap = truncated && {
    cause: truncated.error?.prose ?? { en: "The list is very long.", ru: "Список очень длинный." },
    hint: clientId !== undefined && dialogId === undefined
      ? { en: "Repeat the call, or search one dialog by dialog_id.", ru: "Повторите вызов или ищите по dialog_id." }
      : { en: "Pass next_cursor to go on.", ru: "Чтобы продолжить, передайте next_cursor." },
  };
  return {
    hits: rows.map((message) => ({
      message,
      client: message.client ?? clients.get(message.dialogId),
      snippet: snippetOf(message, query),
    })),
    cursorAfter,
    mayRepeat,
    total: first.total,
    coverage: { complete: !gap, verifiedAt, gap, ...truncated && { messages: truncated.searched, total: first.total } },
  };
}

/** Matches from a cursor's place on. If its message has gone, those of the same second come again rather than be lost. */
function* matchesAfter(mirror: Mirror, selection: MessageSelection, at?: number, mark?: number): Generator<Message> {
  if (at !== undefined) {
    const ties = [...mirror.newestMessages({ ...selection, since: at, until: at + 1 })];
    yield* ties.slice(ties.findIndex(({ id }) => markOf(id) === mark) + 1);
  }
  yield* mirror.newestMessages({ ...selection, until: at ?? selection.until });
}

async function searchMirror(
  context: InboxContext,
  search: MessageSearch,
  wanted: Wanted,
  query?: Query,
): Promise<Hits> {
  const { since, until, author, status, channelId, onlyActive, scope } = search;
  const { limit, page = 1, cursor } = wanted;
  const [at, mark] = cursor ? decodeCursor(scope, cursor) : [];
  const skip = cursor ? 0 : (page - 1) * limit;
  const active = onlyActive && !channelId ? (await context.api.channels()).filter(({ active }) => active) : undefined;
  const channelIds = channelId ? [channelId] : active?.map(({ id }) => id);
  const selection = { since, until, author, status, channelIds, query };

  return await context.mirrors.use(context.api, async (mirror) => {
    const coverage = await mirror.update({
      since,
      skipFailed: true,
      onProgress: copyingProgress(context),
    });
    const select = (): Message[] =>
      matchesAfter(mirror, selection, at, mark).drop(skip).take(MOST_COUNTED + 1).toArray();
    let found = select();
    // A failed message may have been resent. Of very many, only those that bear on this page are read again.
    const failed = status ? matchesAfter(mirror, { ...selection, status: "failed" }, at, mark).toArray() : [];
    const isCountable = failed.length <= MOST_RECHECKED;
    const oldest = isCountable ? 0 : found.at(limit)?.createdAt ?? 0;
    let gap = await mirror.updateFailed(failed.filter((message) => timeOf(message) >= oldest), {});
    if (failed.length > 0) found = select();
    for (let round = 0; round < CHECK_ROUNDS && !gap; round++) {
      if (found.slice(0, limit).every((message) => mirror.isChecked(message))) break;
      gap = await mirror.check(found.slice(0, limit));
      found = select();
    }
    return {
      hits: found.slice(0, limit).map((message) => {
        const client = message.client ?? mirror.dialog(message.dialogId ?? "")?.client;
        if (mirror.isChecked(message)) return { message, client, snippet: snippetOf(message, query) };
        return { message: { ...message, text: "", attachments: [] }, client, unverified: true };
      }),
      cursorAfter(count: number): string | undefined {
        const last = found[count - 1];
        return count < found.length ? encodeCursor(scope, [last.createdAt ?? 0, markOf(last.id)]) : undefined;
      },
      matches: isCountable && found.length <= MOST_COUNTED && coverage.complete && !gap && !cursor && skip === 0
        ? found.length
        : undefined,
      total: coverage.total,
      coverage: {
        ...coverage,
        ...gap && coverage.complete && { complete: false, gap },
        caveat: status && deliveryCaveat(mirror),
      },
    };
  });
}

/** One page of the messages that match, newest first. Whatever it quotes was read live during this call. */
export async function searchMessages(context: InboxContext, search: MessageSearch, wanted: Wanted): Promise<Hits> {
  const query = search.text === undefined ? undefined : (await import("../mirror/query.ts")).parseQuery(search.text);
  const isLive = search.dialogId !== undefined || search.clientId !== undefined || !isFiltered(search);
  return await (isLive ? searchLive : searchMirror)(context, search, wanted, query);
}
