// From filters as a person names them to one page of dialogs.
import { type Prose, sentences } from "../i18n/prose.ts";
import type { Gap } from "../mirror/mod.ts";
import type { Dialog, TeletypeApi } from "../teletype/mod.ts";
import { fold } from "../text/fold.ts";
import { findClientToRead } from "./clients.ts";
import type { InboxContext } from "./context.ts";
import {
  clientDialogs,
  type DialogCriteria,
  type DialogListing,
  type DialogScope,
  findAssignee,
  listDialogs,
  scanDialogs,
} from "./dialogs.ts";
import { channelsLeftOut, checkChannelType, findCategory, findChannel, findTag } from "./lookup.ts";
import { LookupError } from "./match.ts";
import type { Slice, Wanted } from "./paging.ts";
import { measureWaits, readQueue, type Waiting, type Waits } from "./queue.ts";
import { AFTER_ANY_TIME, sliceOf } from "./ranked.ts";
import { readRange } from "./view.ts";

export interface NamedFilters {
  status: "unanswered" | "open" | "close" | "all";
  channel?: string;
  channelType?: string;
  tags?: string[];
  operator?: string;
  client?: string;
  category?: string;
  query?: string;
  since?: string;
  until?: string;
  sort: "recent" | "longest_wait";
}

export interface Conversations {
  slice: Omit<Slice<Dialog>, "first">;
  filter: DialogScope & DialogCriteria;
  clientId?: string;
  totalUnanswered?: number;
  /** When sorted by them, by dialog id. */
  waits?: Map<string, Waiting>;
  /** Why some dialogs or threads were not read, so that the order may be wrong. */
  gap?: Gap;
  notices: Prose[];
}

/** A tag that does not exist is left out with a notice, as long as another one does. */
async function findKnownTagIds(api: TeletypeApi, names: string[], notices: Prose[]): Promise<string[]> {
  const outcomes = await Promise.allSettled(names.map((name) => findTag(api, name)));
  const ids = outcomes.flatMap((outcome) => outcome.status === "fulfilled" ? outcome.value.id : []);
  for (const error of outcomes.flatMap((outcome) => outcome.status === "rejected" ? [outcome.reason] : [])) {
    if (ids.length === 0 || !(error instanceof LookupError) || error.reason !== "unknown") throw error;
    const leftOut = { en: "It was left out of the filter.", ru: "Он исключён из фильтра." };
    notices.push(sentences(error.prose, leftOut));
  }
  return ids;
}

async function findCriteria(api: TeletypeApi, named: NamedFilters): Promise<DialogCriteria> {
  const [operatorId, category] = await Promise.all([
    named.operator ? findAssignee(api, named.operator) : undefined,
    named.category ? findCategory(api, named.category) : undefined,
    named.channelType && checkChannelType(api, fold(named.channelType)),
  ]);
  return { operatorId, categoryId: category?.id, query: named.query };
}

/** What a cursor is tied to: the filters, in whatever order and letter case they were given. */
function spellingOf(named: NamedFilters): unknown {
  return Object.fromEntries(Object.entries(named).map(([key, value]) => [key, value && fold(String(value))]));
}

type Listing = Pick<Conversations, "slice" | "totalUnanswered" | "waits" | "gap"> & { caveat?: Prose };

/** Those who wait come first, from the longest wait down, and then the others by their last message. */
function sliceByWait(
  api: TeletypeApi,
  dialogs: readonly Dialog[],
  waits: Conversations["waits"],
  wanted: Wanted & { typed: unknown },
): Conversations["slice"] {
  const rankOf = ({ id, lastMessageAt }: Dialog): number =>
    waits?.has(id) ? AFTER_ANY_TIME - waits.get(id)!.since : lastMessageAt ?? 0;
  const rows = dialogs.toSorted((a, b) => rankOf(b) - rankOf(a) || (a.id < b.id ? -1 : 1));
  const order = { scope: wanted.typed, keyOf: ({ id }: Dialog) => id, rankOf };
  return sliceOf(api, rows, { ...order, movedAt: ({ lastMessageAt }) => lastMessageAt }, wanted);
}

