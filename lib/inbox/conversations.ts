// From filters as a person names them to one page of dialogs.
import { ExplainedError } from "../i18n/explained_error.ts";
import { compose, type Prose } from "../i18n/prose.ts";
import type { Gap } from "../mirror/mod.ts";
import type { Dialog, ScanOptions, TeletypeApi } from "../teletype/mod.ts";
import { fold } from "../text/fold.ts";
import { quote, shorten } from "../text/quote.ts";
import { findClient } from "./clients.ts";
import type { InboxContext } from "./context.ts";
import {
  clientDialogs,
  type DialogCriteria,
  type DialogScope,
  findAssignee,
  listDialogs,
  scanDialogs,
} from "./dialogs.ts";
import { findCategory, findChannel, findTag } from "./lookup.ts";
import { LookupError } from "./match.ts";
import { type Slice, sliceOf, type Truncation, type Wanted } from "./paging.ts";
import { measureWaits, type Waiting } from "./queue.ts";
import { readRange } from "./view.ts";

const AFTER_ANY_TIME = 2 ** 46;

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
  slice: Slice<Dialog, unknown>;
  filter: DialogScope & DialogCriteria;
  clientId?: string;
  totalUnanswered?: number;
  /** When sorted by them, by dialog id. */
  waits?: Map<string, Waiting>;
  /** Why some threads were not read, so that the order may be wrong. */
  gap?: Gap;
  notices: Prose[];
}

/** The API answers a type that the project lacks with an empty list, which would read as "no such dialogs". */
async function checkChannelType(api: TeletypeApi, type: string): Promise<void> {
  const typesOn = async (
    source: TeletypeApi,
  ): Promise<(string | undefined)[]> => [...new Set((await source.channels()).map((channel) => channel.type))];
  if ((await typesOn(api)).includes(type)) return;
  const types = await typesOn(api.with({ live: true }));
  if (types.includes(type)) return;
  const [typed, known] = [quote(shorten(type, 100)), types.filter(Boolean).join(", ")];
  throw new ExplainedError({ en: `No channel has the type ${typed}.`, ru: `Нет каналов типа ${typed}.` }, {
    hint: { en: `This project has: ${known}.`, ru: `В проекте есть: ${known}.` },
  });
}

/** A tag that does not exist is left out with a notice, as long as another one does. */
async function findTags(api: TeletypeApi, names: string[], notices: Prose[]): Promise<string[]> {
  const outcomes = await Promise.allSettled(names.map((name) => findTag(api, name)));
  const ids = outcomes.flatMap((outcome) => outcome.status === "fulfilled" ? outcome.value.id : []);
  for (const error of outcomes.flatMap((outcome) => outcome.status === "rejected" ? [outcome.reason] : [])) {
    if (ids.length === 0 || !(error instanceof LookupError) || error.reason !== "unknown") throw error;
    const leftOut = { en: "It was left out of the filter.", ru: "Он исключён из фильтра." };
    notices.push(compose((say) => `${say(error.prose)} ${say(leftOut)}`));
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

interface AllDialogs {
  rows: Dialog[];
  truncated?: Truncation;
  totalUnanswered?: number;
}

async function allDialogs(
  api: TeletypeApi,
  scope: DialogScope,
  criteria: Promise<DialogCriteria>,
  onProgress: ScanOptions<Dialog>["onProgress"],
): Promise<AllDialogs> {
  // The other half of the time is for the threads, which tell the waits.
  const list = await scanDialogs(api, scope, criteria, { onProgress, reserveMs: api.timeLeft() / 2 });
  return { rows: list.rows, truncated: list.complete ? undefined : list, totalUnanswered: list.first.totalUnanswered };
}

interface Order extends Pick<Conversations, "waits" | "gap"> {
  /** The highest comes first. */
  rank(dialog: Dialog): number | undefined;
}

const BY_TIME: Order = { rank: (dialog) => dialog.lastMessageAt };

/** Those who wait come first, from the longest wait down, and then the others by their last message. */
async function byWait(ctx: InboxContext, dialogs: Dialog[]): Promise<Order> {
  const { waiting, coverage } = await measureWaits(ctx, dialogs);
  const waits = new Map(waiting.map((wait) => [wait.dialog.id, wait]));
  const rank = ({ id, lastMessageAt = 0 }: Dialog): number =>
    waits.has(id) ? AFTER_ANY_TIME - waits.get(id)!.since : lastMessageAt;
  return { rank, waits, gap: coverage.gap };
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
    named.tags && findTags(api, named.tags, notices),
    named.client ? findClient(api, named.client) : undefined,
    readRange(ctx, named),
  ]);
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

  if (!client && named.sort === "recent") {
    const [slice, found] = await Promise.all([
      listDialogs(api, { ...wanted, typed, scope, criteria, since: range.since, onProgress }),
      criteria,
    ]);
    return { slice, filter: { ...scope, ...found }, totalUnanswered: slice.first.totalUnanswered, notices };
  }
  const [{ rows, truncated, totalUnanswered }, found] = await Promise.all([
    client
      ? criteria.then((found): Promise<AllDialogs> => clientDialogs(api, client.id, { ...scope, ...found }))
      : allDialogs(api, scope, criteria, onProgress),
    criteria,
  ]);
  const { rank, waits, gap } = named.sort === "recent" ? BY_TIME : await byWait(ctx, rows);
  if (waits) rows.sort((a, b) => rank(b)! - rank(a)! || (a.id < b.id ? -1 : 1));
  const slice = await sliceOf(api, rows, { scope: typed, timeOf: rank, rowsRise: !waits }, wanted);
  const filter = { ...scope, ...found };
  return { slice: { ...slice, truncated }, filter, clientId: client?.id, totalUnanswered, waits, gap, notices };
}
