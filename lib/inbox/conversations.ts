// From filters as a person names them to one page of dialogs.
import { ExplainedError } from "../i18n/explained_error.ts";
import { compose, type Prose } from "../i18n/prose.ts";
import type { Dialog, TeletypeApi } from "../teletype/mod.ts";
import { fold } from "../text/fold.ts";
import { quote, shorten } from "../text/quote.ts";
import { findClient } from "./clients.ts";
import type { InboxContext } from "./context.ts";
import { clientDialogs, type DialogCriteria, type DialogScope, findAssignee, listDialogs } from "./dialogs.ts";
import { findCategory, findChannel, findTag } from "./lookup.ts";
import { LookupError } from "./match.ts";
import { type Slice, sliceOf, type Wanted } from "./paging.ts";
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
}

export interface Conversations {
  slice: Slice<Dialog, unknown>;
  filter: DialogScope & DialogCriteria;
  clientId?: string;
  totalUnanswered?: number;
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

  if (client) {
    const filter = { ...scope, ...await criteria };
    const { rows, truncated } = await clientDialogs(api, client.id, filter);
    const timeOf = (dialog: Dialog): number | undefined => dialog.lastMessageAt;
    const slice = await sliceOf(api, rows, { scope: typed, timeOf, rowsRise: true }, wanted);
    return { slice: { ...slice, truncated }, filter, clientId: client.id, notices };
  }
  const onProgress = (read: number, total: number | undefined): void =>
    ctx.progress({ en: `Dialogs read: ${read}/${total ?? "?"}`, ru: `Прочитано диалогов: ${read}/${total ?? "?"}` });
  const [slice, found] = await Promise.all([
    listDialogs(api, { ...wanted, typed, scope, criteria, since: range.since, onProgress }),
    criteria,
  ]);
  return { slice, filter: { ...scope, ...found }, totalUnanswered: slice.first.totalUnanswered, notices };
}