function byDialog({ waiting }: Waits): Map<string, Waiting> {
  return new Map(waiting.map((wait) => [wait.dialog.id, wait]));
}

async function listRecent(api: TeletypeApi, listing: DialogListing): Promise<Listing> {
  const slice = await listDialogs(api, listing);
  return { slice, totalUnanswered: slice.first.totalUnanswered };
}

async function listByWait(ctx: InboxContext, listing: DialogListing): Promise<Listing> {
  const { api } = ctx;
  const { scope, criteria, onProgress } = listing;
  const queue = await readQueue(ctx, { scope, criteria, onlyFlagged: scope.status === "unanswered" });
  const waits = byDialog(queue);
  const { gap, caveat } = queue.coverage;
  const found = { waits, totalUnanswered: queue.totalUnanswered, gap, caveat };
  const slice = sliceByWait(api, queue.open, waits, listing);
  // Closed dialogs come after every wait, so they are read only for a page that gets that far.
  const isAllWaits = slice.rows.every(({ id }) => waits.has(id)) && slice.cursorAfter(slice.rows.length) !== undefined;
  if (scope.status !== "all" || isAllWaits) return { ...found, slice };
  const closed = await scanDialogs(api, { ...scope, status: "closed" }, criteria, { onProgress });
  const all = new Map([...closed.rows, ...queue.open].map((dialog) => [dialog.id, dialog]));
  const truncated = closed.complete ? undefined : closed;
  return { ...found, slice: { ...sliceByWait(api, [...all.values()], waits, listing), truncated } };
}

async function listOfClient(ctx: InboxContext, id: string, byWait: boolean, listing: DialogListing): Promise<Listing> {
  const { rows, truncated } = await clientDialogs(ctx.api, id, { ...listing.scope, ...await listing.criteria });
  const measured = byWait ? await measureWaits(ctx, rows) : undefined;
  const waits = measured && byDialog(measured);
  const { gap, caveat } = measured?.coverage ?? {};
  return { slice: { ...sliceByWait(ctx.api, rows, waits, listing), truncated }, waits, gap, caveat };
}

export async function findConversations(
  ctx: InboxContext,
  named: NamedFilters,
  wanted: Wanted,
): Promise<Conversations> {
  const { api } = ctx;
  const notices: Prose[] = [];
  const finding = findCriteria(api, named);
  // Its failure is met below, once the first request for dialogs is out.
  finding.catch(() => {});
  const [channel, tagIds, client, range] = await Promise.all([
    named.channel ? findChannel(api, named.channel) : undefined,
    named.tags && findKnownTagIds(api, named.tags, notices),
    named.client ? findClientToRead(ctx, named.client) : undefined,
    readRange(ctx, named),
  ]);
  const leftOut = channel && await channelsLeftOut(api, named.channel!, channel);
  if (leftOut) notices.push(leftOut);
  if (client?.doubt) notices.push(client.doubt);
  const scope: DialogScope = {
    status: named.status === "close" ? "closed" : named.status,
    channelId: channel?.id,
    channelType: named.channelType && fold(named.channelType),
    tagIds,
  };
  const criteria = finding.then((found) => ({ ...found, ...range }));
  const typed = ["dialogs", spellingOf(named)];
  const onProgress = (read: number, total: number | undefined): void =>
    ctx.progress({ en: `Dialogs read: ${read}/${total ?? "?"}`, ru: `Прочитано диалогов: ${read}/${total ?? "?"}` });

  const listing = { ...wanted, typed, scope, criteria, since: range.since, onProgress };
  const byWait = named.sort === "longest_wait" && scope.status !== "closed";
  const [{ caveat, ...listed }, found] = await Promise.all([
    client
      ? listOfClient(ctx, client.id, byWait, listing)
      : byWait
      ? listByWait(ctx, listing)
      : listRecent(api, listing),
    criteria,
  ]);
  if (caveat) notices.push(caveat);
  return { ...listed, filter: { ...scope, ...found }, clientId: client?.id, notices };
}
